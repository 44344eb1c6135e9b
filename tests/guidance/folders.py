"""Working on the folder `out` as its user does."""

import json
from pathlib import Path

import pandas as pd

from textkin.cli import main
from textkin.files.spreadsheet import unescape


def run(command, status=0):
    assert main(command.split()) == status


def read(name="clustered.csv", folder="out"):
    return pd.read_csv(Path(folder, name), dtype=str, keep_default_na=False)


def save(table, name="clustered.csv", **how):
    table.to_csv(Path("out", name), index=False, **how)


def files():
    return {path: path.read_bytes() for path in Path("out").rglob("*") if path.is_file()}


def agreed(more="", predicts=True):
    """Check that the tables, the record and `predict` say the same, and return the rows."""
    rows, levels, record = read(), read("levels.csv"), json.loads(Path("out/run.json").read_text())
    clusters = read("clusters.csv")
    for column, themes in [("cluster", clusters), *((f"level_{n}", own) for n, own in levels.groupby("level"))]:
        counted = rows[rows[column] != ""].value_counts([column, f"{column}_name"]).to_dict()
        listed = {(line.cluster, line.cluster_name): int(line.size) for line in themes.itertuples()}
        assert counted == {theme: size for theme, size in listed.items() if size}
    assert [record["names"][int(n)] for n in clusters["cluster"]] == list(map(unescape, clusters["cluster_name"]))
    assert [str(record["sizes"][int(n)]) for n in clusters["cluster"]] == clusters["size"].tolist()
    if predicts:
        rows[["text"]].assign(filler=1).to_csv("again.csv", index=False)
        run(f"predict out again.csv -o predicted.csv --overwrite -q {more}")
        ours = record["columns"]["added"]
        assert read("predicted.csv", ".")[ours].equals(rows[ours])
    return rows
