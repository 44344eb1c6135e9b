"""A transformer as an ONNX graph, from word embeddings to token vectors, for batches without padding.

In int8 every token has a scale of its own, so a text's vector is the same in any batch. The usual dynamic quantisation
takes one scale from the whole batch.

`quick` is int8 with faster kernels, for which GELU(x) is taken as x·σ(1.702 x).
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from onnx import ModelProto, TensorProto, helper, numpy_helper

from textkin.encoding.choice import Precision
from textkin.encoding.weights import Transformer
from textkin.vectors import LARGEST_WEIGHT, whole_steps

GELU_MINIMUM, GELU_ZERO, SIGMOID_SLOPE = -0.17, 16, 1.702
CONTRIBUTED = {"BiasGelu", "MatMulIntegerToFloat", "MultiHeadAttention", "QuickGelu"}


class Graph:
    def __init__(self, model: Transformer, precision: Precision) -> None:
        self.model, self.int8, self.quick = model, precision != "float32", precision == "quick"
        self.nodes: list[Any] = []
        self.constants: list[Any] = []
        self.length = self.add("Shape", "words", start=1, end=2)
        self.batch_shape = self.add("Concat", self.add("Shape", "words", end=2), np.array([-1]), axis=0)

    def build(self) -> ModelProto:
        model, bias = self.model, []
        if model.attention_bias is not None:
            bias = [self.cut(self.cut(model.attention_bias, 2), 3)]
        x = self.normalise(self.add("Add", "words", self.cut(model.positions, 0)), "embeddings.")
        for layer in (f"encoder.layer.{number}." for number in range(model.layers)):
            x = self.feed_forward(self.attend(x, f"{layer}attention.", bias), layer)
        shape = ["texts", "tokens", model.positions.shape[1]]
        ends = [[helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)] for name in ("words", x)]
        return helper.make_model(
            helper.make_graph(self.nodes, "encoder", ends[0], ends[1], self.constants),
            opset_imports=[helper.make_opsetid("", 23), helper.make_opsetid("com.microsoft", 1)],
            ir_version=10,
        )

    def attend(self, x: str, block: str, bias: list[str]) -> str:
        weights, biases = zip(*(self.dense(f"{block}self.{part}") for part in ("query", "key", "value")), strict=True)
        parts, heads = self.multiply(x, weights), self.model.heads
        if self.quick:  # A faster kernel, which rounds differently. The keys' bias cancels in the softmax.
            query, value = (self.add("Add", parts[part], biases[part]) for part in (0, 2))
            attended = self.add("Attention", query, parts[1], value, *bias, q_num_heads=heads, kv_num_heads=heads)
        else:
            attended = self.add("MultiHeadAttention", *parts, np.concatenate(biases), "", *bias, num_heads=heads)
        return self.residual(x, attended, f"{block}output.")

    def feed_forward(self, x: str, layer: str) -> str:
        # x·σ(x) has a fused kernel, so the slope goes into the weights on either side.
        slope = SIGMOID_SLOPE if self.quick else 1
        weight, bias = self.dense(f"{layer}intermediate.dense")
        (product,) = self.multiply(x, [slope * weight])
        if self.quick:
            hidden = self.add("QuickGelu", self.add("Add", product, slope * bias), alpha=1.0)
        else:
            hidden = self.add("BiasGelu", product, bias)
        return self.residual(x, hidden, f"{layer}output.", gelu_scale=slope)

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
        scale, shift = (self.model.arrays[f"{block}LayerNorm.{part}"] for part in ("weight", "bias"))
        return self.add("LayerNormalization", x, scale, shift, epsilon=self.model.epsilon)

    def dense(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        return self.model.arrays[f"{name}.weight"].T, self.model.arrays[f"{name}.bias"]

    def residual(self, x: str, branch: str, block: str, gelu_scale: float = 0) -> str:
        """`gelu_scale` says that the branch is a GELU's output, times so much."""
        weight, bias = self.dense(f"{block}dense")
        (product,) = self.multiply(branch, [weight / (gelu_scale or 1)], floor=gelu_scale * GELU_MINIMUM)
        # Three plain nodes are several times faster than the fused SkipLayerNormalization.
        return self.normalise(self.add("Add", self.add("Add", product, bias), x), block)

    def multiply(self, x: str, weights: Sequence[np.ndarray], floor: float = 0) -> list[str]:
        """x times each of the weights. If x is known not to fall below a negative `floor`, few codes go below zero."""
        if not self.int8:
            return [self.add("MatMul", x, weight) for weight in weights]
        rows = self.add("Reshape", x, np.array([-1, len(weights[0])]))
        zero = np.uint8(GELU_ZERO if floor else 128)
        peak = self.add("ReduceMax", rows if floor else self.add("Abs", rows), np.array([1]), keepdims=0)
        least_scale = np.float32(-floor / GELU_ZERO or 1e-8)
        scale = self.add("Max", self.add("Div", peak, np.float32(255 - zero)), least_scale)
        codes = self.add("QuantizeLinear", rows, scale, self.add("Expand", zero, self.add("Shape", scale)), axis=0)
        column, products = self.add("Unsqueeze", scale, np.array([1])), []
        for weight in weights:
            rounded, steps = whole_steps(weight.T, LARGEST_WEIGHT)
            product = self.add("MatMulIntegerToFloat", codes, rounded.T, np.float32(1), steps, zero)
            products.append(self.add("Reshape", self.add("Mul", product, column), self.batch_shape))
        return products
