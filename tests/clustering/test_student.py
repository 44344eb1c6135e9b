from copy import copy

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp

from textkin import TextClusterer
from textkin.clustering.distillation import sparse_ridge, trained_student
from textkin.evaluation.metrics import accuracy
from textkin.vectors import unit

WORDS = np.array([f"{a}{b}{c}o" for a in "bdfgklmn" for b in "aeiu" for c in "lmnprstv"]).reshape(8, 32)
"""Seven themes' words, and those that all use."""
MEANINGS = np.random.default_rng(0).normal(size=(8, 32, 48)) + np.random.default_rng(1).normal(size=(8, 1, 48))
VECTOR_OF = dict(zip(WORDS.ravel().tolist(), MEANINGS.reshape(-1, 48), strict=True))
SETTINGS = {"clean": False, "sample": 2000}


class Encoder:
    """Adds its words' vectors, the first one twice, which no bag of words can know. It remembers what it read."""

    def __init__(self):
        self.read = set()

    def encode(self, texts):
        self.read.update(texts)
        lists = ([VECTOR_OF.get(word, np.ones(48)) for word in text.split()] for text in texts)
        return np.array([np.sum(own, axis=0) + own[0] for own in lists])


def corpus(count, themes, seed):
    """Each text has four words of its theme, two of any of the first four themes, and two common ones."""
    rng = np.random.default_rng(seed)
    classes = rng.choice(themes, count)
    rows = np.column_stack([*[classes] * 4, rng.integers(4, size=(count, 2)), np.full((count, 2), 7)])
    return list(map(" ".join, rng.permuted(WORDS[rows, rng.integers(32, size=rows.shape)], axis=1))), classes


def fit(texts, encoder, **settings):
    return TextClusterer(4, encoder=encoder, levels=2, method_settings=SETTINGS | settings).fit(texts)


@pytest.fixture(scope="module")
def fitted():
    texts, classes = corpus(9000, range(4), 0)
    return fit(texts, encoder := Encoder()), texts, classes, encoder


def test_conjugate_gradients_reach_the_ridge_solution_also_for_a_target_of_zeros(rng):
    inputs = sp.random_array((60, 20), density=0.2, rng=rng, format="csr")
    targets, dense = rng.normal(size=(60, 40)) * (np.arange(40) > 0), inputs.toarray()
    expected = np.linalg.solve(dense.T @ dense + 0.5 * np.eye(20), dense.T @ targets)
    np.testing.assert_allclose(sparse_ridge(inputs, targets, 0.5, 20), expected, atol=1e-6)


def test_the_student_learns_no_word_of_fewer_than_four_texts_and_guesses_unit_vectors(rng):
    weights = sp.csr_array(np.triu(rng.uniform(0.1, 1, (8, 8))).astype(np.float32))
    vectors = unit(rng.normal(size=(8, 5)))
    student = trained_student(weights, vectors, mean := vectors.mean(axis=0))
    assert student.codes.any(axis=1).tolist() == [False] * 3 + [True] * 5
    guessed = student.vectors(weights, mean)
    np.testing.assert_allclose(np.linalg.norm(guessed, axis=1), 1, atol=1e-5)
    np.testing.assert_allclose(
        unit(guessed - mean), unit(weights @ (student.codes * student.steps[:, None])), atol=1e-5
    )
    known = student.known_share(weights, np.ones(8), np.arange(1, 9))
    assert known[0] == pytest.approx((16 + 25 + 36 + 49 + 64) / (204 + 64)) and known[7] == 0.5


def test_the_encoder_reads_few_new_texts_and_the_answers_are_as_if_it_read_all(fitted):
    model, texts, classes, encoder = fitted
    full, (new, _) = fit(texts, Encoder(), student=False), corpus(2000, range(4), 1)
    encoder.read.clear()
    found, expected = model.assign(new), full.assign(new)
    assert 0.1 < len(encoder.read) / len(new) < 0.35 and not full.model_.predictor.student
    assert accuracy(expected["cluster"], found["cluster"]) > 0.985
    assert accuracy(classes, model.labels_) > accuracy(classes, full.labels_) - 0.005
    np.testing.assert_allclose(*(np.quantile(t["novelty"], [0.1, 0.5, 0.9]) for t in (found, expected)), atol=0.05)
    assert found["novelty"].corr(expected["novelty"]) > 0.7


def test_an_answer_is_the_same_in_the_fit_after_saving_and_in_any_company(fitted, tmp_path):
    model, texts, _, encoder = fitted
    model.save(tmp_path / "model")
    loaded, whole = TextClusterer.load(tmp_path / "model", encoder=encoder), model.assign(texts)
    assert np.array_equal(whole["cluster"], model.labels_) and np.array_equal(whole["confidence"], model.confidence_)
    pd.testing.assert_frame_equal(loaded.assign(texts[::-7]), whole[::-7].reset_index(drop=True), check_exact=True)
    alone = pd.concat([loaded.assign([text]) for text in texts[:30]], ignore_index=True)
    pd.testing.assert_frame_equal(alone, whole[:30], check_exact=True, check_dtype=False)
    saved = (tmp_path / "model/arrays.npz").read_bytes()
    assert b"student" in saved and sum(word.encode() in saved for word in VECTOR_OF) < 3


def test_unfamiliar_texts_go_to_the_encoder_and_become_a_theme(fitted):
    model, _, _, encoder = fitted
    texts, classes = corpus(1500, [0, 1, 2, 3, 5], 2)
    encoder.read.clear()
    novelty = model.assign([*texts, "?!"])["novelty"][:-1]
    assert encoder.read >= {"?!", *np.array(texts)[classes == 5]} and novelty[classes == 5].median() > 0.95
    updated = copy(model).partial_fit(texts)
    assert updated.n_clusters_ == 5 and accuracy(classes, updated.labels_) > 0.95
    encoder.read.clear()
    assert np.array_equal(updated.predict(texts), updated.labels_)
    assert encoder.read >= set(np.array(texts)[updated.labels_ == 4]) and len(set(texts) - encoder.read) > 300


def test_a_split_moves_no_other_text_and_predict_agrees_with_it():
    model = fit(texts := corpus(7000, range(4), 4)[0], Encoder())
    before, split = model.labels_.copy(), model.split(0, 2)
    assert split.n_clusters_ == 5 and np.array_equal(split.labels_[before != 0], before[before != 0])
    found = split.assign(texts)
    assert np.array_equal(found["cluster"], split.labels_) and np.array_equal(found["confidence"], split.confidence_)


def test_there_is_no_student_in_a_small_file_or_where_words_say_nothing_of_the_vectors():
    def unrelated(texts):
        return np.array([np.random.default_rng(list(text.encode())).normal(size=8) for text in texts])

    texts = corpus(3100, range(4), 3)[0]
    assert not fit(texts[:2900], Encoder()).model_.predictor.student
    noise = [" ".join(words) for words in np.random.default_rng(0).choice(WORDS.ravel(), (3100, 5))]
    assert not fit(noise, unrelated).model_.predictor.student


def test_teaching_and_further_themes_work_with_a_student():
    texts, classes = corpus(3100, range(4), 5)
    model = fit(texts, Encoder())
    sheet = model.review(40)
    model.teach(sheet.assign(answer=np.array([*"AABC"])[classes[sheet["row"] - 1]]))
    assert model.model_.predictor.student and accuracy((classes - 1).clip(0), model.labels_) > 0.95
    found = model.assign(texts, several=True)
    assert np.array_equal(found["cluster"], model.labels_) and np.array_equal(found["confidence"], model.confidence_)


def test_distances_leave_obvious_texts_to_the_student(fitted):
    model, _, _, encoder = fitted
    new, _ = corpus(500, range(4), 6)
    encoder.read.clear()
    labels, doubtful = model.predict(new), set(encoder.read)
    assert (model.transform(new).argmin(axis=1) == labels).mean() > 0.95 and encoder.read == doubtful


def test_the_map_and_a_review_need_hardly_a_text_beyond_the_sample(monkeypatch):
    monkeypatch.setattr("textkin.describe.description.MAPPED", 500)
    monkeypatch.setattr("textkin.guidance.sample.MOST_TEXTS", 1500)
    texts = list(dict.fromkeys(corpus(4000, range(4), 7)[0]))
    sample = {texts[row] for row in np.argsort(np.random.default_rng(0).exponential(size=len(texts)))[:2000]}
    model = fit(texts, encoder := Encoder())
    assert sample <= encoder.read and np.mean([texts[row] in sample for row in model.map_.index]) > 0.95
    assert set(model.review(20)["text"]) <= sample
