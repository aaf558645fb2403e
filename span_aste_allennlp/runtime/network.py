"""An ONNX graph as a pipeline's network."""

import os
from contextlib import suppress
from typing import Any

import onnxruntime

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.text.pieces import Arrays

_MAX_WORKERS = 8
_CUDA = "CUDAExecutionProvider"
_GPU_BATCH_PIECES = 8192


class OnnxNetwork:
    """Each batch runs on one core, and several run at once while Python splits and writes."""

    def __init__(self, graph: bytes) -> None:
        onnxruntime.disable_telemetry_events()  # the user's program may have loaded it first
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
            enable_fallback=False,
        )
        self._inputs = [item.name for item in self._session.get_inputs()]
        self._outputs = [item.name for item in self._session.get_outputs()]
        # Small batches stay in a core's own cache.
        self.batching: dict[str, Any] = {
            "batch_pieces": 256,
            "workers": min(os.process_cpu_count() or 1, _MAX_WORKERS),
        }

    def move_to_gpu(self, number: int) -> None:
        if _CUDA not in onnxruntime.get_available_providers():
            raise InputError(
                "this ONNX Runtime has no CUDA provider, so the ready model and exported folders "
                "run only on the CPU; choose the device cpu, give a model.tar.gz, or install "
                "onnxruntime-gpu in the place of onnxruntime"
            )
        # A provider that fails to start may raise, or may leave the CPU's in its place.
        with suppress(RuntimeError):
            self._session.set_providers([(_CUDA, {"device_id": number})])
        if _CUDA not in self._session.get_providers():
            raise InputError(
                f"ONNX Runtime could not start on GPU {number}; check the GPU's number and "
                "its driver, or choose the device cpu"
            )
        self.batching = {"batch_pieces": _GPU_BATCH_PIECES, "workers": 1}

    def __call__(self, inputs: Arrays) -> Arrays:
        outputs = self._session.run(self._outputs, {name: inputs[name] for name in self._inputs})
        return dict(zip(self._outputs, outputs, strict=True))
