"""An ONNX graph as a pipeline's network."""

import os
from typing import Any

import onnxruntime

from span_aste_allennlp.text.pieces import Arrays

_MAX_WORKERS = 8


class OnnxNetwork:
    """Each batch runs on one core, and several run at once while Python splits and writes."""

    def __init__(self, graph: bytes) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # it would keep a plan for every shape it has seen
        options.log_severity_level = 3
        # From bytes, a graph can name no other file.
        self._session = onnxruntime.InferenceSession(
            graph,
            options,
            ["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion"],  # it is slower than its two parts
        )
        self._inputs = [item.name for item in self._session.get_inputs()]
        self._outputs = [item.name for item in self._session.get_outputs()]
        # Small batches stay in a core's own cache.
        self.batching: dict[str, Any] = {
            "batch_pieces": 256,
            "workers": min(os.process_cpu_count() or 1, _MAX_WORKERS),
        }

    def __call__(self, inputs: Arrays) -> Arrays:
        outputs = self._session.run(self._outputs, {name: inputs[name] for name in self._inputs})
        return dict(zip(self._outputs, outputs, strict=True))
