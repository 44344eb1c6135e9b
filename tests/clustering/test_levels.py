"""The levels above and below the clusters."""

from itertools import combinations, pairwise

import numpy as np
import pytest

from textkin import TextClusterer
from textkin.clustering import subthemes
from textkin.clustering.levels import plan_levels
from textkin.clustering.merge_tree import Groups, Merge
from textkin.evaluation.metrics import accuracy
from textkin.vectors import unit


def nested_blobs(rng, parents, children, sizes, width=48):
    """Vectors around `children` centres near each of `parents` centres, and each one's child."""
    centres = np.repeat(unit(rng.normal(size=(parents, width))), children, axis=0)
    centres += 0.6 * unit(rng.normal(size=centres.shape))
    classes = rng.permutation(np.repeat(np.arange(len(centres)), sizes))
    return (centres[classes] + 0.05 * rng.normal(size=(len(classes), width))).astype(np.float32), classes


def levels_of(model, data):
    table = model.assign(data)
    return [table[name].to_numpy() for name in table if name[:-1] == "level_"] or [table["cluster"].to_numpy()]


def assert_nested(levels):
    for broad, fine in pairwise(levels):
        assert len(set(zip(broad, fine, strict=True))) == len(set(fine))


@pytest.mark.parametrize("counts", [(4,), (4, 12), (12, 4)])
def test_both_levels_are_found_and_nest_for_new_texts_too(counts, rng):
    vectors, classes = nested_blobs(rng, 4, 3, 60)
    model = TextClusterer(counts).fit(vectors[:500])
    broad, fine = levels_of(model, vectors)
    assert accuracy(classes // 3, broad) == 1 and accuracy(classes, fine) > 0.98 and model.n_clusters_ == counts[0]
    assert_nested(levels_of(model, rng.normal(size=(300, 48))))


def test_a_large_cluster_opens_as_well_on_its_leading_axes(rng, monkeypatch):
    monkeypatch.setattr(subthemes, "MOST_TEXTS_IN_FULL", 100)
    monkeypatch.setattr(subthemes, "LEADING_AXES", 12)
    vectors, classes = nested_blobs(rng, 3, 3, 60)
    assert accuracy(classes, levels_of(TextClusterer((3, 9)).fit(vectors), vectors)[1]) > 0.98


def test_shapeless_clusters_get_no_subthemes(rng):
    vectors = nested_blobs(rng, 4, 1, 200)[0]
    assert len(levels_of(TextClusterer(4).fit(vectors), vectors)) == 1


def test_many_clusters_get_an_overview_unless_one_level_is_asked_for(rng):
    vectors, classes = nested_blobs(rng, 8, 3, 15)
    model, flat = TextClusterer(24).fit(vectors), TextClusterer(24, levels=1).fit(vectors)
    assert accuracy(classes // 3, levels_of(model, vectors)[0]) == 1 and len(levels_of(flat, vectors)) == 1
    np.testing.assert_array_equal(model.labels_, flat.labels_)
    np.testing.assert_array_equal(model.confidence_, flat.confidence_)


def test_a_theme_too_rare_for_the_sample_is_found(rng):
    vectors, classes = nested_blobs(rng, 3, 3, [500] * 6 + [200, 200, 30])
    fine = levels_of(TextClusterer(3, method_settings={"sample": 400}).fit(vectors), vectors)[-1]
    assert ((fine == fine[classes == 8][0]) == (classes == 8)).mean() > 0.999


@pytest.mark.parametrize("counts", [(1, 25), (2, 7, 24), (25, 2, 9), (7, 3, 8)])
@pytest.mark.parametrize("words", [["apple pie", "brake pad"], [""]])
def test_given_numbers_are_met_however_alike_the_texts(counts, words, rng):
    texts = [f"{rng.choice(words)}{'!' * (row + 1)}" for row in range(25)]
    levels = levels_of(TextClusterer(counts, encoder="none").fit(texts), texts)
    assert [len(set(level)) for level in levels] == sorted(counts)
    assert_nested(levels)


def test_a_plan_rises_keeps_to_its_limit_and_begins_with_an_overview(rng):
    for _ in range(300):
        n, most = int(10 ** rng.uniform(0, 6)), rng.integers(1, 5)
        k = int(min(n, 260) ** rng.random())
        broader, finer, _ = plan_levels(np.ones(n, int), k, (), most)
        counts = [*broader, k, *finer]
        assert counts == sorted(set(counts)) and len(counts) <= most and counts[-1] <= n
        assert counts[0] <= 15 or most == 1
        assert counts[-1] >= 100 or n < 100_000 or most < 4 or k == 1


def test_few_texts_with_many_copies_get_sub_themes_as_in_a_log():
    assert plan_levels(np.ones(360, int), 50, (), 4).finer == []
    assert plan_levels(np.full(360, 20), 50, (), 4).finer == [150]


def test_the_dearest_merges_of_all_clusters_are_undone_first():
    costs = [np.array([9, 4, 1]), np.array([]), np.array([5, 4.5])]
    np.testing.assert_array_equal(subthemes.share_splits(costs, [3, 6, 20]).T, [[1, 1, 1], [2, 1, 3], [4, 1, 3]])


def test_no_split_of_noise_counts_but_two_centres_do(rng):
    def counts(points, labels):
        return subthemes.exceeds_noise(Groups.of(labels, [points]), Merge(0, 1, 0), points.shape[1])

    for n, width in combinations([20, 60, 400], 2):
        points = unit(1 + rng.normal(size=(n, width)))
        leading = np.linalg.svd(points - points.mean(axis=0))[0][:, 0]
        assert not counts(points, (leading > 0).astype(int))
    assert counts(unit((found := nested_blobs(rng, 1, 2, 10))[0]), found[1])
