"""Time textkin beside its peers, and at scale. Each part writes a file to results/reference/speed.

DATA is a folder with agnews, stackoverflow, tweet, bbc, banking77, 20newsgroups, big_arxiv_titles and the sets of
`speed_beside.FIELD`, each as NAME.csv or NAME.csv.gz with the columns text and label. Sets that the workflow has
prepared are also found in results/data.
"""

import argparse
import json
import os
import sys
import tempfile
from pathlib import Path
from statistics import median

from processes import HERE, Bench, measure
from speed_alone import extremes, interfaces, million, operations, papers, scale, stages, starting
from speed_beside import automatic, embedding, field, given, large, neighbours, predict, update

from textkin.hardware import processor
from textkin.workflow.commit import current_commit

PARTS = (automatic, field, large, given, embedding, predict, update, neighbours)
PARTS += (scale, extremes, operations, interfaces, stages, starting, million, papers)


def merged(runs):
    """The median of each measurement, and every run's seconds."""
    return {key: median(run[key] for run in runs) for key in runs[0]} | {"runs": [run["seconds"] for run in runs]}


def run_part(part, bench, repeats, path, kept):
    """Write the part's file anew after each case, so that an interruption loses only one. `kept` cases stay in it."""
    runs = {}
    for _ in range(repeats):
        for case, line in part(bench):
            print(part.__name__, case, line, flush=True)
            for tool, found in line.items():
                runs.setdefault(case, {}).setdefault(tool, []).append(found)
            cases = {name: {tool: merged(found) for tool, found in one.items()} for name, one in runs.items()}
            record = {"processor": processor(), "commit": current_commit(), "cases": kept | cases}
            path.write_text(json.dumps(record, indent=1))


def finished_operations(path):
    return json.loads(path.read_text())["cases"] if path.exists() else {}


if __name__ == "__main__":
    parts = {part.__name__: part for part in PARTS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--repeats", type=int, default=1)
    parser.add_argument("--sizes", nargs="+", type=int, default=[300, 10_000, 100_000], help="of `operations`")
    parser.add_argument("--resume", action="store_true", help="keep the sizes of `operations` that are finished")
    options, folder = parser.parse_args(), HERE.parent / "results/reference/speed"
    folder.mkdir(parents=True, exist_ok=True)
    finished = finished_operations(folder / "operations.json") if options.resume else {}
    sizes = tuple(rows for rows in options.sizes if f"{rows:,} rows" not in finished)
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options.data, Path(scratch), sizes)
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Or every process would compile its libraries again.
        os.environ["TEXTKIN_CACHE"] = str(bench.work / "cache")
        bench.cluster(["The encoder is converted", "before the clock starts"])
        for name in options.parts:
            kept = finished if name == "operations" else {}
            run_part(parts[name], bench, options.repeats, folder / f"{name}.json", kept)
    measure(sys.executable, HERE / "speed_tables.py")
