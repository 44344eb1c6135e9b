"""Time each reader and each step after fitting, at two sizes, to show what is slowest and whether it grows too fast."""

import json
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from corpora import parser_with_corpora

from textkin import TextClusterer
from textkin.files.reading import read_table
from textkin.files.spreadsheet import write_csv
from textkin.files.writing import write_table

WRITERS = {
    "csv": lambda table, path: table.to_csv(path, index=False),
    "tsv.gz": lambda table, path: table.to_csv(path, index=False, sep="\t"),
    "xlsx": lambda table, path: table.to_excel(path, index=False),
    "jsonl": lambda table, path: table.to_json(path, orient="records", lines=True),
    "parquet": lambda table, path: table.to_parquet(path),
    "txt": lambda table, path: path.write_text("\n".join(table["text"])),
}


def steps(table, folder):
    for suffix, write in WRITERS.items():
        write(table, path := folder / f"in.{suffix}")
        yield f"Read {suffix}", lambda path=path: read_table(path)
    model = TextClusterer(30, encoder="none", method_settings={"sample": 3000}).fit(table["text"])
    yield "Assign, without embedding", lambda: model.assign(table["text"])
    yield "Rename: keywords, examples and map", lambda: model.rename({0: "first"})
    yield "Write the report", lambda: model.write_report(folder / "report.html")
    rows = table.join(model.assign(table["text"])).astype(str)
    yield "Write clustered.csv", lambda: write_csv(folder / "rows.csv", rows)
    yield "Write a workbook", lambda: write_table(folder / "rows.xlsx", folder / "rows.xlsx", [rows], ())
    yield "Save the model", lambda: model.save(folder / "model")
    yield "Load the model", lambda: TextClusterer.load(folder / "model")


(corpus,) = parser_with_corpora(__doc__).parse_args().corpora
seconds = {}
for size in (7000, 70_000):
    made = pd.DataFrame(
        {"id": np.arange(size).astype(str), "text": corpus.texts[-size:], "class": corpus.classes[-size:]}
    )
    with tempfile.TemporaryDirectory() as scratch:
        for name, step in steps(made, Path(scratch)):
            started = time.perf_counter()
            step()
            seconds.setdefault(name, {})[f"{size:,} rows"] = time.perf_counter() - started
Path("results/reference/speed/steps.json").write_text(json.dumps(seconds, indent=1))
print(pd.DataFrame(seconds).T.round(2))
