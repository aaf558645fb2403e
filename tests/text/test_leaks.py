import pytest

from span_aste_allennlp.formats import read_labelled
from span_aste_allennlp.text.leaks import LeakFilter

HELD_OUT = ["The waiter does n't know the menu at all .", "Great food .", "Nice bar. Loud, though."]


@pytest.mark.parametrize(
    ("text", "leaks"),
    [
        ("the waiter doesn 't KNOW the menu at all!", True),
        ("We came early. Great food! We left late.", True),
        ("we came and the waiter doesn't know the menu at all so we left", True),
        ("Loud, though", True),
        ("They have great food and wine.", False),
        ("The waiter does know the menu.", False),
        ("...", False),
    ],
)
def test_a_held_out_sentence_is_found_however_it_is_typed(text, leaks):
    assert LeakFilter(HELD_OUT).leaks(text) is leaks


def test_the_known_overlap_between_the_benchmarks_is_found(data_dir):
    def texts(name):
        return [record["text"] for record, _ in read_labelled(data_dir / "aste-v2" / name)]

    in_training = LeakFilter(texts("16res/train_triplets.txt"))
    assert 259 <= sum(map(in_training.leaks, texts("15res/test_triplets.txt"))) <= 262
