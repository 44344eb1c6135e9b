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
from speed_alone import extremes, interfaces, million, papers, scale, stages, starting
from speed_beside import automatic, embedding, field, given, large, neighbours, predict, update

from textkin.hardware import processor
from textkin.workflow.commit import current_commit

PARTS = (automatic, field, large, given, embedding, predict, update, neighbours)
PARTS += (scale, extremes, interfaces, stages, starting, million, papers)


def merged(runs):
    """The median of each measurement, and every run's seconds."""
    return {key: median(run[key] for run in runs) for key in runs[0]} | {"runs": [run["seconds"] for run in runs]}


def run_part(part, bench, repeats):
    runs = {}
    for _ in range(repeats):
        for case, line in part(bench):
            print(part.__name__, case, line, flush=True)
            for tool, found in line.items():
                runs.setdefault(case, {}).setdefault(tool, []).append(found)
    cases = {case: {tool: merged(found) for tool, found in line.items()} for case, line in runs.items()}
    return {"processor": processor(), "commit": current_commit(), "cases": cases}


if __name__ == "__main__":
    parts = {part.__name__: part for part in PARTS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--repeats", type=int, default=1)
    options, folder = parser.parse_args(), HERE.parent / "results/reference/speed"
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options.data, Path(scratch))
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Or every process would compile its libraries again.
        os.environ["TEXTKIN_CACHE"] = str(bench.work / "cache")
        bench.cluster(["The encoder is converted", "before the clock starts"])
        for name in options.parts:
            (folder / f"{name}.json").write_text(json.dumps(run_part(parts[name], bench, options.repeats), indent=1))
    measure(sys.executable, HERE / "speed_tables.py")
