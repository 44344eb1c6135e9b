"""`rename` keeps every edit of clustered.csv."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests.guidance.folders import agreed, files, read, run, save
from tests.project import ROOT


def first(rows, cluster, count=1):
    return rows.index[rows["cluster"] == str(cluster)][:count]


def names():
    return read("clusters.csv")["cluster_name"].tolist()


SAVED = [{}, {"sep": ";", "encoding": "cp1252"}, {"sep": "\t", "encoding": "utf-16"}]


@pytest.mark.parametrize("how", SAVED)
def test_edited_cells_are_kept_however_the_rows_were_sorted_filtered_and_saved(how, out):
    rows, old = read(), names()
    a, b, c, d, e, f = first(rows, 0, 6)
    rows.loc[a, "cluster"], rows.loc[b, "cluster_name"], rows.loc[c, "cluster_name"] = "1", old[2].upper(), "Größe"
    rows.loc[d, "cluster_name"], rows.loc[e, "cluster_name"], rows.loc[f, "cluster"] = "junk", "", "größe"
    expected = read()["cluster_name"]
    expected[[a, b, c, d, e, f]] = [old[1], old[2], "Größe", "", "", "Größe"]
    kept = rows.drop(first(rows, 1, 9)).sort_values(["cluster_name", "text"]).assign(note="mine")
    save(kept.assign(confidence=kept["confidence"].str.rstrip("0").str.replace(".", ",")), **how)
    run("rename out")
    after = agreed()
    assert after["id"].tolist() == kept["id"].tolist() and set(after["note"]) == {"mine"}
    assert after["cluster_name"].str.lower().tolist() == expected[kept.index].str.lower().tolist()
    assert names()[:3] == old and rows["text"][c].encode() not in b"".join(
        map(Path.read_bytes, Path("out/model").iterdir())
    )
    run("rename out")
    assert read().equals(after)


def test_a_cluster_renamed_in_all_its_rows_is_renamed_for_new_texts_too(out):
    rows, old = read(), names()
    rows.loc[rows["cluster"] == "1", "cluster_name"] = "Mine"
    rows.loc[moved := first(rows, 1), "cluster"] = "2"
    rows.loc[joined := first(rows, 0), "cluster_name"] = "mine"
    save(rows)
    run("rename out")
    after = agreed()
    assert names() == [old[0], "Mine", old[2]]
    assert after["cluster"][[*moved, *joined]].tolist() == ["2", "1"]


@pytest.mark.parametrize("column", ["cluster", "cluster_name"])
def test_a_cluster_given_to_another_throughout_is_merged(column, out):
    rows = read()
    rows.loc[rows["cluster"] == "2", column] = rows[column][first(rows, 1)[0]]
    save(rows)
    run("rename out")
    assert agreed()["cluster"].value_counts().to_dict() == {"0": 70, "1": 50} and len(names()) == 2


def test_the_last_row_left_of_a_cluster_does_not_rename_it(out):
    rows, old = read(), names()
    save(rows.loc[first(rows, 0)].assign(cluster_name=old[1]))
    run("rename out")
    assert agreed()["cluster"].tolist() == ["1"] and names() == old


def test_corrected_texts_stay_and_added_rows_are_assigned_or_kept(out):
    rows, old = read(), names()
    (a, b), (other,) = first(rows, 0, 2), first(rows, 1)
    rows.loc[a, "text"] += " today"
    rows.loc[b, "text"] = f"{rows['text'][other]} year"
    added = pd.DataFrame({"text": [f"{rows['text'][other]} {end}" for end in ("new", "good", "")]})
    save(pd.concat([rows, added.assign(cluster_name=["", old[2], ""])]))
    run("rename out")
    assert agreed()["cluster"].tolist() == [*rows["cluster"], "1", "2", "1"]


def test_copies_follow_an_edit_and_a_name_from_the_other_table_counts(out):
    rows, clusters = read(), read("clusters.csv")
    (a,) = first(rows, 0)
    save(pd.concat([rows, rows.loc[[a]].assign(cluster_name=clusters["cluster_name"][1])]))
    save(clusters.assign(cluster_name=[*"ABC"]), "clusters.csv")
    run("rename out")
    assert agreed()["cluster_name"].iloc[[a, -1]].tolist() == ["B", "B"]


def number_against_name(rows):
    rows.loc[row := first(rows, 0), ["cluster", "cluster_name"]] = "1", names()[2]
    return rows, f"row {row[0] + 1},"


def copies_apart(rows):
    copy = rows.loc[first(rows, 0)]
    return pd.concat([rows, copy.assign(cluster="1"), copy.assign(cluster="2")]), "rows 121, 122,"


def two_names(rows):
    save(read("clusters.csv").assign(cluster_name=[*"ABC"]), "clusters.csv")
    return rows.assign(cluster_name=rows["cluster_name"].where(rows["cluster"] != "0", "D")), "'A' in one place"


@pytest.mark.parametrize("edit", [number_against_name, copies_apart, two_names])
def test_contradictions_are_refused_with_their_rows(edit, out, capsys):
    rows, message = edit(read())
    save(rows)
    before = files()
    run("rename out", 2)
    assert message in capsys.readouterr().err and files() == before


def test_one_text_with_two_vectors_keeps_two_clusters(table):
    classes = table["topic"].astype(int).to_numpy()
    np.save("own.npy", np.eye(3)[classes] + np.random.default_rng(0).normal(0, 0.05, (120, 3)))
    table.assign(text="the same").to_csv("in.csv", index=False)
    run("cluster in.csv -o out -k 3 --vectors own.npy")
    rows = read()
    rows.loc[first(rows, 0), "cluster"] = "2"
    save(rows[::-1])
    run("rename out")
    np.save("own.npy", np.load("own.npy")[::-1])
    assert agreed("--vectors own.npy")["cluster"].tolist() == rows["cluster"].tolist()[::-1]


@pytest.mark.parametrize("column", ["cluster", "cluster_name"])
@pytest.mark.parametrize("method", ["kin", "tfidf"])
def test_edits_are_kept_in_a_folder_without_a_ledger(method, column, table):
    if method == "kin":
        shutil.copytree(ROOT / "tests/pipeline/format_1_results", "out")
    else:
        run("cluster in.csv -o out -k 3 --method tfidf")
        shutil.rmtree("out/.textkin")
    rows, expected = read(), read()["cluster"]
    rows.loc[row := first(rows, 0), column], expected[row] = rows[column][first(rows, 1)[0]], "1"
    save(rows[::-1])
    run("rename out")
    assert agreed(predicts=method == "kin")["cluster"].tolist() == expected.tolist()[::-1]


def test_a_row_that_was_too_doubtful_can_be_given_a_cluster(table):
    run("cluster in.csv -o out --encoder none -k 3 --min-confidence 1")
    rows = read()
    rows.loc[row := rows["confidence"].idxmin(), "cluster"] = "1"
    save(rows)
    run("rename out")
    assert read()["cluster"][row] == "1"
