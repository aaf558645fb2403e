"""`model.category_head`."""

from allennlp.common import Registrable

from span_aste_allennlp.modules import categories


class CategoryHead(categories.Categoriser, Registrable):
    """Built with `word_dim`, and `categories`, the number of them in the training data.

    Its abstract methods are those of `modules.categories.Categoriser`.
    """

    default_implementation = "classifier"


@CategoryHead.register("classifier")
class Classifier(categories.CategoryClassifier, CategoryHead): ...


@CategoryHead.register("matcher")
class Matcher(categories.CategoryMatcher, CategoryHead): ...
