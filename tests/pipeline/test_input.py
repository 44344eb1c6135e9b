"""What the commands make of encodings, several text columns and repeated options."""

import json
from pathlib import Path

import pandas as pd
import pytest

from tests.pipeline.test_cli import cluster, rows
from tests.samples import CHINESE, GERMAN
from textkin.cli import main


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def mails(themes):
    made = pd.DataFrame({"subject": themes[0], "body": "Please have a look at this as soon as you can"})
    made.to_csv("in.csv", index=False)
    return made


def record():
    return json.loads(Path("out/run.json").read_text(encoding="utf-8"))


def save_again(path, encoding, old="", new=""):
    text = Path(path).read_text(encoding="utf-8-sig")
    Path(path).write_text(text.replace(old, new), encoding=encoding, errors="replace")


@pytest.mark.parametrize("options", [[], ["--text-column", "Subject", "--text-column", "body"]])
def test_subject_and_body_are_joined_in_every_command(mails, options, capsys):
    assert cluster("-k", "3", *options) == 0
    assert "joins the columns 'subject' and 'body'" in capsys.readouterr().out
    written = rows("out/clustered.csv")
    assert record()["sizes"] == [40, 40, 40] and [row["subject"] for row in written] == mails["subject"].tolist()
    mails[["body", "subject"]].assign(text="Something else").to_csv("new.csv", index=False)
    assert main(["predict", "out", "new.csv", "-o", "p.csv"]) == main(["rename", "out"]) == 0
    assert [row["confidence"] for row in rows("p.csv")] == [row["confidence"] for row in written]
    assert rows("out/clustered.csv") == written


def test_predict_joins_only_what_the_model_was_fitted_on(mails, capsys):
    mails.rename(columns={"body": "text", "subject": "title"}).to_csv("new.csv", index=False)
    assert cluster("--text-column", "subject") == main(["predict", "out", "new.csv", "-o", "p.csv"]) == 0
    assert "those of the column 'text'" in capsys.readouterr().out
    mails[["subject"]].to_csv("new.csv", index=False)
    assert cluster("--overwrite") == main(["predict", "out", "new.csv", "-o", "q.csv"]) == 0
    assert "fitted on 'subject' and 'body' joined" in capsys.readouterr().err


@pytest.mark.parametrize("options", [["-k", "3", "--clusters", "4"], ["--seed", "0", "--seed=1"], ["-o", "other"]])
def test_a_repeated_option_is_refused(options, capsys):
    with pytest.raises(SystemExit, match="2"):
        cluster(*options)
    assert "given twice" in capsys.readouterr().err


def test_a_repeated_setting_is_refused(mails, capsys):
    assert cluster("--set", "sample=100", "--set", "sample=200") == 2
    assert "'sample' was given twice" in capsys.readouterr().err


def test_every_command_takes_an_encoding():
    texts = [f"{text} œ" for text in GERMAN]
    pd.DataFrame({"text": texts}).to_csv("in.csv", index=False, encoding="iso8859-15")
    assert cluster("-k", "3", "--encoding", "latin9") == 0
    assert main(["predict", "out", "in.csv", "-o", "p.csv", "--encoding", "latin9"]) == 0
    save_again("out/clusters.csv", "iso8859-15", record()["names"][0], "Œuvre ¡€!")
    assert main(["rename", "out", "--encoding", "latin9"]) == 0
    assert "Œuvre ¡€!" in record()["names"]
    assert [row["text"] for row in rows("out/clustered.csv")] == [row["text"] for row in rows("p.csv")] == texts


@pytest.mark.parametrize(
    ("texts", "encoding", "name"),
    [(GERMAN, "cp1252", "Größe"), (GERMAN, "mac-roman", "Größe"), (CHINESE, "gb18030", "退款问题")],
)
def test_tables_saved_again_in_a_legacy_encoding(texts, encoding, name, capsys):
    pd.DataFrame({"text": texts}).to_csv("in.csv", index=False)
    assert cluster("-k", "3") == 0
    names = record()["names"]
    save_again("out/clusters.csv", encoding, names[0], name)
    save_again("out/clustered.csv", encoding)
    assert main(["rename", "out"]) == 0
    assert "--encoding" in capsys.readouterr().out
    assert record()["names"] == [name, *names[1:]]
    assert [row["text"] for row in rows("out/clustered.csv")] == texts


def test_letters_that_an_encoding_lacks_cost_no_name_and_no_cluster():
    pd.DataFrame({"text": [f"{text} {number}" for number, text in enumerate(CHINESE)]}).to_csv("in.csv", index=False)
    assert cluster("-k", "3") == 0
    names, before = record()["names"], [row["cluster"] for row in rows("out/clustered.csv")]
    save_again("out/clusters.csv", "cp1252", names[0], "Cards")
    save_again("out/clustered.csv", "cp1252")
    assert main(["rename", "out"]) == 0
    assert record()["names"] == ["Cards", *names[1:]]
    assert [row["cluster"] for row in rows("out/clustered.csv")] == before


def test_a_blank_row_and_an_overlong_cell_outlast_renaming(capsys):
    texts = [*GERMAN[:6], "", *GERMAN[6:], "Passwort " * 4000]
    pd.DataFrame({"text": texts}).to_csv("in.csv", index=False)
    assert cluster("-k", "3") == main(["predict", "out", "in.csv", "-o", "p.csv"]) == main(["rename", "out"]) == 0
    assert capsys.readouterr().err.count("over Excel's limit") == 2
    assert sum("Excel" in warning for warning in record()["warnings"]) == 1
    assert [row["text"] for row in rows("out/clustered.csv")] == texts
