import numpy as np
import pytest
import torch
from sentence_transformers import SentenceTransformer
from sklearn.metrics import silhouette_score

from tests.corpora import small_settings, themed_texts
from tests.miniature import save_static
from textkin.clustering.neighbours import neighbour_graph
from textkin.corpus.store import Corpus
from textkin.errors import TextkinError
from textkin.evaluation.metrics import accuracy
from textkin.evaluation.scoring import run_record
from textkin.features.base import Inputs
from textkin.features.embeddings import HAPL_ENCODER
from textkin.methods.base import Run
from textkin.methods.fits import fit
from textkin.methods.hapl.first_labels import first_labels
from textkin.methods.hapl.model import HaplModel
from textkin.methods.kmeans import kmeans
from textkin.methods.neural.trainer import training
from textkin.methods.registry import create
from textkin.vectors import directions


@pytest.fixture
def small(tiny_bert, tiny_roberta):
    return small_settings("hapl", tiny_bert, tiny_roberta)


def test_refreshes_are_spaced_quadratically_and_wait_for_the_head():
    assert create("hapl", warmup_steps=0, settling_steps=0, refreshes=5, horizon=100).refresh_steps() == [
        0,
        7,
        25,
        57,
        100,
    ]
    assert create("hapl").refresh_steps()[:2] == [664, 705]


def test_a_warm_up_that_fills_all_steps_is_refused():
    with pytest.raises(TextkinError, match="larger than warmup_steps"):
        create("hapl", max_steps=600)


def test_training_never_stops_before_the_first_refresh(inputs, small):
    method, run = create("hapl", **small | {"tolerance": 1}), Run(3, device="cpu")
    method.fit(inputs, run)
    assert (method.refresh_steps()[0], run.notes["training steps"]) == (43, 50)


def test_snapshots_change_nothing_and_end_with_the_result(inputs, small):
    runs = Run(3, device="cpu"), Run(3, device="cpu", trace=True)
    plain, traced = (create("hapl", **small).fit(inputs, run) for run in runs)
    np.testing.assert_array_equal(plain.representation, traced.representation)
    assert [taken.step for taken in runs[1].snapshots] == list(range(0, runs[1].notes["training steps"] + 1, 10))
    np.testing.assert_array_equal(runs[1].snapshots[-1].labels, traced.labels)


def fine_tuned(small, device_name, **changes):
    """Texts whose themes the untuned encoder hardly shows: their classes, its vectors, and HAPL's result."""
    texts, classes = themed_texts([50, 50, 50], own=5, common=7)
    inputs = Inputs(Corpus(3, texts), device=device_name)
    changes |= {"finetune": True, "views": ["tr0.1", "te0.3"], "encoder_rate": 1e-3, "instance_weight": 1}
    method = create("hapl", **small | changes | {"horizon": 200, "tolerance": 0})
    return classes, inputs[method.embeddings], method.fit(inputs, Run(3, device=device_name))


def test_fine_tuning_learns_what_the_untuned_encoder_does_not_show(small, device_name):
    classes, untuned, tuned = fine_tuned(small, device_name, warmup_steps=40, max_steps=100)
    assert accuracy(classes, kmeans(untuned, Run(3), 3)[0].labels) < 0.7
    assert accuracy(classes, tuned.labels) > 0.95
    assert silhouette_score(tuned.representation, classes) > silhouette_score(untuned, classes) + 0.3


def test_the_joint_stage_alone_corrects_part_of_its_first_labels(small, device_name):
    """Only part: with no warm-up the head also learns the errors of k-means, and how many stay depends on the seed."""
    classes, untuned, tuned = fine_tuned(small, device_name, warmup_steps=0, max_steps=100)
    assert accuracy(classes, tuned.labels) > accuracy(classes, kmeans(untuned, Run(3), 3)[0].labels) + 0.15


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16])
def test_a_checkpoint_of_half_precision_is_trained_in_float32(dtype, inputs, small, tmp_path, device_name):
    """In the saved type, a step of 5e-6 would be lost in the rounding of nearly every weight."""
    SentenceTransformer(small["encoder"], device="cpu").to(dtype).save(str(tmp_path))
    changes = {"encoder": str(tmp_path), "finetune": True, "views": ["te0.1", "te0.1"], "joint": False, "max_steps": 1}
    method = create("hapl", **small | changes)
    with training(method, Run(3, device=device_name)) as trainer:
        model = HaplModel(method, inputs, trainer)
        weight = model.backbone.encoder.transformer.encoder.layer[0].output.dense.weight
        before = weight.detach().clone()
        model.learn()
    assert (weight != before).float().mean() > 0.99


def test_a_static_model_can_be_fine_tuned(inputs, themes, small, tmp_path, device_name):
    encoder = str(save_static(tmp_path, set(" ".join(themes[0]).split())))
    changes = {"encoder": encoder, "finetune": True, "views": ["tr0.1", "te0.1"], "encoder_rate": 0.01}
    method = create("hapl", **small | changes)
    tuned, untuned = method.fit(inputs, Run(3, device=device_name)), inputs[method.embeddings]
    assert silhouette_score(tuned.representation, themes[1]) > silhouette_score(untuned, themes[1]) + 0.05


def test_the_corpus_is_encoded_once_a_step_and_afresh_after_it(inputs, small):
    method = create("hapl", **small)
    with training(method, Run(3, device="cpu")) as trainer:
        model, passes = HaplModel(method, inputs, trainer), []
        model.backbone.adapter.register_forward_hook(lambda *_: passes.append(1))
        before = model.on_all()
        model.refresh()
        assert len(passes) == 1
        trainer.step(model.stage(), np.arange(40))
        assert not torch.equal(model.on_all(), before)


def test_a_record_holds_the_score_before_training_even_without_a_curve(inputs, themes, small):
    method = create("hapl", **small)
    facts = {"dataset": "themes", "method": "hapl", "threads": 1, "source": ""}
    record = run_record(fit(method, inputs, Run(3, device="cpu")), list(map(str, themes[1])), **facts)
    untuned = kmeans(inputs[method.embeddings], Run(3), method.restarts)[0].labels
    assert (record.acc_before, record.curve) == (pytest.approx(100 * accuracy(themes[1], untuned), abs=0.01), [])


@pytest.mark.downloads
def test_a_few_steps_change_every_layer_of_the_papers_encoder(themes, device_name):
    inputs = Inputs(Corpus(3, themes[0][:12]), device=device_name)
    steps = {"warmup_steps": 1, "settling_steps": 1, "horizon": 2, "refreshes": 2, "max_steps": 3}
    method = create("hapl", views=["tr0.1", "te0.1"], batch_size=6, restarts=1, **steps)
    assert (method.encoder, method.finetune) == (HAPL_ENCODER, True)
    with training(method, Run(3, device=device_name)) as trainer:
        model = HaplModel(method, inputs, trainer)
        weights = [weight for weight in model.backbone.parameters() if weight.ndim == 2]
        before = [weight.detach().clone() for weight in weights]
        assert model.learn() == 3
        assert model.predict().representation.shape == (12, 768)
    assert all(new.isfinite().all() and not torch.equal(new, old) for new, old in zip(weights, before, strict=True))


def test_our_first_labels_keep_a_large_theme_whole_where_k_means_cuts_it(rng):
    classes = np.repeat(np.arange(9), [300, 300] + [15] * 7)
    points = (rng.normal(size=(9, 32))[classes] + rng.normal(size=(705, 32)) * 0.7).astype(np.float32)
    points = directions(points)
    ours = first_labels(points, neighbour_graph(points, 8), Run(9), 3)
    assert accuracy(classes, ours) >= accuracy(classes, kmeans(points, Run(9), 3)[0].labels) + 0.1
