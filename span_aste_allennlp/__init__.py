"""Find what people think about what: Span-ASTE triplets and sarcasm targets."""

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.extractor import Extractor

__all__ = ["Extractor", "InputError"]
