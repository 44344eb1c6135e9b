"""The precision `quick`: int8 in fewer and faster steps, at a small loss of accuracy.

GELU(x) is taken as x·σ(1.702 x). Except after it, each channel has a scale that is fixed when the model is converted,
so no token needs one of its own. A value beyond the range that was then seen is clipped.
"""

from collections.abc import Sequence

import numpy as np

from textkin.encoders.graph import GELU_MINIMUM, PROJECTIONS, Graph
from textkin.encoders.session import open_session
from textkin.encoders.weights import Transformer
from textkin.encoders.windows import Windower

SLOPE = 1.702
EVENING = 0.6
"""How much of the channels' inequality moves into the weights, as in SmoothQuant (Xiao et al., 2023)."""
PROBE = (
    "Why was my card charged twice on 3 May? I can't log in (error 404), and it's not the first time! The committee "
    'said: "prices of oil and gas rose by 12.5% in the year to June, as we had expected" - but they may fall again.'
)


def channel_peaks(model: Transformer, windower: Windower) -> np.ndarray:
    """The largest magnitudes on probes that mix plain prose with tokens from all over the vocabulary.

    They are rounded up coarsely, so that processors which round differently still agree on them.
    """
    words, prose = model.words, windower([PROBE]).contents[0][1:-1]
    session, peaks = open_session(Graph(model, int8=False).build(inner=True).SerializeToString()), np.float32(1e-6)
    for probe, length in enumerate([1, 2, 3, 5, 8, 12, 20, 40, 100] * 8):
        places = 131 * probe + np.arange(min(length, windower.room))
        ids = np.where(places % 7 < probe % 8, np.take(prose, places, mode="wrap"), places * 7919 % len(words))
        inner = session.run(None, {"words": words[None, windower.opening + ids.tolist() + windower.closing]})
        peaks = np.maximum(peaks, np.abs(inner).max(axis=(1, 2)))
    return 2 ** (np.ceil(3 * np.log2(peaks, dtype=float)) / 3)


class QuickGraph(Graph):
    def __init__(self, model: Transformer, peaks: np.ndarray) -> None:
        super().__init__(model, int8=True)
        self.peaks = iter(peaks)

    def attend(self, x: str, block: str, bias: list[str]) -> str:
        parts, heads = self.fixed(x, [self.dense(f"{block}self.{part}") for part in PROJECTIONS]), self.model.heads
        attended = self.add("Attention", *parts, *bias, q_num_heads=heads, kv_num_heads=heads)
        return self.fixed(attended, [self.dense(f"{block}output.dense")])[0]

    def feed_forward(self, x: str, layer: str) -> str:
        # x·σ(x) has a fused kernel, so the slope goes into the weights on either side.
        weight, bias = self.dense(f"{layer}intermediate.dense")
        hidden = self.add("QuickGelu", *self.fixed(x, [(SLOPE * weight, SLOPE * bias)]), alpha=1.0)
        weight, bias = self.dense(f"{layer}output.dense")
        return self.linear(hidden, weight / SLOPE, bias, SLOPE * GELU_MINIMUM)

    def fixed(self, x: str, layers: Sequence[tuple[np.ndarray, np.ndarray]]) -> list[str]:
        """x through each of the linear layers."""
        peaks, reach = next(self.peaks), np.abs(np.hstack([weight for weight, _ in layers])).max(axis=1).clip(1e-6)
        steps = peaks**EVENING / reach ** (1 - EVENING)
        steps, zero = (steps * (peaks / steps).max() / 127).astype(np.float32), np.uint8(128)
        codes = self.add("QuantizeLinear", self.add("Mul", x, 1 / steps), np.float32(1), zero)
        return [self.in_bytes(codes, zero, weight * steps[:, None], bias) for weight, bias in layers]
