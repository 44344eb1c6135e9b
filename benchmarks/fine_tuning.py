"""Time a step of RSTC's joint stage beside its authors' own, and compare their losses and gradients.

Both sides get the paper's encoder, the same heads and pseudo-labels, and the same 200 texts with the two views that
the checkout holds for them. Times are processor seconds on one thread. Losses are compared with dropout off.
"""

import argparse
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock

os.environ |= {"THP_MEM_ALLOC_ENABLE": "1", "OMP_NUM_THREADS": "1"}  # As in the workflow; PyTorch reads them on import.

import numpy as np
import pandas as pd
import torch
from transformers import AutoModel, AutoTokenizer

from textkin.corpus.store import Corpus
from textkin.features.base import Inputs
from textkin.hardware import processor
from textkin.methods.base import Run
from textkin.methods.hapl.model import HaplModel
from textkin.methods.neural.trainer import Trainer
from textkin.methods.registry import create

FILES = {"tweet": "tweet-original-order_trans_subst_10.csv", "stackoverflow": "stackoverflow_trans_subst_10.csv"}
COMPARED_TEXTS, OUR_STEPS, TARGET_RATIO = 16, 3, 8


class GivenViews(Inputs):
    """A corpus whose explicit views are columns of a table."""

    def __init__(self, table: pd.DataFrame) -> None:
        super().__init__(Corpus(table.label.nunique(), table.text.tolist()), device="cpu")
        self.views = {create("rstc").rewriting(view): table[f"text{view + 1}"].tolist() for view in (0, 1)}

    def __getitem__(self, feature):
        return self.views[feature]


def our_model(table: pd.DataFrame, precision: str) -> HaplModel:
    """RSTC in its joint stage, with the same heads and arbitrary pseudo-labels at every call."""
    torch.manual_seed(0)
    settings, inputs = create("rstc", precision=precision), GivenViews(table)
    model = HaplModel(settings, inputs, Trainer(settings, Run(inputs.corpus.n_clusters, device="cpu")))
    model.joint_step, model.pseudo_labels = 1, torch.arange(len(table)) % inputs.corpus.n_clusters
    return model


class Released:
    """The authors' model, optimiser and trainer, with our heads' weights."""

    def __init__(self, checkout: Path, table: pd.DataFrame, ours: HaplModel) -> None:
        # Their code asks for a GPU, and imports some libraries that a step does not use.
        sys.path.insert(0, str(checkout))
        sys.modules |= {name: MagicMock() for name in ("asyncore", "ot", "seaborn", "tensorboardX")}
        torch.Tensor.cuda = lambda tensor: tensor
        from models.Transformers import SCCLBert
        from training import SCCLvTrainer
        from utils.optimizer import get_optimizer

        settings, k = ours.settings, table.label.nunique()
        self.table, self.tokenizer = table, AutoTokenizer.from_pretrained(settings.encoder)
        self.model = SCCLBert(AutoModel.from_pretrained(settings.encoder), self.tokenizer, k, k)
        projection = [weight.t() for weight in ours.projection.parameters()]  # Ours are stored transposed.
        heads = [weight for name, weight in self.model.named_parameters() if not name.startswith("bert")]
        for theirs, own in zip(heads, [*projection, *ours.head.parameters()], strict=True):
            theirs.data.copy_(own)
        options = SimpleNamespace(lr=5e-6, lr_scale=100, eta=10, temperature=1, m=0, pre_step=-1, classes=k)
        options.augtype, options.tensorboard = "explicit", MagicMock()
        optimiser = get_optimizer(self.model, options)
        self.trainer = SCCLvTrainer(self.model, self.tokenizer, optimiser, SimpleNamespace(dataset=table), options)
        self.trainer.L, self.trainer.optimize_times = ours.pseudo_labels, [np.inf]

    def arguments(self, rows: np.ndarray) -> tuple:
        """The three versions of each text, padded to 32 tokens as their trainer does."""
        texts = self.table.loc[rows, ["text", "text1", "text2"]].to_numpy().ravel().tolist()
        found = self.tokenizer(texts, max_length=32, padding="max_length", truncation=True, return_tensors="pt")
        return found.input_ids.view(-1, 3, 32), found.attention_mask.view(-1, 3, 32), torch.as_tensor(rows), 1


def gradient(transformer: torch.nn.Module) -> torch.Tensor:
    """The encoder's gradient as one vector, without that of the word embeddings, of which we keep only those in use."""
    weights = [weight for name, weight in transformer.named_parameters() if "word_embeddings" not in name]
    return torch.cat([weight.grad.flatten() for weight in weights])


def seconds(action: Callable[[], object]) -> float:
    began = time.process_time()
    action()
    return time.process_time() - began


def compare_losses(released: Released, models: list[HaplModel], rows: np.ndarray) -> None:
    released.model.eval()
    loss = released.trainer.loss_function(*released.arguments(rows))[0]
    loss.backward()
    expected = gradient(released.model.bert)
    released.model.train().zero_grad()
    print(f"Loss on {len(rows)} texts: released {loss.item():.5f}")
    for model in models:
        with model.trainer.autocast():
            loss = sum(model.eval()(rows).values())
        loss.backward()
        error = (gradient(model.train().backbone.encoder.transformer) - expected).norm() / expected.norm()
        print(f"  ours in {model.trainer.dtype}: {loss.item():.5f}; relative error of the gradient {error:.1e}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path, help="a folder with RSTC's released code and data")
    parser.add_argument("--dataset", choices=FILES, default="stackoverflow")
    options = parser.parse_args()
    table = pd.read_csv(options.checkout / "AugData/augmented-datasets" / FILES[options.dataset], na_filter=False)
    ours = our_model(table, "auto")
    released = Released(options.checkout, table, ours)
    rows = np.random.default_rng(0).choice(len(table), ours.settings.batch_size, replace=False)
    print(f"{options.dataset}; {torch.get_num_threads()} thread; {processor()}")
    compare_losses(released, [our_model(table, "float32"), ours], rows[:COMPARED_TEXTS])

    stage, arguments = ours.stage(), released.arguments(rows)
    times = [seconds(lambda: ours.trainer.step(stage, rows)) for _ in range(OUR_STEPS)]
    print(f"Our steps: {', '.join(f'{one:.2f}' for one in times)} s", flush=True)
    reading = seconds(lambda: ours.trainer.apply(ours, ours.backbone.originals, 1000))
    print(f"Our pass over the corpus: {reading:.2f} s for 1,000 texts", flush=True)
    theirs = seconds(lambda: released.trainer.train_step_explicit(*arguments))
    print(
        f"Released step: {theirs:.2f} s; ours has {theirs / np.mean(times):.1f} times its speed (target {TARGET_RATIO})"
    )


if __name__ == "__main__":
    main()
