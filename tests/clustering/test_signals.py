"""Confidence, and the findings that a file has no themes."""

import string
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ks_2samp

from tests.clustering.test_kin import blobs
from textkin import TextClusterer
from textkin.clustering import structure
from textkin.clustering.confidence import FOLDS, CrossFittedCentres
from textkin.encoders.protocol import Embedded
from textkin.settings import HOME
from textkin.vectors import membership, unit


def test_confidence_by_loops(rng):
    points, labels = blobs(rng, [20, 15, 5], noise=0.3)
    points, folds, repeated = unit(points), rng.integers(FOLDS, size=40), rng.random(40) < 0.2
    found = CrossFittedCentres.fit(points, np.arange(48), membership(labels), folds, repeated).confidence(
        points, labels, folds
    )

    def gaps(penalty):
        for point, own, fold in zip(points, labels, folds, strict=True):
            weighted = np.where((folds == fold) & ~repeated, -penalty, 1)[:, None] * points
            cosines = unit(np.array([weighted[labels == one].sum(axis=0) for one in range(3)])) @ point
            yield cosines[own] - np.delete(cosines, own).max()

    expected = np.array([*gaps(min(0.7, 2.7 * np.mean([gap < 0 for gap in gaps(0.45)])))])
    np.testing.assert_allclose(found, np.tanh(3 * 0.03 * np.log1p(np.exp(expected / 0.03))), atol=2e-3)


@pytest.mark.parametrize("noise", [0.1, 0.2])
def test_fitted_and_new_texts_are_equally_confident_and_each_has_one_answer(noise, rng):
    vectors = blobs(rng, [250] * 8, noise, width=200)[0]
    model = TextClusterer(8, levels=1).fit(vectors[:400])
    confidence = model.assign(vectors)["confidence"].to_numpy()
    np.testing.assert_array_equal(confidence[:400], model.confidence_)
    assert ks_2samp(confidence[:400], confidence[400:]).statistic < 0.1


def test_a_much_repeated_text_is_sure_of_its_own_cluster(rng):
    vectors, classes = blobs(rng, [50, 50, 1])
    model = TextClusterer(3).fit(np.vstack([vectors, np.repeat(vectors[classes == 2], 60, axis=0)]))
    assert model.confidence_[-1] > 0.9


def test_noise_is_called_so_and_has_little_confidence(rng, caplog):
    vectors = rng.normal(size=(600, 64))
    chosen = TextClusterer().fit(vectors)
    TextClusterer(4).fit(vectors * np.linspace(0.2, 3, 64))
    assert chosen.evidence_.statement == structure.NOISE and caplog.messages == [structure.NOISE] * 2
    assert np.median(chosen.confidence_) < 0.1 and "level_2" not in chosen.assign(vectors)


def verdict(texts, vectors=None, encoder=None):
    return structure.lack_of_themes(texts, np.empty((len(texts), 0)) if vectors is None else vectors, encoder, 0)


def test_words_dealt_at_random_are_noise_but_tickets_are_not(rng):
    tickets = pd.read_csv(HOME / "config/examples/tickets.csv")["text"].tolist()
    words = " ".join(tickets).split()
    assert verdict(rng.permutation(tickets)[:150].tolist()) is None
    assert verdict([" ".join(rng.choice(words, 15)) for _ in range(200)]) == structure.NOISE


@pytest.mark.parametrize("sizes", [[100, 100], [170, 30], [10] * 20])
def test_groups_of_vectors_are_structure_even_if_no_word_is_shared(sizes, rng):
    texts = ["".join(rng.choice([*string.ascii_lowercase], 9)) for _ in range(200)]
    assert verdict(texts, blobs(rng, sizes)[0]) is None


@pytest.mark.parametrize(("groups", "noise"), [(3, 0.33), (8, 0.28), (20, 0.22)])
def test_groups_that_overlap_are_structure_too(groups, noise, rng):
    vectors = blobs(rng, [400 // groups] * groups, noise)[0]
    assert verdict([""] * len(vectors), vectors) is None


def test_one_template_is_called_so(rng):
    texts = [f"Disk {rng.integers(10**6)} is nearly full on the server" for _ in range(60)]
    assert verdict(texts, rng.normal(size=(60, 8))) == structure.TEMPLATE


@pytest.mark.parametrize(("always_shared", "expected"), [(0, structure.SUBJECT), (2, None)])
def test_one_subject_is_judged_against_what_the_encoder_gives_unrelated_texts(always_shared, expected, themes, rng):
    shared = unit(rng.normal(size=(1, 48)))
    encoder = SimpleNamespace(embed=lambda texts: Embedded(always_shared * shared + blobs(rng, [1] * 12, 0)[0], 0))
    assert verdict(themes[0], 1.7 * shared + blobs(rng, [40] * 3, 0.05)[0], encoder) == expected
