import csv
import errno
import gzip
import io
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from textkin.cli import main
from textkin.files.spreadsheet import escape, unescape
from textkin.outputs import folder as outputs

KEPT = ["007", "NA", "-5", "12345678901234567890", "1e3", " padded ", "two\nlines", "'quoted", "", "-1.234,5", "é"]
FORMULAS = ["=1+1", "+SUM(A1)", "-2+3", "-E5", "@cmd", "\t=1", " =HYPERLINK(A1)"]


def rows(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def snapshot(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def cluster(*more, file="in.csv", output="out"):
    return main(["cluster", file, "-o", output, "--encoder", "none", *more])


@pytest.fixture
def table(themes, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    made = pd.DataFrame({"id": np.resize(KEPT + FORMULAS, 120), "Comment": themes[0], "topic": themes[1].astype(str)})
    made.loc[5, "Comment"], made.loc[6, "Comment"] = "", f"={made['Comment'][6]}"
    made.to_csv("in.csv", index=False)
    return made


def test_one_command_gives_everything_and_the_table_comes_back_as_it_was(table, capsys):
    assert cluster("--label-column", "TOPIC") == 0
    assert sorted(path.name for path in Path("out").iterdir()) == sorted(outputs.FILES)
    written = rows("out/clustered.csv")
    assert list(written[0])[:7] == ["id", "Comment", "topic", "cluster", "cluster_name", "confidence", "level_1"]
    assert [row["id"] for row in written] == [f"'{cell}" if cell in FORMULAS else cell for cell in table["id"]]
    assert [number for number, row in enumerate(written) if not row["cluster"]] == [5]
    record, said = json.loads(Path("out/run.json").read_text()), capsys.readouterr()
    assert (record["blank"], record["scores"]["acc"], record["options"]["seed"]) == (1, 100, 0) and record["versions"]
    assert [(line["cluster_name"], int(line["size"])) for line in rows("out/clusters.csv")] == list(
        zip(record["names"], record["sizes"], strict=True)
    )
    assert "119 of 120 rows are in 3 clusters" in said.out and "column 'Comment'" in said.out and "Forming" in said.err


def test_labels_change_no_cluster(table):
    cluster()
    table.assign(topic=table["topic"].to_numpy()[::-1]).to_csv("other.csv", index=False)
    cluster("--label-column", "topic", file="other.csv", output="other")
    assert snapshot("out/model")[Path("out/model/model.json")] == Path("other/model/model.json").read_bytes()


SAVED = {
    "a.csv": lambda table, path: path.write_text("Export\n\n" + table.to_csv(index=False, sep=";"), "utf-16"),
    "b.csv": lambda table, path: table.to_csv(path, index=False, encoding="cp1252", lineterminator="\r\n"),
    "c.tsv.gz": lambda table, path: path.write_bytes(gzip.compress(table.to_csv(index=False, sep="\t").encode())),
    "d.xlsx": lambda table, path: table.drop(columns="id").replace("^=", "", regex=True).to_excel(path, index=False),
    "e.jsonl": lambda table, path: table.to_json(path, orient="records", lines=True),
    "f.parquet": lambda table, path: table.to_parquet(path),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_same_clusters(name, table):
    SAVED[name](table, Path(name))
    assert cluster("-q") == cluster("-q", file=name, output="other") == 0
    assert [row["confidence"] for row in rows("out/clustered.csv")] == [
        row["confidence"] for row in rows("other/clustered.csv")
    ]


def test_standard_input(table, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("\n".join(table["Comment"]).encode())))
    assert cluster("-k", "3", file="-") == 0 and len(rows("out/clustered.csv")) == 119


def test_predict_repeats_the_fit_and_leaves_earlier_columns_alone(table):
    cluster()
    assert main(["predict", "out/model", "in.csv", "-o", "again.csv"]) == 0
    assert Path("again.csv").read_bytes() == Path("out/clustered.csv").read_bytes()
    assert main(["predict", "out", "again.csv", "-o", "twice.csv"]) == 0
    assert all(row["new_cluster"] == row["cluster"] for row in rows("twice.csv"))


def test_edited_names_reach_the_model_the_rows_and_the_report(table):
    cluster("--by", "topic")
    before, names = rows("out/clustered.csv"), pd.read_csv("out/clusters.csv")
    names.assign(cluster_name=["=Rest", "Größe", "größe"], owner=["", "sales", "help"])[::-1].to_csv(
        "out/clusters.csv", sep=";", index=False, encoding="cp1252"
    )
    assert main(["rename", "out"]) == main(["predict", "out/model", "in.csv", "-o", "again.csv"]) == 0
    after = rows("out/clustered.csv")
    assert after == rows("again.csv") and "Größe" in Path("out/report.html").read_text()
    expected = {"": "", "0": "'=Rest", "1": "Größe", "2": "Größe"}
    assert [row["cluster_name"] for row in after] == [expected[row["cluster"]] for row in before]
    assert [line["owner"] for line in rows("out/clusters.csv")] == ["help; sales", ""]
    assert main(["rename", "out"]) == 0 and rows("out/clustered.csv") == after


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("cluster in.csv -o out", "exists"),
        ("cluster out/clustered.csv -o out --overwrite", "would replace the input"),
        ("cluster in.csv -o in.csv --overwrite", "is a file"),
        ("cluster nowhere.csv -o new", "Cannot read nowhere.csv"),
        ("cluster in.csv -o new --text-column coment", "did you mean 'Comment'"),
        ("cluster in.csv -o new -k 500", "only 119 distinct"),
        ("cluster in.csv -o new -k many", "'auto' or a whole number"),
        ("cluster in.csv -o new --set windows", "KEY=VALUE"),
        ("cluster in.csv -o new --vectors in.csv", "numpy.save"),
        ("cluster in.csv -o new --text-column topic --label-column topic", "both"),
        ("predict out/model in.csv -o in.csv --overwrite", "would replace the input"),
        ("predict out/model in.csv -o out/clustered.csv", "exists"),
        ("predict . in.csv -o new.csv", "no saved model"),
        ("rename out in.csv", "no column 'cluster'"),
    ],
)
def test_a_mistake_gets_one_line_and_changes_nothing(arguments, message, table, capsys):
    cluster("-q")
    before = snapshot(".")
    assert main([*arguments.split(), "-q"]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line and snapshot(".") == before and not Path("new").exists()


@pytest.mark.parametrize(
    ("fault", "status"), [(OSError(errno.ENOSPC, "No space left on device"), 1), (KeyboardInterrupt(), 130)]
)
def test_a_full_disk_or_an_interruption_keeps_the_old_results(fault, status, table, monkeypatch, capsys):
    def fail(*_):
        raise fault

    cluster("-q")
    before = snapshot(".")
    monkeypatch.setattr(outputs, "write_model", fail)
    assert cluster("-k2", "--overwrite", "-q") == cluster("-q", output="new") == status
    assert snapshot(".") == before and capsys.readouterr().err.startswith("Error: ")


def test_a_second_run_is_kept_out_and_a_kill_while_saving_leaves_no_half(table):
    program = (
        "import sys, time; from textkin.outputs import folder; from textkin.cli import main;"
        "folder.write_model = lambda *_: time.sleep(60); main(sys.argv[1:])"
    )
    first = subprocess.Popen([sys.executable, "-c", program, "cluster", "in.csv", "-o", "out", "--encoder=none", "-q"])
    while not list(Path().glob(".out*/new/report.html")):
        assert first.poll() is None
        time.sleep(0.02)
    assert cluster() == 2
    first.send_signal(signal.SIGKILL)
    first.wait()
    assert not Path("out").exists()
    assert cluster() == 0 and sorted(path.name for path in Path().iterdir()) == ["in.csv", "out"]


def test_the_default_path_needs_no_heavy_library_and_no_network(table, tiny_bert):
    program = (
        "import socket, sys; from textkin.cli import main; socket.socket.connect = None; status = main(sys.argv[1:]);"
        "sys.exit(status or ' '.join({'torch', 'sklearn', 'snakemake', 'transformers'} & set(sys.modules)) or 0)"
    )
    for arguments in (
        ["cluster", "in.csv", "-o", "out", "--encoder", tiny_bert],
        ["predict", "out", "in.csv", "-o", "new.csv"],
    ):
        done = subprocess.run(
            [sys.executable, "-c", program, *arguments, "--device=cpu"], capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr


def test_a_missing_model_without_a_network(table):
    command = [sys.executable, "-m", "textkin", "cluster", "in.csv", "-o", "out", "-q"]
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": "empty"}
    done = subprocess.run(command, env=offline, capture_output=True, text=True)
    assert (
        done.returncode == 2
        and "all-MiniLM-L6-v2 could not be loaded" in done.stderr
        and "Traceback" not in done.stderr
    )


def test_a_missing_extra_is_named_with_its_command(table, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.setitem(sys.modules, "textkin.methods.cgfn.training", None)
    assert cluster("--method=cgfn", "-k3", "-q") == main(["workflow"]) == 2
    assert capsys.readouterr().err.count("pip install '.[research]'") == 2


@pytest.mark.parametrize("cell", KEPT + FORMULAS)
def test_only_formulas_are_escaped(cell):
    assert (escape(cell) != cell) == (cell in FORMULAS) and unescape(escape(cell)) == cell


def test_results_of_format_1_are_renamed_with_their_own_evidence(tmp_path):
    folder = shutil.copytree(Path(__file__).parent / "format_1_results", tmp_path / "out")
    before, labels = json.loads((folder / "run.json").read_text()), rows(folder / "clustered.csv")
    assert main(["rename", str(folder)]) == 0
    after = json.loads((folder / "run.json").read_text())
    assert after["evidence"]["scores"] == pytest.approx(before["evidence"].pop("scores"))
    assert before["evidence"].items() <= after["evidence"].items()
    assert all(old.items() <= new.items() for old, new in zip(labels, rows(folder / "clustered.csv"), strict=True))


def test_clusters_that_were_left_unassigned_can_be_renamed(table):
    assert cluster("--min-confidence", "1") == 0
    Path("out/clusters.csv").write_text(
        pd.read_csv("out/clusters.csv").assign(cluster_name=[*"ABC"]).to_csv(index=False)
    )
    assert main(["rename", "out"]) == 0
    assert [(line["cluster_name"], line["size"]) for line in rows("out/clusters.csv")] == [(n, "0") for n in "ABC"]
    assert not any(row["cluster"] for row in rows("out/clustered.csv"))
