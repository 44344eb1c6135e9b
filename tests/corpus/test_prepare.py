import zipfile
from urllib.parse import urlsplit

import numpy as np
import pytest
import scipy.io
import scipy.sparse as sp

from tests.project import MIRROR, ROOT, needs_mirror, plan
from textkin.corpus import formats
from textkin.corpus.download import verify
from textkin.corpus.prepare import prepare
from textkin.corpus.records import UserCorpus
from textkin.corpus.store import Corpus
from textkin.errors import TextkinError

PLAN = plan()


def user_file(tmp_path, content, **settings):
    (tmp_path / "texts.csv").write_text(content, encoding="utf-8")
    return prepare(UserCorpus(path=tmp_path / "texts.csv", **settings), [])


def test_labelled_lines_split_on_the_first_tab_and_files_need_no_final_newline(tmp_path):
    (tmp_path / "a").write_bytes(b'1\t"open quote\t\r\n2\tleft\tright\x0cpage')
    (tmp_path / "b").write_bytes(b"3\tlast")
    texts, labels = formats.labelled_lines([tmp_path / "a", tmp_path / "b"])
    assert (texts, labels) == (['"open quote', "left\tright\x0cpage", "last"], ["1", "2", "3"])


def test_an_archive_gives_its_numbered_files_at_any_depth(tmp_path):
    with zipfile.ZipFile(tmp_path / "set.zip", "w") as archive:
        for name, content in {"x/y/sport/002.txt": b"\xa35m", "x/README.txt": b"no", "x/arts/001.txt": b"film"}.items():
            archive.writestr(name, content)
    assert formats.folders_zip(tmp_path / "set.zip") == (["film", "£5m"], ["arts", "sport"])


@pytest.mark.parametrize("form", ["mat", "sparse mat", "npz", "lower case npz"])
def test_feature_matrices(form, tmp_path):
    x, y, path = np.arange(6.0).reshape(3, 2), np.array([[4], [7], [4]]), tmp_path / f"set.{form[-3:]}"
    if form.endswith("mat"):
        scipy.io.savemat(path, {"X": sp.csc_array(x) if "sparse" in form else x, "Y": y})
    else:
        np.savez(path, **({"x": x, "y": y} if "lower" in form else {"X": x, "Y": y}))
    prepared = prepare(UserCorpus(path=path), [])
    prepared.corpus.save(tmp_path / "corpus.npz")
    corpus = Corpus.load(tmp_path / "corpus.npz")
    assert (corpus.matrix.toarray().tolist(), corpus.n_clusters, prepared.labels) == (x.tolist(), 2, ["4", "7", "4"])


def test_a_matrix_saved_by_scipy_has_no_labels(tmp_path):
    sp.save_npz(tmp_path / "set.npz", sp.eye_array(3, format="csr"))
    assert prepare(UserCorpus(path=tmp_path / "set.npz", n_clusters=2), []).labels == ["", "", ""]


@pytest.mark.parametrize(
    ("arrays", "message"),
    [({"data": [[1]]}, "as X"), ({"X": [[np.nan]]}, "finite"), ({"X": [[1], [2]], "Y": [1]}, "2 rows in X but 1")],
)
def test_bad_matrices(arrays, message, tmp_path):
    np.savez(tmp_path / "set.npz", **arrays)
    with pytest.raises(TextkinError, match=message):
        formats.matrix(tmp_path / "set.npz")


def test_a_users_blank_texts_are_left_out_and_blank_labels_are_no_class(tmp_path):
    prepared = user_file(tmp_path, "Topic;Comment\na;first one\nb; \n;second one\nc;third one\n", label_column="topic")
    assert prepared.corpus == Corpus(2, ["first one", "second one", "third one"])
    assert prepared.labels == ["a", "", "c"]


def test_more_clusters_than_distinct_texts(tmp_path):
    with pytest.raises(TextkinError, match=r"Asked for 3 clusters.* 2 distinct"):
        user_file(tmp_path, "text\nsame\nsame\nother\n", n_clusters=3)


def test_a_record_with_wrong_counts():
    record = PLAN.records["demo_tickets"]
    with pytest.raises(TextkinError, match="360 rows in 6 classes, but its record expects 361"):
        prepare(record.model_copy(update={"rows": 361}), [ROOT / "config" / record.bundled])


@needs_mirror
@pytest.mark.parametrize("name", PLAN.datasets)
def test_each_benchmark_set_is_what_its_record_says(name):
    record = PLAN.records[name]
    paths = [MIRROR / urlsplit(file.url).path[1:] for file in record.files]
    for file, path in zip(record.files, paths, strict=True):
        verify(path.read_bytes(), file.checksum, file.name)
    texts = prepare(record, paths or [MIRROR / f"derived/{name}.csv.gz"]).corpus.texts
    assert len(texts) == record.rows and all(texts)


def test_a_corpus_names_its_encoding_and_several_text_columns(tmp_path):
    (tmp_path / "a.csv").write_bytes("head,rest\ncœur,one\nsœur,two\n".encode("iso8859-15"))
    corpus = UserCorpus(path=tmp_path / "a.csv", text_column=["head", "rest"], encoding="latin9", n_clusters=2)
    assert prepare(corpus, []).corpus.texts == ["cœur\n\none", "sœur\n\ntwo"]
