import numpy as np
import pytest
import torch

from tests.corpora import small_settings
from textkin.corpus.store import Corpus
from textkin.errors import TextkinError
from textkin.evaluation.metrics import accuracy
from textkin.features.base import Inputs
from textkin.methods.base import Run
from textkin.methods.fits import collapse_warning, fit, load_fits, save_fits
from textkin.methods.registry import METHODS, create

ONE_OF_EACH_CLASS = list({entry.method: name for name, entry in reversed(METHODS.items())}.values())


@pytest.fixture
def small(tiny_bert, tiny_roberta):
    return lambda name, **changes: create(name, **small_settings(name, tiny_bert, tiny_roberta) | changes)


@pytest.mark.parametrize("name", METHODS)
def test_it_finds_plain_themes_from_the_features_that_it_declares(name, small, inputs, themes, device_name):
    method, asked = small(name), set()

    class Watched:
        corpus, texts, collection = inputs.corpus, inputs.texts, inputs.collection

        def __getitem__(self, feature):
            asked.add(feature)
            return inputs[feature]

    clustering = method.fit(Watched(), Run(3, device=device_name))
    assert asked == set(method.needs())
    # Self-Train discards the first principal component, which is one of the two that tell three themes apart.
    assert accuracy(themes[1], clustering.labels) > (0.6 if name == "self_train" else 0.7)
    assert (
        clustering.confidence.shape == (120,) and 0 <= clustering.confidence.min() <= clustering.confidence.max() <= 1
    )
    assert clustering.representation.shape[0] == 120


@pytest.mark.parametrize("name", ONE_OF_EACH_CLASS)
def test_a_seed_repeats_exactly_and_seeds_differ(name, small, inputs):
    method, outer = small(name), torch.manual_seed(5).get_state()
    first, again, other = (method.fit(inputs, Run(7, seed, "cpu")) for seed in (1, 1, 2))
    np.testing.assert_array_equal(first.labels, again.labels)
    np.testing.assert_array_equal(first.confidence, again.confidence)
    # kin draws nothing at random from so few texts.
    assert np.array_equal(first.confidence, other.confidence) == (name == "kin")
    assert torch.equal(torch.get_rng_state(), outer) or not method.uses_gpu


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("name", ONE_OF_EACH_CLASS)
@pytest.mark.parametrize("texts", [["apple", "engine"], ["apple bread", "the", "engine", "engine", "?"]])
def test_tiny_corpora_with_repeats_and_empty_rows_give_a_result(name, texts, small):
    outcome = fit(small(name), Inputs(Corpus(2, texts), device="cpu"), Run(2, device="cpu"), keep_representation=True)
    assert outcome.facts["status"] in {"ok", "collapsed"}, outcome.facts["problem"]
    assert np.isfinite(outcome.arrays["confidence"]).all()


def test_a_run_that_turns_nan_is_kept_as_a_failure(small, inputs, tmp_path):
    fits = [fit(small("cgfn", learning_rate=rate), inputs, Run(3, device="cpu")) for rate in (1e30, 1e-3)]
    save_fits(tmp_path / "fits.npz", fits)
    failed, good = load_fits(tmp_path / "fits.npz")
    assert (failed.facts["status"], failed.arrays) == ("failed", {})
    assert "Lower the learning rate" in failed.facts["problem"]
    np.testing.assert_array_equal(good.arrays["labels"], fits[1].arrays["labels"])


@pytest.mark.parametrize(
    ("sizes", "k", "collapsed"),
    [([50, 30, 20], 3, False), ([50, 50], 3, True), ([95, 3, 2], 3, True), ([9] * 9, 10, False)],
)
def test_collapse_is_judged_from_sizes(sizes, k, collapsed):
    assert bool(collapse_warning(np.repeat(np.arange(len(sizes)), sizes), k)) == collapsed


def test_unknown_names_get_the_nearest_valid_one():
    with pytest.raises(TextkinError, match="Did you mean 'cgfn'"):
        create("CGNF")
    with pytest.raises(TextkinError, match="Did you mean 'neighbours'"):
        create("cgfn", neighbors=3)


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine without a GPU")
def test_a_promised_gpu_that_is_missing_is_an_error(small, inputs):
    with pytest.raises(TextkinError, match="finds none"):
        small("cgfn").fit(inputs, Run(3, device="cuda"))
