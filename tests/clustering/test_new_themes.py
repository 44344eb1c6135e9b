import numpy as np
import pytest
from sklearn.linear_model import Ridge

from tests.clustering.test_kin import blobs
from textkin import TextClusterer
from textkin.clustering.new_themes import CONTRAST_RIDGE, STEEPNESS, _linear_contrast, _local_contrast
from textkin.clustering.prototypes import Prototypes, cosine_to_others, tight_groups
from textkin.evaluation.metrics import accuracy
from textkin.pipeline import updating
from textkin.vectors import unit


def test_a_prototype_is_the_mean_of_at_least_four_texts_and_cosines_follow_loops(rng):
    points, others = (unit(rng.normal(size=(n, 32))).astype(np.float32) for n in (61, 20))
    groups, prototypes = tight_groups(points), Prototypes.of(points)
    means = np.array([points[groups == group].mean(axis=0) for group in range(groups.max() + 1)])
    assert groups.min() == 0 and np.bincount(groups).min() >= 4
    np.testing.assert_allclose(prototypes.means, means, atol=0.003)
    np.testing.assert_allclose(prototypes.cosine(others), (others @ unit(means).T).max(axis=1), atol=0.01)
    for row, found in enumerate(cosine_to_others(points, groups)):
        sums = [points[(groups == group) & (np.arange(61) != row)].sum(axis=0) for group in set(groups)]
        assert found == pytest.approx(max(unit(np.array(sums)) @ points[row]), abs=1e-5)


def test_novelty_is_uniform_on_familiar_texts_high_on_others_and_the_same_in_any_company(rng):
    vectors, classes = blobs(rng, [400] * 4 + [50])
    known, strange = vectors[classes < 4], vectors[classes == 4]
    model = TextClusterer(4, levels=1).fit(known[:800])
    novelty = model.assign(known[800:])["novelty"]
    assert abs(novelty.median() - 0.5) < 0.12 and (novelty >= 0.95).mean() < 0.1
    assert model.assign(strange)["novelty"].min() >= 0.95
    assert [model.assign(known[[row]])["novelty"][0] for row in range(800, 810)] == novelty[:10].tolist()


def test_a_year_of_updates_adds_each_new_theme_once_and_keeps_the_old_ones(rng):
    vectors, classes = blobs(rng, [1300] * 4 + [390, 390])
    months = [np.arange(month, len(vectors), 13) for month in range(13)]
    months = [rows[classes[rows] < 4 + (month >= 3) + (month >= 8)] for month, rows in enumerate(months)]
    model = TextClusterer(4).partial_fit(vectors[months[0]]).rename({0: "Mine"})
    first, names, counts = model.labels_, list(model.cluster_names_), []
    for rows in months[1:]:
        counts.append(model.partial_fit(vectors[rows]).n_clusters_)
        np.testing.assert_array_equal(model.predict(vectors[rows]), model.labels_)
    assert counts == [4] * 2 + [5] * 5 + [6] * 5 and model.cluster_names_[:4] == names
    assert accuracy(classes[months[-1]], model.labels_) > 0.98
    assert (model.predict(vectors[months[0]]) == first).mean() > 0.99


def test_updates_remember_ordinary_texts_while_there_is_room(rng, monkeypatch):
    monkeypatch.setattr(updating, "MOST_TEXTS", 250)
    vectors = rng.permutation(blobs(rng, [100] * 4)[0])
    model = TextClusterer(4, levels=1)
    counts = [model.partial_fit(part).model_.predictor.prototypes.sizes.sum() for part in np.split(vectors, 4)]
    assert counts[0] == 100 and 180 < counts[1] <= 200 and counts[2:] == [250, 250]


def test_a_theme_that_only_grows_is_not_new(rng):
    vectors, classes = blobs(rng, [900, 300, 300, 300])
    early = (rng.random(len(classes)) < np.where(classes, 0.5, 0.15)).astype(bool)
    model = TextClusterer(4).fit(vectors[early]).partial_fit(vectors[~early])
    grown = model.changes_.set_index("cluster")["verdict"][model.labels_[classes[~early] == 0][0]]
    assert (model.n_clusters_, grown) == (4, "grew")


def test_each_contrast_leaves_its_own_text_out(rng):
    new, old, sizes = unit(rng.normal(size=(12, 5))), unit(rng.normal(size=(4, 5))), np.array([4, 4, 5, 7])
    groups, rows = np.arange(12) // 4, np.column_stack([np.vstack([new, old]), np.ones(16)])
    local, linear = _local_contrast(new, groups, old, sizes), _linear_contrast(new, old, sizes)
    for row in range(12):
        means = unit(np.array([new[(groups == group) & (np.arange(12) != row)].mean(axis=0) for group in range(3)]))
        now = np.exp(STEEPNESS * means @ new[row]).mean()
        before = np.average(np.exp(STEEPNESS * old @ new[row]), weights=sizes)
        assert local[row] == pytest.approx((now - before) / (now + before), abs=1e-5)
        weights = np.r_[np.arange(12) != row, sizes * 12 / 20]
        ridge = Ridge(CONTRAST_RIDGE, fit_intercept=False).fit(rows, np.repeat([1, -1], [12, 4]), weights)
        assert linear[row] == pytest.approx(ridge.predict(rows)[row], abs=1e-5)
