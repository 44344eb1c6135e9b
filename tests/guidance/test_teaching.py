"""`review`, `teach`, `split` and `undo` on a folder of results."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests.corpora import themed_texts
from tests.guidance.folders import agreed, files, read, run, save
from tests.project import ROOT
from textkin.files.spreadsheet import unescape

OWN = {"0": "Food", "1": "Cars", "2": "=Music"}


def answer_review(names=OWN, **how):
    sheet = read("review.csv")
    sheet["answer"] = read()["topic"].map(names).fillna("").to_numpy()[sheet["row"].astype(int) - 1]
    save(sheet[::-1], "review.csv", **how)
    return sheet


def notes():
    return " ".join(json.loads(Path("out/run.json").read_text())["notes"])


def numbered_names(name="clusters.csv"):
    return read(name).set_index("cluster")["cluster_name"].to_dict()


@pytest.mark.parametrize("counts", ["2", "5", "5,2,9"])
def test_own_names_throughout_become_the_clusters_for_new_texts_too(counts, table):
    run(f"cluster in.csv -o out --encoder none -k {counts}")
    run("review out -n 30")
    sheet, rows = answer_review(sep=";"), read()
    assert list(sheet) == ["row", "text", "cluster_name", "answer"] and sheet["row"].is_unique and len(sheet) == 30
    assert sheet["text"].tolist() == rows["text"][sheet["row"].astype(int) - 1].tolist()
    assert set(sheet["cluster_name"]) == set(rows["cluster_name"])
    run("teach out")
    assert agreed()["cluster_name"].str.lstrip("'").tolist() == table["topic"].map(OWN).tolist()
    assert list(numbered_names().items()) == [("0", "Food"), ("1", "Cars"), ("2", "'=Music")]
    assert "accuracy on the other rows: 100%" in notes()
    texts, classes = themed_texts([10, 10, 10], seed=1)
    pd.DataFrame({"text": texts}).to_csv("new.csv", index=False)
    run("predict out new.csv -o assigned.csv")
    assert read("assigned.csv", ".")["cluster"].astype(int).tolist() == classes.tolist()
    run("review out -n 30")
    assert not set(read("review.csv")["row"]) & set(sheet["row"])


def test_an_own_name_that_is_an_automatic_one_keeps_the_users_letters(out):
    own = OWN | {"0": numbered_names()["0"].upper()}
    run("review out")
    answer_review(own)
    run("teach out")
    assert list(map(unescape, numbered_names().values())) == list(own.values())


def test_answers_that_confirm_every_row_move_none(nested):
    before = read()
    run("review out")
    save(read("review.csv").assign(answer=lambda sheet: sheet["cluster_name"]), "review.csv")
    run("teach out")
    assert agreed().drop(columns="confidence").equals(before.drop(columns="confidence")) and "No row moved" in notes()


@pytest.mark.parametrize("name", ["Fruit", "junk", "existing"])
def test_corrections_kept_by_rename_draw_similar_texts_and_no_others(name, table):
    rng = np.random.default_rng(0)
    fruit = [" ".join(["apple", "grape", *rng.choice(["kiwi", "mango", "plum", "lime", "fig"], 5)]) for _ in range(12)]
    pd.concat([table, pd.DataFrame({"text": fruit, "topic": "3"})]).to_csv("in.csv", index=False)
    run("cluster in.csv -o out --encoder none -k 3")
    before, old = read(), numbered_names()
    name = old["2"] if name == "existing" else name
    save(before.assign(cluster_name=before["cluster_name"].mask(before.index >= 129, name)))
    run("rename out")
    assert read()[:129].equals(before[:129])
    run("teach out")
    after = agreed()
    assert after[:120].equals(before[:120]) and old.items() <= numbered_names().items()
    assert set(after["cluster_name"][120:]) == {"" if name == "junk" else name} and "of which you answered" in notes()
    run("teach out", 2)


def test_a_sheet_survives_sorting_and_never_overrules_a_later_edit(out):
    run("review out -n 12")
    sheet = answer_review()
    run("review out", 2)
    save(read().sort_values("text"))
    run("rename out")
    run("teach out")
    rows = read()
    assert rows["cluster_name"].str.lstrip("'").equals(rows["topic"].map(OWN))
    rows.loc[edited := rows["text"] == sheet["text"][0], "cluster_name"] = "Other"
    save(rows)
    run("teach out")
    assert agreed()["cluster_name"][edited].tolist() == ["Other"]


def test_the_reports_corrections_rename_merge_and_move_without_changing_a_number(nested):
    rows, old = read(), numbered_names()
    row = int(np.argmax(rows["cluster"] == "2"))
    lines = [("", "", old[n], "Both", "2", n) for n in "01"] + [("", "", "", "All", "1", "0")]
    lines.append((row + 1, f"{rows['text'][row][:20]}…", old["2"], "both", "", ""))
    pd.DataFrame(lines, columns=["row", "text", "cluster_name", "answer", "level", "cluster"]).to_csv("fix.csv")
    save(rows[::-1])
    run("teach out fix.csv")
    assert numbered_names() == {"0": "Both", "2": old["2"]} and "All" in set(agreed()["level_1_name"])
    assert read().set_index("id")["cluster"][rows["id"][row]] == "0"
    assert "(removed)" not in Path("out/report.html").read_text()
    run("split out 1", 2)
    run("split out 0 -k 2")
    assert list(numbered_names()) == ["0", "2", "3"] and numbered_names()["0"] == "Both" and len(agreed()) == 120


@pytest.mark.parametrize("level", [1, 3])
def test_other_levels_are_reviewed_and_taught(level, nested):
    before = read()
    run(f"review out --level {level} -n 36")
    answer_review()
    run("teach out")
    after = agreed()
    assert after[f"level_{level}_name"].str.lstrip("'").equals(after["topic"].map(OWN))
    assert after[["cluster", "cluster_name"]].equals(before[["cluster", "cluster_name"]])


def test_level_cells_move_a_row_or_a_whole_cluster(nested):
    rows = read()
    shared = rows.groupby("level_1")["cluster"].nunique().idxmax()
    whole = rows["cluster"] == rows["cluster"][rows["level_1"] == shared].iloc[0]
    a, b = (~whole).idxmax(), (~whole & (rows["cluster"] != rows["cluster"][(~whole).idxmax()])).idxmax()
    rows.loc[whole, "level_1_name"], rows.loc[a, "level_3"] = "Apart", rows["level_3"][b]
    save(rows)
    run("rename out")
    after = agreed()
    assert (after["level_1_name"] == "Apart").equals(whole) and after["cluster"].drop(a).equals(rows["cluster"].drop(a))
    assert after.loc[a, ["cluster", "level_3"]].equals(rows.loc[b, ["cluster", "level_3"]])


@pytest.mark.parametrize(("counts", "level"), [("2", 1), ("2,6", 1), ("1,2", 2), ("3,2", 1)])
def test_a_split_divides_one_theme_and_leaves_the_others(counts, level, table):
    run(f"cluster in.csv -o out --encoder none -k {counts}")
    before, column = read(), f"level_{level}"
    mixed = before.groupby(column)["topic"].nunique().idxmax()
    run(f"split out {mixed} --level {level} -k 2")
    after, others = agreed(), before[column] != mixed
    assert after[others].equals(before[others]) and set(after[column][~others]) == {mixed, "2"}
    assert after.groupby(f"{column}_name")["topic"].nunique().tolist() == [1, 1, 1]


def test_undo_takes_back_each_change_in_turn_and_keeps_the_users_rows(nested):
    def state():
        return agreed().sort_values("id", ignore_index=True)[list(first)], read("clusters.csv")[["size", "owner"]]

    first = read()
    save(read("clusters.csv").assign(owner=["a", "", "c"]), "clusters.csv")
    states = [state()]
    save(read("clusters.csv").assign(cluster_name=[*"ABB"]), "clusters.csv")
    run("undo out", 2)
    for command in ("rename out", "split out 1 -k 3", "teach out"):
        if command == "teach out":
            run("review out")
            answer_review()
        run(command)
        states.append(state())
    save(read().sort_values("text").assign(note="mine"))
    for earlier in states[-2::-1]:
        run("undo out")
        assert all(one.equals(other) for one, other in zip(state(), earlier, strict=True))
    assert set(read()["note"]) == {"mine"}
    run("undo out", 2)


def test_results_of_format_1_are_taught_split_and_restored(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "tests/pipeline/format_1_results", "out")
    before = read()
    run("review out -n 12")
    save(read("review.csv").assign(answer=lambda sheet: sheet["cluster_name"].str[:5]), "review.csv")
    run("teach out")
    assert agreed()["cluster_name"].equals(before["cluster_name"].str[:5])
    run("split out 0")
    assert agreed()["cluster"].nunique() > 3
    run("undo out")
    run("undo out")
    assert agreed()[list(before)].equals(before)


def test_own_vectors_are_found_again_in_any_order(table):
    classes = table["topic"].astype(int).to_numpy()
    np.save("own.npy", np.eye(3)[classes] + np.random.default_rng(0).normal(0, 0.05, (120, 3)))
    run("cluster in.csv -o out -k 2 --vectors own.npy")
    save(read()[::-1])
    run("review out", 2)
    run("review out --vectors own.npy")
    answer_review()
    run("teach out --vectors own.npy")
    np.save("own.npy", np.load("own.npy")[::-1])
    assert agreed("--vectors own.npy")["cluster"].equals(read()["topic"])


@pytest.mark.parametrize(
    ("command", "sheet", "message"),
    [
        ("teach out", "", "nothing new to learn"),
        ("teach out a.csv", "row,label\n1,A", "no column 'answer'"),
        ("teach out a.csv", "row,answer\n999,A", "Row 999"),
        ("teach out a.csv", "row,answer\nfirst,A", "about no row"),
        ("teach out a.csv", "row,answer\n4,A\n4,B", "row 4, one text"),
        ("teach out a.csv", "row,text,answer\n1,from another file,A", "does not hold"),
        ("teach out a.csv", "cluster_name,answer,level,cluster\nOld,A,1,0", "no longer called"),
        ("review out -n 0", "", "from 1 to"),
        ("review out --level 9", "", "no level 9"),
        ("split out 7", "", "no cluster 7"),
        ("split out 0 -k 1", "", "from 2 to"),
        ("split out 0 -k 51", "", "too few distinct texts"),
        ("undo out", "", "no change"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(command, sheet, message, out, capsys):
    Path("a.csv").write_text(sheet)
    before = files()
    run(command, 2)
    assert message in capsys.readouterr().err and files() == before
