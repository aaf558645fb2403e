"""Find what people think about what: Span-ASTE triplets and sarcasm targets."""

import os

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.extractor import Extractor

__all__ = ["Extractor", "InputError"]

# ONNX Runtime reads this as it loads. It is set here since exporting loads it through other
# libraries, and nothing above imports it.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
