"""The equations against slow versions, and what holds after any series of changes."""

import pickle

import numpy as np
import pytest
from scipy.special import softmax

from tests.corpora import themed_texts
from textkin import TextClusterer
from textkin.clustering.space import Space
from textkin.errors import TextkinError
from textkin.guidance import sample
from textkin.guidance.propagation import NOISE, Ridge, propagate
from textkin.guidance.reviewing import _given, _most_telling
from textkin.guidance.similarity import Similarity
from textkin.guidance.sizes import LEAST_SPREAD, TRAINING_SHARPNESS, estimated_shares, held_to, spreads


def test_each_left_out_answer_is_what_the_others_predict(rng):
    similarity = Similarity(Space.fit(rng.normal(size=(40, 6)), [[]] * 40)[1], 6)
    rows, labels = np.arange(15), rng.integers(3, size=15)
    kernel, expected = similarity.kernel(rows, rows), []
    for row in rows:
        rest = np.delete(rows, row)
        weights = np.linalg.solve(kernel[np.ix_(rest, rest)] + NOISE * np.eye(14), np.eye(3)[labels[rest]])
        expected.append((kernel[row, rest] @ weights).argmax())
    assert propagate(similarity, rows, labels, np.zeros((40, 3)), np.full(40, -1)).left_out.tolist() == expected


def test_each_reviewed_text_removes_the_most_variance(rng):
    points, weights = rng.normal(size=(20, 8)), rng.random(17)
    kernel, chosen = points @ points.T, []

    def variance_left(known):
        gain = kernel[:, known] @ np.linalg.inv(kernel[np.ix_(known, known)] + NOISE * np.eye(len(known)))
        return weights @ np.diag(kernel - gain @ kernel[known])[:17]

    for _ in range(4):
        chosen.append(min(set(range(17)) - set(chosen), key=lambda row: variance_left([17, 18, 19, *chosen, row])))
    assert _most_telling(_given(kernel, 3), weights, np.ones(17), 4, np.zeros(17, int), set()) == chosen


def test_ridge_recovers_a_linear_function(rng):
    points, weights = rng.normal(size=(50, 4)), rng.normal(size=(4, 2))
    found, intercepts = Ridge(points, 1e-9).fit(points @ weights + [3, -1])
    assert found == pytest.approx(weights, abs=1e-4) and intercepts == pytest.approx([3, -1], abs=1e-4)


def test_imitation_keeps_more_of_the_best_scores_than_least_squares(rng):
    points = rng.normal(size=(400, 5))
    scores = np.eye(6)[(points @ rng.normal(size=(5, 6))).argmax(axis=1)]
    ridge = Ridge(points, 0.03)
    fitted, imitated = (points @ weights + bias for weights, bias in (ridge.fit(scores), ridge.imitate(scores)))
    assert scores[np.arange(400), imitated.argmax(axis=1)].mean() > scores[np.arange(400), fitted.argmax(axis=1)].mean()


def test_spreads_follow_loops(rng):
    ridge, labels = Ridge(rng.normal(size=(30, 4)), 2), np.array([0, 0, 0, 1, 1, 2])
    hat = ridge.points @ np.linalg.inv(ridge.points.T @ ridge.points + 2 * np.eye(5)) @ ridge.points.T
    logs = []
    for row in range(5):
        likeness = sum(hat[other] for other in range(6) if other != row and labels[other] == labels[row])
        logs.append(np.log(np.mean(likeness >= likeness[row]) + LEAST_SPREAD / 4))
    half = (np.mean(logs[:3]) - np.mean(logs[3:])) / 2
    assert spreads(ridge, np.arange(6), labels, 4) == pytest.approx([half, -half, 0, 0])


def test_scores_are_held_to_their_shares(rng):
    scores, shares = rng.random((500, 3)) / 5, np.array([0.7, 0.2, 0.1])
    assert softmax(TRAINING_SHARPNESS * held_to(shares, scores), axis=1).mean(axis=0) == pytest.approx(shares, abs=0.01)


def test_slight_differences_in_size_are_evened_out_and_great_ones_grow(rng):
    slight, great = (rng.normal(size=(2000, 4)) / 10 + [lead, 0, 0, 0] for lead in (0.03, 0.2))
    plain = [np.mean(scores.argmax(axis=1) == 0) for scores in (slight, great)]
    assert 0.25 < estimated_shares(slight, np.zeros(4))[0] < plain[0]
    assert plain[1] < estimated_shares(great, np.zeros(4))[0] < estimated_shares(great, np.eye(4)[0])[0]


def test_any_changes_keep_the_answers_the_nesting_the_numbers_and_predict(rng, monkeypatch, tmp_path):
    monkeypatch.setattr(sample, "MOST_TEXTS", 70)
    texts = themed_texts([40, 30, 20], seed=int(rng.integers(99)))[0]
    model = TextClusterer((4, 2, 9), encoder="none").fit(texts)
    first = model.assign(texts)
    for _ in range(8):
        level, before = int(rng.integers(1, 4)), model.levels_.query("level == 2").set_index("cluster_name")["cluster"]
        if rng.random() < 0.3:
            largest = model.levels_.query("level == 2").nlargest(1, "size")["cluster"].item()
            model.split(largest, 2)
            continue
        sheet = model.review(int(rng.choice([2, 12])), level=level)
        pool = [f"{letter}{rng.integers(2)}" for letter in "abc"] + [*sheet["cluster_name"], "junk"] * rng.integers(2)
        sheet["answer"] = [name or "junk" for name in rng.choice(pool, len(sheet))]
        now = model.teach(sheet).assign(texts)
        assert now[f"level_{level}_name"][sheet.index].tolist() == sheet["answer"].replace("junk", "").tolist()
        assert np.array_equal(now.filter(regex=r"level_\d$"), model.level_labels_)
        assert np.array_equal(now["confidence"], model.confidence_)
        assert all(now.groupby(f"level_{at + 1}")[f"level_{at}"].nunique().max() == 1 for at in (1, 2))
        kept = model.clusters_[model.clusters_["cluster_name"].str.fullmatch(r"[abc]\d") | (level > 1)]
        assert all(before.get(name, number) == number for number, name in kept.iloc[:, :2].to_numpy())
    model.save(tmp_path / "saved")
    assert TextClusterer.load(tmp_path / "saved").assign(texts).equals(model.assign(texts))
    assert texts[0].encode() not in pickle.dumps(model)
    for _ in range(8):
        model.undo()
    assert model.assign(texts).equals(first)
    with pytest.raises(TextkinError, match="no change"):
        model.undo()


def test_answers_by_text_outlast_an_update(themes):
    model = TextClusterer(3, encoder="none").fit(themes[0]).teach({themes[0][0]: "Mine"})
    assert model.partial_fit(themed_texts([20, 20, 20], seed=1)[0]).assign(themes[0][:1])["cluster_name"][0] == "Mine"
