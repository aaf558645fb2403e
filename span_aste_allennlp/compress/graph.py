"""A trained network as a float ONNX graph."""

import contextlib
import io
import logging
import operator
import warnings
from typing import Any

import onnx
import onnxscript.optimizer
import torch
from onnxscript import opset20
from onnxscript.rewriter import RewriteRule, rewrite
from torch import Tensor

from span_aste_allennlp.text.pieces import Arrays


class _Outputs(torch.nn.Module):
    def __init__(self, network: Any, names: list[str]) -> None:
        super().__init__()
        self.network, self.names = network, names

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        return tuple(self.named(*inputs).values())

    def named(self, *inputs: Tensor) -> dict[str, Tensor]:
        return self.network(**dict(zip(self.names, inputs, strict=True))).outputs()


def _at_most(value: Any, bound: Any) -> Any:
    # torch bounds the number of pairs by a product that overflows ONNX's integers.
    bound = min(bound, 2**62) if isinstance(bound, int) else bound
    return opset20.LessOrEqual(value, bound)


def _gemm(op: Any, inputs: Any, weights: Any, bias: Any) -> Any:
    return op.Gemm(inputs, weights, bias, alpha=1.0, beta=1.0, transA=0, transB=1)


def _product_and_sum(op: Any, inputs: Any, weights: Any, bias: Any) -> Any:
    return op.Add(op.MatMul(inputs, op.Transpose(weights, perm=[1, 0])), bias)


def to_onnx(network: Any, example: Arrays) -> onnx.ModelProto:
    """`example` is a batch of several rows."""
    inputs = tuple(map(torch.from_numpy, example.values()))
    module = _Outputs(network, list(example)).eval()
    shapes = tuple(
        dict(enumerate(("batch", "pieces" if name.startswith("piece") else "words")[: array.ndim]))
        for name, array in example.items()
    )
    # Torch's own attention exports with more copies, and a search for NaN.
    network.encoder.transformer.set_attn_implementation("eager")
    for chatty in ("torch.onnx", "onnx_ir"):
        logging.getLogger(chatty).setLevel(logging.ERROR)
    with torch.no_grad(), warnings.catch_warnings(), contextlib.redirect_stdout(io.StringIO()):
        warnings.simplefilter("ignore")  # all are about torch's own internals
        program = torch.onnx.export(
            module,
            inputs,
            input_names=list(example),
            output_names=list(module.named(*inputs)),
            dynamic_shapes=(shapes,),
            opset_version=20,
            custom_translation_table={operator.le: _at_most},
            verbose=False,
        )
    assert program is not None
    # Every layer becomes a MatMul by a constant, however it was sliced, so that int8 can take it.
    rewrite(program.model, [RewriteRule(_gemm, _product_and_sum)])
    onnxscript.optimizer.fold_constants(
        program.model, input_size_limit=2**24, output_size_limit=2**24
    )
    onnxscript.optimizer.remove_unused_nodes(program.model)
    graph = program.model_proto
    for item in (graph.graph, *graph.graph.node, *graph.graph.value_info, *graph.graph.initializer):
        del item.metadata_props[:]  # stack traces, with the paths of this machine
    return graph
