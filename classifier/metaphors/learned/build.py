"""Merges the trained changes into the hub's weights, and writes an 8-bit ONNX graph of them."""

import shutil
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

from classifier.metaphors.learned.files import ENCODER, GRAPH_FILE, PARAMETERS_FILE, TOKENISER_FILE
from classifier.metaphors.learned.mpnet import EPSILON, HEADS, WIDTH, Floats, read_base

_RUNTIME = "com.microsoft"
# Seven bits: on processors without VNNI, onnxruntime's sums of 8-bit products would overflow.
_WEIGHT_STEPS, _VALUE_STEPS = 63, 127
_ZERO = np.array(128, np.uint8)
_GELU_DEPTH = np.array(0.17, np.float32)
"""GELU's values go no further below zero than this."""


class _Graph:
    """Takes windows of one length, and gives each piece's vector in context and alone."""

    def __init__(self, trained: Mapping[str, Floats]) -> None:
        self._trained = trained
        self._layers = sum(name.endswith(".attend.left") for name in trained)
        self._base = read_base(self._layers)
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []
        self._by_window = self._op("Concat", self._op("Shape", "ids"), np.array([-1]), axis=0)
        piece_count = self._op("Unsqueeze", self._op("Size", "ids"), np.array([0]))
        self._zeros = self._op("Expand", _ZERO, piece_count)

    def model(self) -> onnx.ModelProto:
        base = self._base
        alone = self._op("Gather", base.pieces.astype(np.float16), "ids")
        alone = self._op("Cast", alone, to=TensorProto.FLOAT)
        length = self._op("Shape", "ids", start=1)
        zero = np.array([0])
        positions = self._op("Slice", base.positions, zero, length, zero)
        bias = self._op("Slice", base.attention_bias[None], zero, length, np.array([2]))
        bias = self._op("Slice", bias, zero, length, np.array([3]))
        state = self._add_and_norm("norm", alone, positions)
        for layer in range(self._layers):
            state = self._layer(layer, state, bias)
        self._nodes.append(helper.make_node("Concat", [state, alone], ["vectors"], axis=2))
        shape: list[str | int] = ["windows", "length"]
        graph = helper.make_graph(
            self._nodes,
            "encoder",
            [helper.make_tensor_value_info("ids", TensorProto.INT64, shape)],
            [helper.make_tensor_value_info("vectors", TensorProto.FLOAT, [*shape, 2 * WIDTH])],
            self._constants,
        )
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
        return helper.make_model(graph, opset_imports=versions, ir_version=8)

    def _layer(self, layer: int, state: str, bias: str) -> str:
        roles = [f"{layer}.{role}" for role in ("query", "key", "value")]
        joined = self._linear(f"{layer}.attend", state)
        self._nodes.append(helper.make_node("Split", [joined], roles, axis=2))
        seen = self._op(
            "MultiHeadAttention", *roles, "", "", bias, domain=_RUNTIME, num_heads=HEADS
        )
        state = self._add_and_norm(f"{layer}.mix_norm", state, self._linear(f"{layer}.mix", seen))
        wide = self._op("Gelu", self._linear(f"{layer}.up", state), domain=_RUNTIME)
        narrow = self._linear(f"{layer}.down", wide, after_gelu=True)
        return self._add_and_norm(f"{layer}.down_norm", state, narrow)

    def _add_and_norm(self, name: str, first: str, second: str) -> str:
        total = self._op("Add", first, second)
        return self._op("LayerNormalization", total, *self._base.parts[name], epsilon=EPSILON)

    def _linear(self, name: str, vectors: str, *, after_gelu: bool = False) -> str:
        weight, bias = self._base.parts.pop(name)
        left, right = (self._trained[f"{name}.{side}"] for side in ("left", "right"))
        weight = (weight + left.astype(np.float32) @ right.astype(np.float32)).T
        steps = np.abs(weight).max(axis=0) / _WEIGHT_STEPS
        # Each piece is scaled by its own largest value. onnxruntime's own quantiser takes one
        # scale for a whole batch, which would make a verdict depend on the sentences around it.
        rows = self._op("Flatten", vectors, axis=2)
        if after_gelu:
            largest = self._op("Add", self._op("ReduceMax", rows, axes=[1]), _GELU_DEPTH)
        else:
            largest = self._op("ReduceMax", self._op("Abs", rows), axes=[1])
        step = np.array(1 / _VALUE_STEPS, np.float32)
        row_steps = self._op("Squeeze", self._op("Mul", largest, step), np.array([1]))
        rounded = self._op("QuantizeLinear", rows, row_steps, self._zeros, axis=0)
        whole = np.rint(weight / steps).astype(np.int8)
        product = self._op(
            "MatMulIntegerToFloat", rounded, whole, step, steps, _ZERO, domain=_RUNTIME
        )
        product = self._op("Reshape", self._op("Mul", product, largest), self._by_window)
        return self._op("Add", product, bias)

    def _op(self, kind: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        names = [given if isinstance(given, str) else self._constant(given) for given in inputs]
        output = f"{kind}{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def _constant(self, value: np.ndarray) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(value, name))
        return name


def build(folder: Path, parameters: Path = PARAMETERS_FILE) -> None:
    model = _Graph(load_file(parameters)).model()
    # Weights in a file of their own are mapped, not copied, when the graph is loaded.
    onnx.save(model, folder / GRAPH_FILE, save_as_external_data=True, location="weights.bin")
    shutil.copyfile(ENCODER.folder / TOKENISER_FILE, folder / TOKENISER_FILE)


if __name__ == "__main__":
    build(Path(sys.argv[1]))
