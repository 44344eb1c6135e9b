"""kin's parts against independent computations, and the whole against its promises."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
import scipy.linalg
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge
from sklearn.metrics import silhouette_score
from sklearn.naive_bayes import MultinomialNB

from tests.corpora import themed_texts
from textkin import TextClusterer
from textkin.clustering import candidates, classifier, kin, merge_tree, n_clusters, smoothing
from textkin.clustering.consensus import consensus
from textkin.clustering.evidence import Evidence
from textkin.clustering.space import Space
from textkin.evaluation.metrics import accuracy
from textkin.settings import HOME
from textkin.text.term_weights import word_digests
from textkin.vectors import directions, membership, renumber, unit


def blobs(rng, sizes, noise=0.12, width=48):
    classes = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    centres = unit(rng.normal(size=(len(sizes), width)))
    return (centres[classes] + noise * rng.normal(size=(len(classes), width))).astype(np.float32), classes


@pytest.fixture
def placed(rng):
    texts, classes = themed_texts([15, 10, 5], rng.integers(99))
    words, vectors = [text.split() for text in texts], rng.normal(size=(30, 6))
    return Space.fit(vectors, words)[0].transform(vectors, words, float), classes


def test_the_lexical_half_has_the_angles_of_centred_tfidf(themes):
    words, none = [text.split() for text in themes[0]], np.empty((120, 0))
    space, (points, _) = Space.fit(none, words)
    weigher = TfidfVectorizer(analyzer=list, min_df=2, sublinear_tf=True)
    expected = directions(weigher.fit_transform(words).toarray())
    assert set(space.vocabulary) == set(word_digests(weigher.vocabulary_))
    np.testing.assert_array_equal(space.transform(none, words).points, points)
    np.testing.assert_allclose(points @ points.T, expected @ expected.T, atol=5e-3)


def test_sharpening_solves_its_eigenproblem(rng, monkeypatch):
    monkeypatch.setattr(smoothing, "KEPT_VARIANCE", 1 - 1e-12)
    points = directions(blobs(rng, [20, 20, 20], width=6)[0].astype(float))
    links = smoothing.linked(smoothing.others_nearest(points, 4))
    pairs = [
        (points[i], points[j], links[i, j] / links.sum(dtype=float)) for i, j in zip(*links.nonzero(), strict=True)
    ]
    shared = sum(weight * np.outer(a, b) for a, b, weight in pairs)
    differing = sum(weight * np.outer(a - b, a - b) for a, b, weight in pairs) / 2
    ratios, axes = scipy.linalg.eigh(shared, differing + np.trace(differing) / 6 * np.eye(6))
    expected, found = (
        unit(points @ axes * (ratios.clip(0) / (1 + ratios.clip(0)))),
        smoothing.sharpen(points, links),
    )
    np.testing.assert_allclose(found @ found.T, expected @ expected.T, atol=1e-5)


@pytest.mark.parametrize("even", [True, False])
def test_every_cut_is_that_of_merging_by_brute_force(even, rng):
    spaces = [unit(rng.normal(size=(40, 5))) for _ in range(1 if even else 2)]
    groups = np.concatenate([np.arange(12), rng.integers(12, size=28)])

    def cost(pair):
        a, b = pair
        if even:
            return (1.01 - (spaces[0][a] @ spaces[0][b].T).mean()) * len(a) * len(b) / (len(a) + len(b))
        centres = [unit(np.array([space[a].sum(0), space[b].sum(0)])) for space in spaces]
        return np.prod([1.01 - u @ v for u, v in centres]) * (len(a) * len(b)) ** (1 / 3) / (len(a) + len(b)) ** 0.5

    tree = merge_tree.MergeTree(groups, spaces, merge_tree.even_cost if even else merge_tree.uneven_cost, 2)
    clusters = [np.flatnonzero(groups == group).tolist() for group in range(12)]
    while len(clusters) > 2:
        a, b = min(combinations(clusters, 2), key=cost)
        clusters = [one for one in clusters if one not in (a, b)] + [sorted(a + b)]
        labels = tree.cut(len(clusters))
        assert sorted(np.flatnonzero(labels == one).tolist() for one in set(labels)) == sorted(clusters)


def test_the_classifier_is_scaled_ridge_regression_plus_naive_bayes(placed):
    texts, classes = placed
    n, width = texts.points.shape
    fitted = Ridge(2 * n / width, fit_intercept=False).fit(texts.points, np.eye(3)[classes]).predict(texts.points)
    expected = fitted / np.sqrt((fitted**2).sum(axis=0) / (np.bincount(classes) + 1))
    expected += 0.1 * texts.words @ MultinomialNB(alpha=0.05).fit(texts.words.sign(), classes).feature_log_prob_.T
    found = classifier.SelfTrainer(texts, None, classifier.Ridge(texts.points, 3)).train(classes).scores(texts)
    np.testing.assert_allclose(found, expected, atol=1e-4)


def test_self_support_is_what_a_score_loses_when_the_text_leaves(placed):
    texts, classes = placed
    trainer = classifier.SelfTrainer(texts, None, classifier.Ridge(texts.points, 3))
    trained, scales = trainer._train(membership(classes), membership(classes) @ texts.points)
    for row, support in enumerate(trainer.self_support(trained, scales, classes)):
        point, words, own = texts.points[row], texts.words[[row]], classes[row]
        others = (classes == own) & (np.arange(30) != row)
        lost = point @ (
            trained.weights[:, own] - scales[own] * trainer.ridge.inverse @ texts.points[others].sum(axis=0)
        )
        counts = texts.words.sign()[others].sum(axis=0)[words.indices] + 0.05
        assert support == pytest.approx(lost + 0.1 * words.data @ np.log((counts + 1) / counts), abs=1e-4)


def test_merits_by_loops(placed):
    texts, classes = placed
    links = smoothing.linked(smoothing.others_nearest(texts.points, 5))
    trainer = classifier.SelfTrainer(texts, None, classifier.Ridge(texts.points, 3))
    trained, scales = trainer._train(membership(classes), membership(classes) @ texts.points)
    rows = zip(trained.scores(texts), trainer.self_support(trained, scales, classes), classes, strict=True)
    leads = [scores[own] - support - np.delete(scores, own).max() for scores, support, own in rows]
    table, centres = links.toarray(), [unit(texts.points[classes == one].sum(0)[None])[0] for one in range(3)]
    expected = (
        np.mean([-np.log(texts.points[classes == own].var(axis=0).sum() + 0.01) for own in classes]),
        np.log(np.mean([point @ centres[own] for point, own in zip(texts.points, classes, strict=True)])),
        np.mean([1 - np.exp(-3 * max(lead, 0)) for lead in leads]),
        np.mean([table[classes == one][:, classes == one].sum() / table[classes == one].sum() for one in range(3)]),
    )
    np.testing.assert_allclose(candidates.merits(trainer, links, classes), expected, rtol=1e-5)


def test_the_silhouette_is_scikit_learns(rng):
    points, labels = unit(rng.normal(size=(50, 4))), np.append(rng.integers(3, size=49), 3)
    found = n_clusters.silhouette(membership(labels) @ points @ points.T, labels, np.bincount(labels))
    assert found == pytest.approx(silhouette_score(points, labels, metric="cosine"), abs=1e-6)


COUNTS = np.array([2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128])


def evidence(gains, retentions=0.5):
    return Evidence(COUNTS.tolist(), list(gains), [0] * len(COUNTS), list(np.broadcast_to(retentions, 13)), 1000)


def test_a_peak_is_taken_and_a_plateau_gives_its_middle_wherever_it_is_highest(rng):
    assert evidence(np.log(COUNTS.clip(max=4))).statement == "4 clusters score best; no other number comes close."
    flat = -evidence(np.zeros(13)).scores[COUNTS.searchsorted(COUNTS.clip(6, 24))] - (COUNTS < 6)
    plateau = evidence(flat + 0.01 * rng.random(13))
    assert (plateau.best, plateau.plausible) == (12, (6, 24)) and "from 6 to 24" in plateau.statement
    nested = replace(plateau, nested=True).record()
    assert plateau.record()["weak"] and not nested["weak"] and "6 to 24" in nested["statement"]


@pytest.mark.parametrize("rise", [0.3, 0.6])
def test_gains_that_rise_to_the_ceiling_give_the_number_at_which_they_slow(rise):
    assert evidence(rise * np.log(COUNTS) + 0.4 * np.log(COUNTS.clip(max=6))).best in (6, 8)


def test_a_lesser_plateau_far_away_does_not_move_the_number():
    price = -evidence(np.zeros(13)).scores
    assert evidence(price - np.select([COUNTS == 4, COUNTS == 6, COUNTS == 64], [0, 0.04, 0.03], 0.5)).best == 4


def test_with_words_alone_a_steady_gain_up_to_many_clusters_is_no_reason_for_them():
    steady = evidence(0.3 * np.log(COUNTS.clip(max=64)) + 0.3 * np.log(COUNTS.clip(max=8)))
    assert [steady.best > 30, replace(steady, words_alone=True).best] == [True, 8]


def test_a_large_file_gets_very_few_clusters_only_if_they_stand_out():
    slight, clear = (evidence(np.log(COUNTS.clip(max=3)) + rise * np.log(COUNTS)) for rise in (0.1, -0.4))
    assert [slight.best, replace(slight, n_rows=10**5).best, replace(clear, n_rows=10**5).best] == [3, 8, 3]


def test_groups_without_links_between_them_are_kept_apart():
    assert evidence(np.zeros(13), np.where(COUNTS <= 6, 1, 0.3)).statement == "The texts fall into 6 separate groups."


def test_with_words_alone_the_example_tickets_get_few_clusters():
    tickets = pd.read_csv(HOME / "config/examples/tickets.csv")
    found = TextClusterer(encoder="none", levels=1).fit(tickets["text"]).n_clusters_
    assert tickets["label"].nunique() / 2 <= found <= 2 * tickets["label"].nunique()


def test_the_consensus_is_average_linkage_on_weighted_agreement(rng):
    partitions = [renumber(rng.integers(4, size=14)) for _ in range(5)]
    weights = rng.random(5)
    together = np.average([labels[:, None] == labels for labels in partitions], axis=0, weights=weights)

    def cost(pair):
        a, b = pair
        return (1.01 - together[np.ix_(a, b)].mean()) * (len(a) * len(b) / (len(a) + len(b))) ** 0.3

    clusters = [[row] for row in range(14)]
    while len(clusters) > 4:
        a, b = min(combinations(clusters, 2), key=cost)
        clusters = [one for one in clusters if one not in (a, b)] + [sorted(a + b)]
    labels = consensus(partitions, weights, 4)
    assert sorted(np.flatnonzero(labels == one).tolist() for one in range(4)) == sorted(clusters)


def test_the_consensus_mends_faults_that_the_partitions_do_not_share(rng):
    classes = np.repeat(np.arange(6), 200)
    partitions = []
    for lost in range(5):
        labels = np.where(classes == lost, lost + 1, classes)
        labels[np.flatnonzero(classes == (lost + 3) % 6)[:80]] = lost
        partitions.append(np.where(rng.random(1200) < 0.05, rng.integers(6, size=1200), labels))
    assert max(accuracy(classes, labels) for labels in partitions) < 0.8
    assert accuracy(classes, consensus(partitions, 1 + rng.random(5) / 2, 6)) > 0.98


def test_refining_equals_training_afresh_in_each_round(rng):
    vectors, classes = blobs(rng, [60] * 3, noise=0.3)
    texts = Space.fit(vectors, [[]] * 180)[1]
    links = smoothing.linked(smoothing.others_nearest(texts.points, 5))
    trainer = classifier.SelfTrainer(texts, smoothing.averaging(links), classifier.Ridge(texts.points, 3))
    start = stepwise = np.where(rng.random(180) < 0.6, rng.integers(3, size=180), classes)
    for _ in range(4):
        stepwise = trainer.refine(stepwise, 1)
    assert (stepwise != trainer.refine(start, 1)).any()
    np.testing.assert_array_equal(trainer.refine(start, 4), stepwise)


@pytest.mark.parametrize("width", [3, 64])
def test_thousands_of_texts_that_are_all_but_copies(width, rng):
    classes = rng.integers(3, size=2400)
    vectors = np.eye(3, width)[classes] + 1e-6 * rng.normal(size=(2400, width))
    assert accuracy(classes, TextClusterer(3).fit(vectors).labels_) == 1


def test_no_cluster_vanishes(rng):
    before = np.append(np.arange(20), rng.integers(20, size=10))
    assert len(set(classifier.keeping_clusters(before, rng.integers(20, size=30)))) == 20


@pytest.mark.parametrize("sizes", [[100] * 4, [400, 100, 40, 20, 10, 10], [15] * 30])
def test_even_and_uneven_themes_and_their_number_are_found(sizes, rng):
    vectors, classes = blobs(rng, sizes, noise=0.08)
    given, chosen = TextClusterer(len(sizes)).fit(vectors), TextClusterer().fit(vectors)
    assert accuracy(classes, given.labels_) > 0.98
    assert len(sizes) / 1.5 <= chosen.n_clusters_ <= 1.5 * len(sizes)
    np.testing.assert_array_equal(TextClusterer(chosen.n_clusters_).fit(vectors).labels_, chosen.labels_)


def test_unseen_texts_are_assigned_as_well_and_confidence_ranks_errors(rng):
    vectors, classes = blobs(rng, [400] * 5, noise=0.33)
    model = TextClusterer(5).fit(vectors[:1000])
    found = model.assign(vectors[1000:])
    sure = (found["confidence"] > found["confidence"].median()).to_numpy()
    unseen = accuracy(classes[1000:], found["cluster"])
    assert unseen > accuracy(classes[:1000], model.labels_) - 0.04
    assert 1 - accuracy(classes[1000:][sure], found["cluster"][sure]) < (1 - unseen) / 3


@pytest.mark.parametrize("k", [1, 2, 7, 24, 25])
def test_exactly_k_clusters_by_size_however_alike_the_texts(k, rng):
    texts = [f"{rng.choice(['apple pie', 'brake pad'])}{'!' * row}" for row in range(25)]
    texts += texts[:5]
    model = TextClusterer(k, encoder="none").fit(texts)
    sizes = np.bincount(model.labels_)
    assert len(sizes) == k and sizes.min() > 0 and (np.diff(sizes) <= 0).all()
    np.testing.assert_array_equal(model.predict(texts[::-1]), model.labels_[::-1])


def test_a_sample_teaches_all_and_the_cores_change_nothing(rng, monkeypatch):
    vectors, classes = blobs(rng, [300] * 3)
    model = TextClusterer(3, method_settings={"sample": 100}).fit(vectors)
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    alone = TextClusterer(3, method_settings={"sample": 100}).fit(vectors)
    assert accuracy(classes, model.labels_) > 0.98 and any("sample of 100" in note for note in model.notes_)
    np.testing.assert_array_equal(model.confidence_, alone.confidence_)


def test_copies_cannot_swell_the_sample(rng):
    assert len(kin._sample(np.full(1000, 500), 1000, 0)) == 1000
    assert len(kin._sample(np.where(rng.random(1000) < 0.4, 5000, 1), 1000, 0)) <= 1000
