import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from tests.corpora import THEMES, small_settings, themed_texts
from tests.samples import CHINESE, GERMAN, tickets
from textkin import TextClusterer, TextkinError
from textkin.evaluation.metrics import accuracy
from textkin.methods.registry import METHODS

FORMAT_1 = Path(__file__).parent / "format_1"


@pytest.fixture(scope="module")
def fitted(themes, tiny_bert):
    return TextClusterer(encoder=tiny_bert).fit(themes[0])


def test_themes_are_found_counted_and_named_from_their_own_words(fitted, themes):
    assert fitted.n_clusters_ == 3 and accuracy(themes[1], fitted.labels_) == 1
    assert "3 clusters score best" in fitted.evidence_.statement and len(fitted.evidence_.candidates) > 5
    for line in fitted.clusters_.itertuples():
        own = THEMES[themes[1][fitted.labels_ == line.cluster][0]]
        assert set(line.cluster_name.lower().split()) | set(line.keywords.split(", ")[:8]) <= {*own, "and"}
        rows = [int(row) - 1 for row in f"{line.typical_rows}; {line.borderline_rows}".split("; ")]
        assert len(set(rows)) == 8 and set(fitted.labels_[rows]) == {line.cluster}
        assert line.typical_texts.split(" | ") == [themes[0][row] for row in rows[:5]]


@pytest.mark.parametrize(
    "wrap",
    [tuple, iter, np.array, lambda texts: pd.Series(texts, index=range(500, 380, -1)), pd.DataFrame, pd.Categorical],
)
def test_any_sequence_is_read_by_position_and_a_rerun_repeats(wrap, fitted, themes):
    np.testing.assert_array_equal(clone(fitted).fit_predict(wrap(themes[0])), fitted.labels_)


def test_pipelines_and_pickle(fitted, themes):
    pipeline = make_pipeline(FunctionTransformer(lambda table: table["comment"]), clone(fitted))
    table = pd.DataFrame({"comment": themes[0]})
    np.testing.assert_array_equal(pipeline.fit(table, themes[1][::-1]).predict(table), fitted.labels_)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(fitted)).predict(themes[0]), fitted.labels_)
    with pytest.raises(NotFittedError):
        clone(fitted).predict(["apple"])


def test_missing_texts_stay_in_place_and_all_others_are_assigned(fitted, themes):
    texts = pd.Series([None, " ", *themes[0], np.nan, pd.NA], index=["x"] * 124)
    model = clone(fitted).fit(texts)
    assert model.labels_.tolist() == [-1, -1, *fitted.labels_, -1, -1]
    assert "Blank texts, left in place and unassigned: 4." in model.notes_
    assert model.assign(texts).index.equals(texts.index) and model.predict([]).shape == (0,)


def test_rejecting_doubtful_texts_is_opt_in(fitted, themes):
    bar = np.median(fitted.confidence_)
    model = clone(fitted).set_params(min_confidence=bar).fit(themes[0])
    np.testing.assert_array_equal(model.labels_, np.where(fitted.confidence_ >= bar, fitted.labels_, -1))
    np.testing.assert_array_equal(model.predict(themes[0]), model.labels_)


def test_a_reloaded_model_repeats_the_fit_alone_or_in_company(fitted, themes, tmp_path, rng):
    fitted.save(tmp_path / "model")
    loaded, order = TextClusterer.load(tmp_path / "model").set_params(cache=False), rng.permutation(120)
    found = loaded.assign([themes[0][row] for row in order] + ["a stranger"])[:-1]
    assert found["cluster"].tolist() == fitted.labels_[order].tolist()
    assert found["confidence"].tolist() == fitted.confidence_[order].tolist()
    assert [loaded.assign([themes[0][row]])["confidence"][0] for row in order[:10]] == found["confidence"][:10].tolist()
    assert loaded.cluster_names_ == fitted.cluster_names_
    with pytest.raises(TextkinError, match="exists"):
        fitted.save(tmp_path / "model")


def test_a_model_of_format_1_opens_whole():
    loaded, expected = TextClusterer.load(FORMAT_1), json.loads((FORMAT_1 / "expected.json").read_text())
    found = loaded.assign(expected["texts"], vectors=expected["vectors"])
    assert found[["cluster", "cluster_name", "confidence"]].to_dict("list") == expected["assigned"]
    assert dict(np.load(FORMAT_1 / "model/arrays.npz", allow_pickle=False))


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("arrays.npz", lambda content: content[:-20], "damaged"),
        ("arrays.npz", lambda content: content[:300] + b"\x7f" + content[301:], "damaged"),
        ("model.json", lambda content: content[:50], "damaged"),
        ("model.json", lambda content: b"[]", "damaged"),
        ("model.json", lambda content: content.replace(b"apple", b"apply"), "edited"),
        ("model.json", lambda content: content.replace(b'"format": 1', b'"format": 99'), "newer.*Upgrade"),
    ],
)
def test_a_damaged_or_newer_model_is_named(name, change, message, tmp_path):
    folder = shutil.copytree(FORMAT_1 / "model", tmp_path / "model")
    (folder / name).write_bytes(change((folder / name).read_bytes()))
    with pytest.raises(TextkinError, match=message):
        TextClusterer.load(folder)


def test_saving_never_replaces_a_folder_of_other_things(fitted, tmp_path):
    (tmp_path / "thesis.tex").write_text("years of work")
    with pytest.raises(TextkinError, match="other content"):
        fitted.save(tmp_path, overwrite=True)
    fitted.save(tmp_path / "model-v1.2")
    fitted.save(tmp_path / "model-v1.2", overwrite=True)
    assert (tmp_path / "thesis.tex").exists()


def test_one_name_for_two_clusters_merges_them(fitted, themes):
    model = clone(fitted).fit(themes[0]).rename({0: "Rest", 1: "Both", 2: " both"})
    assert model.cluster_names_ == ["Both", "Rest"] and model.clusters_["size"].tolist() == [80, 40]
    np.testing.assert_array_equal(model.labels_, fitted.labels_ == 0)
    np.testing.assert_array_equal(model.predict(themes[0]), model.labels_)


def test_own_vectors_need_no_download_and_are_needed_again(themes, rng):
    vectors = np.eye(8)[themes[1]] + 0.1 * rng.normal(size=(120, 8))
    model = TextClusterer(3).fit([f"row {row}" for row in range(120)], vectors=vectors)
    assert accuracy(themes[1], model.labels_) == 1
    with pytest.raises(TextkinError, match="vectors of 8 numbers"):
        model.predict(["row 1"])


def test_own_stop_words_leave_the_names(fitted, themes):
    model = clone(fitted).set_params(stop_words=[word.upper() for theme in THEMES for word in theme[:7]]).fit(themes[0])
    assert set(" ".join(model.cluster_names_).lower().split()) - {"and"} <= {
        word for theme in THEMES for word in theme[7:]
    }


@pytest.mark.parametrize("k", ["auto", 3, 4])
def test_repeated_non_answers_leave_the_themes_alone(k, tiny_bert):
    texts, classes = themed_texts([60, 60, 60])
    model = TextClusterer(k, encoder=tiny_bert).fit(texts + ["n/a"] * 600 + ["no comment"] * 200)
    assert accuracy(classes, model.labels_[:180]) > 0.97 and len(set(model.labels_[180:780])) == 1
    assert model.cluster_names_[0] == "Non-answers" and model.clusters_["typical_texts"][0].count("n/a") == 1


def test_long_texts_are_counted_and_judged_by_more_than_their_opening(tiny_bert):
    texts, classes = themed_texts([20, 20, 20], own=200, common=50)
    model = TextClusterer(3, encoder=tiny_bert).fit(["today people good world " * 40 + text for text in texts])
    assert accuracy(classes, model.labels_) == 1 and any("tokens: 60." in note for note in model.notes_)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("k", ["auto", 2])
@pytest.mark.parametrize("encoder", ["none", None])
@pytest.mark.parametrize(
    "texts", [["apple", "engine"], themed_texts([4, 3, 3])[0], list("😀😡👍"), ["the", "of the", "a"], ["A", "a"]]
)
def test_tiny_and_wordless_collections_give_named_clusters(texts, encoder, k, tiny_bert):
    model = TextClusterer(k, encoder=encoder or tiny_bert).fit(texts)
    assert set(model.labels_) == set(range(model.n_clusters_)) and k in ("auto", model.n_clusters_)
    assert len({name.casefold() for name in model.cluster_names_ if name.strip()}) == model.n_clusters_


@pytest.mark.parametrize(
    ("texts", "settings", "message"),
    [
        ([], {}, "no texts"),
        (["", None], {}, "no texts"),
        (["same"] * 9, {"n_clusters": 2}, "only 1 distinct text"),
        ("one string", {}, "Give a list"),
        ([["a"], ["b"]], {}, "Row 1 holds a list"),
        (pd.DataFrame({"a": ["x"], "b": ["y"]}), {}, "column of texts"),
        (np.array([[1, np.nan], [0, 1]]), {}, "row 1 is not finite"),
        (["a", "b"], {"n_clusters": 0}, "'auto' or a whole number"),
        (["a", "b"], {"n_clusters": 2.5}, "'auto' or a whole number"),
        (["a", "b"], {"method": "cgnf"}, "Did you mean 'cgfn'"),
        ([str(n) for n in range(30_001)], {"method": "vgae", "encoder": "auto"}, "up to 30,000.*kin"),
    ],
)
def test_bad_input_is_refused_before_any_model_loads(texts, settings, message):
    with pytest.raises(TextkinError, match=message):
        TextClusterer(**{"encoder": "no/such-model"} | settings).fit(texts)


@pytest.mark.parametrize("name", sorted(set(METHODS) - {"kin"}))
def test_every_method_gives_named_clusters_and_says_that_it_cannot_predict(name, themes, tiny_bert, tiny_roberta):
    quick = {key: 12 for key in ("pretrain_epochs", "epochs", "max_steps") if key in METHODS[name].method.model_fields}
    settings = small_settings(name, tiny_bert, tiny_roberta) | quick
    settings |= {"word_vectors": {"epochs": 2}} if "word_vectors" in settings else {}
    model = TextClusterer(3, method=name, method_settings=settings, device="cpu").fit([*themes[0], themes[0][0], ""])
    assert model.labels_[0] == model.labels_[-2] >= 0 > model.labels_[-1] and all(model.cluster_names_)
    with pytest.raises(TextkinError, match=f"{name} cannot assign new texts"):
        model.predict(["apple"])


@pytest.mark.downloads
def test_the_defaults_on_the_example_tickets():
    table = tickets()
    model = TextClusterer().fit(table["text"])
    assert 4 <= model.n_clusters_ <= 7 and accuracy(table["label"], model.labels_) > 0.75


@pytest.mark.downloads
@pytest.mark.parametrize(
    ("texts", "language", "words"),
    [(GERMAN, "German", {"Kreditkarte", "Päckchen", "Passwort"}), (CHINESE, "Chinese", {"信用卡", "快递", "密码"})],
)
def test_other_languages_get_their_encoder_and_readable_names(texts, language, words):
    model = TextClusterer(3).fit(texts)
    assert any(f"in {language}, so the multilingual encoder" in note for note in model.notes_)
    assert sorted(word for name in model.cluster_names_ for word in words if word in name) == sorted(words)
