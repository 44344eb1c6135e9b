"""Time IDEC and VaDE beside ClustPy's, with the same layers, batches, rates and epochs and no early stop."""

import time

import torch
from clustpy.deep import IDEC, VaDE
from clustpy.deep.neural_networks import FeedforwardAutoencoder
from clustpy.deep.vade import _VaDE_VAE
from workflow_data import Bench

from textkin.methods.neural.trainer import steps_an_epoch

CLUSTERING_EPOCHS = 15

bench = Bench(__doc__, "bbcsport", 3, ["idec", "vade"])
idec, vade = bench.methods.values()
x, k = bench.inputs[idec.tfidf].toarray(), bench.inputs.corpus.n_clusters
layers = {"layers": [x.shape[1], *idec.widths, idec.latent], "activation_fn": torch.nn.ReLU, "decoder_output_fn": None}


def peer(kind, network, ours, loss, output, seed):
    """`output` names the method's own labels; ClustPy's `labels_` come from a final refit."""
    model = kind(
        k,
        batch_size=ours.batch_size,
        pretrain_optimizer_params={"lr": ours.pretrain_rate},
        clustering_optimizer_params={"lr": ours.learning_rate},
        pretrain_epochs=ours.pretrain_epochs,
        clustering_epochs=CLUSTERING_EPOCHS,
        ssl_loss_fn=torch.nn.MSELoss(reduction=loss),
        neural_network=(network, dict(layers)),
        device=torch.device("cpu"),
        random_state=seed,
    )
    started = time.perf_counter()
    model.fit(x)
    return time.perf_counter() - started, getattr(model, output)


# ClustPy has one batch size for both stages, and a constant rate.
steps = CLUSTERING_EPOCHS * steps_an_epoch(len(x), idec.batch_size)
idec = idec.model_copy(update={"max_steps": steps, "tolerance": 0})
vade = vade.model_copy(update={"epochs": CLUSTERING_EPOCHS, "halving_epochs": CLUSTERING_EPOCHS, "batch_size": 256})
for kind, network, ours, loss, output in (
    (IDEC, FeedforwardAutoencoder, idec, "mean", "dec_labels_"),
    (VaDE, _VaDE_VAE, vade, "sum", "vade_labels_"),
):
    own = bench.ours(f"{kind.__name__}, textkin", ours)[0]
    other = bench.show(
        f"{kind.__name__}, ClustPy", [peer(kind, network, ours, loss, output, seed) for seed in bench.seeds]
    )
    print(f"{other / own:.1f} times the speed")
