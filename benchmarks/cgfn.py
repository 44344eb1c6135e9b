"""Time a whole CGFN fit beside its plain form: dense inputs, float32 and PyTorch's default Adam."""

from unittest.mock import patch

import torch
from workflow_data import Bench

bench = Bench(__doc__, "bbcsport", 1, ["cgfn"])
method, adam = bench.methods["cgfn"], torch.optim.Adam
tuned = bench.ours("tuned", method)
with (
    patch("textkin.methods.cgfn.training.SparseRows", lambda matrix, device: torch.tensor(matrix.toarray())),
    patch("torch.optim.Adam", lambda parameters, rate, fused: adam(parameters, rate)),
):
    plain = bench.ours("plain", method.model_copy(update={"precision": "float32"}))
tuned_step, plain_step = (1000 * seconds / steps for seconds, steps in (tuned, plain))
print(f"A step: {tuned_step:.0f} ms against {plain_step:.0f} ms, {plain_step / tuned_step:.1f} times the speed")
