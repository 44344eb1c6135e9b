"""Time each method of TextClusterer, each reader and each writer, on a CSV file of text, label and date."""

import json
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd

from textkin import TextClusterer
from textkin.files.reading import read_table
from textkin.files.writing import write_table

PLOTS = ("plot_sizes", "plot_tree", "plot_map")


def methods(table, folder):
    """Yields each step's name, function and arguments. The step is run before the next is asked for."""
    model, texts = TextClusterer(device="cpu"), table["text"]
    yield "fit", model.fit, texts
    yield from ((name, getattr(model, name), texts) for name in ("predict", "assign", "transform", "predict_proba"))
    yield "assign(several=True), of 1,000 rows at most", lambda: model.assign(texts[:1000], several=True)
    yield "rename", model.rename, {0: "first"}
    asked = []
    yield "review", lambda: asked.append(model.review())
    yield "teach", model.teach, answered(asked[0])
    yield "split", model.split, 0
    yield "undo", model.undo
    yield "write_report", lambda: model.write_report(folder / "report.html", by=table[["label", "date"]])
    yield from ((name, getattr(model, name)) for name in ("show", *PLOTS))
    yield from ((name, getattr(model, name), table["date"]) for name in ("breakdown", "plot_breakdown"))
    yield "save", model.save, folder / "model"
    yield "load", TextClusterer.load, folder / "model"
    yield "partial_fit", model.partial_fit, texts


def files(table, folder):
    for suffix in ("csv", "xlsx", "jsonl", "parquet"):
        path = folder / f"rows.{suffix}"
        yield f"Write {suffix}", write_table, path, path, [table], ()
        yield f"Read {suffix}", read_table, path


def answered(sheet):
    """Every fifth row of a review gets the name of the row above it, and the others are confirmed."""
    names = sheet["cluster_name"]
    return sheet.assign(answer=names.mask([place % 5 == 4 for place in range(len(names))], names.shift()))


def timed(function, *arguments):
    started, used = time.perf_counter(), time.process_time()
    function(*arguments)
    return {"seconds": time.perf_counter() - started, "processor_seconds": time.process_time() - used}


if __name__ == "__main__":
    rows = pd.read_csv(sys.argv[1], dtype=str)
    with tempfile.TemporaryDirectory() as scratch:
        found = {name: timed(*step) for part in (methods, files) for name, *step in part(rows, Path(scratch))}
    print(json.dumps({"steps": found}))
