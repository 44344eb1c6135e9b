"""A transformer as an ONNX graph, from word embeddings to token vectors, for batches without padding.

In int8 every token has a scale of its own, so a text's vector is the same in any batch. The usual dynamic quantisation
takes one scale from the whole batch.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from onnx import ModelProto, TensorProto, helper, numpy_helper

from textkin.encoders.weights import Transformer
from textkin.vectors import LARGEST_WEIGHT, quantise

GELU_MINIMUM, GELU_ZERO = -0.17, 16
CONTRIBUTED = {"BiasGelu", "MatMulIntegerToFloat", "MultiHeadAttention", "QuickGelu"}
PROJECTIONS = "query", "key", "value"


class Graph:
    def __init__(self, model: Transformer, int8: bool) -> None:
        self.model, self.int8 = model, int8
        self.nodes: list[Any] = []
        self.constants: list[Any] = []
        self.signed_inputs: list[str] = []
        """In order, what is multiplied by weights, but for the outputs of GELU."""
        self.length = self.add("Shape", "words", start=1, end=2)
        self.batch_shape = self.add("Concat", self.add("Shape", "words", end=2), np.array([-1]), axis=0)

    def build(self, inner: bool = False) -> ModelProto:
        """With `inner`, the outputs are the `signed_inputs`."""
        model, bias = self.model, []
        if model.attention_bias is not None:
            bias = [self.cut(self.cut(model.attention_bias, 2), 3)]
        x = self.normalise(self.add("Add", "words", self.cut(model.positions, 0)), "embeddings.")
        for layer in (f"encoder.layer.{number}." for number in range(model.layers)):
            x = self.normalise(
                self.add("Add", self.attend(x, f"{layer}attention.", bias), x), f"{layer}attention.output."
            )
            x = self.normalise(self.add("Add", self.feed_forward(x, layer), x), f"{layer}output.")
        shape, outputs = ["texts", "tokens", model.positions.shape[1]], self.signed_inputs if inner else [x]
        ends = [helper.make_tensor_value_info(name, TensorProto.FLOAT, shape) for name in ("words", *outputs)]
        return helper.make_model(
            helper.make_graph(self.nodes, "encoder", ends[:1], ends[1:], self.constants),
            opset_imports=[helper.make_opsetid("", 23), helper.make_opsetid("com.microsoft", 1)],
            ir_version=10,
        )

    def attend(self, x: str, block: str, bias: list[str]) -> str:
        weights, biases = zip(*(self.dense(f"{block}self.{part}") for part in PROJECTIONS), strict=True)
        parts = *self.multiply(x, weights), np.concatenate(biases), "", *bias
        attended = self.add("MultiHeadAttention", *parts, num_heads=self.model.heads)
        return self.linear(attended, *self.dense(f"{block}output.dense"))

    def feed_forward(self, x: str, layer: str) -> str:
        weight, bias = self.dense(f"{layer}intermediate.dense")
        hidden = self.add("BiasGelu", *self.multiply(x, [weight]), bias)
        return self.linear(hidden, *self.dense(f"{layer}output.dense"), GELU_MINIMUM)

    def add(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """Append a node and name its output. An input is an earlier output's name or an array."""
        names = []
        for value in inputs:
            if not isinstance(value, str):
                self.constants.append(numpy_helper.from_array(np.asarray(value), f"c{len(self.constants)}"))
            names.append(value if isinstance(value, str) else self.constants[-1].name)
        output, domain = f"v{len(self.nodes)}", "com.microsoft" if operator in CONTRIBUTED else ""
        self.nodes.append(helper.make_node(operator, names, [output], domain=domain, **attributes))
        return output

    def cut(self, array: Any, axis: int) -> str:
        return self.add("Slice", array, np.array([0]), self.length, np.array([axis]))

    def normalise(self, x: str, block: str) -> str:
        # With two additions before it, this is several times faster than the fused SkipLayerNormalization.
        scale, shift = (self.model.arrays[f"{block}LayerNorm.{part}"] for part in ("weight", "bias"))
        return self.add("LayerNormalization", x, scale, shift, epsilon=self.model.epsilon)

    def dense(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        return self.model.arrays[f"{name}.weight"].T, self.model.arrays[f"{name}.bias"]

    def linear(self, x: str, weight: np.ndarray, bias: np.ndarray, floor: float = 0) -> str:
        return self.add("Add", *self.multiply(x, [weight], floor), bias)

    def multiply(self, x: str, weights: Sequence[np.ndarray], floor: float = 0) -> list[str]:
        """x times each of the weights. If x is known not to fall below a negative `floor`, few codes go below zero."""
        self.signed_inputs += [] if floor else [x]
        if not self.int8:
            return [self.add("MatMul", x, weight) for weight in weights]
        rows = self.add("Reshape", x, np.array([-1, len(weights[0])]))
        zero = np.uint8(GELU_ZERO if floor else 128)
        peak = self.add("ReduceMax", rows if floor else self.add("Abs", rows), np.array([1]), keepdims=0)
        scale = self.add("Max", self.add("Div", peak, np.float32(255 - zero)), np.float32(-floor / GELU_ZERO or 1e-8))
        codes = self.add("QuantizeLinear", rows, scale, self.add("Expand", zero, self.add("Shape", scale)), axis=0)
        column = self.add("Unsqueeze", scale, np.array([1]))
        products = (self.add("Mul", self.in_bytes(codes, zero, weight), column) for weight in weights)
        return [self.add("Reshape", product, self.batch_shape) for product in products]

    def in_bytes(self, codes: str, zero: np.uint8, weight: np.ndarray, *bias: np.ndarray) -> str:
        rounded, steps = quantise(weight.T, LARGEST_WEIGHT)
        return self.add("MatMulIntegerToFloat", codes, rounded.T, np.float32(1), steps, zero, "", *bias)
