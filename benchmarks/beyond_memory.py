"""Peak memory and processor time of each job of `clusters`, and of `predict`, on tables of several sizes.

python benchmarks/beyond_memory.py TITLES.csv.gz FOLDER 1000000 10000000

No encoder is used, and each text fills `--copies` neighbouring rows, so this measures all but embedding.
"""

import argparse
import filecmp
import resource
import shutil
import sys
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

from textkin.corpus.records import UserCorpus
from textkin.methods.kin import Kin
from textkin.workflow import shards

SHARDS = 2


def write_parts(titles, n_rows, copies, folder):
    """Write half the rows as CSV, and half as Parquet in one row group. A text is a title and another's last word."""
    words = np.array([f" {title.split()[-1]}" for title in titles], object)
    turn, title = np.divmod(np.arange(n_rows // copies + 1), len(titles))
    rows = np.arange(n_rows)
    table = pa.table(
        {"id": rows, "text": pa.array(titles[title] + words[(title + turn + 1) % len(titles)]).take(rows // copies)}
    )
    folder.mkdir(parents=True)
    pyarrow.csv.write_csv(table[: n_rows // 2], folder / "1.csv")
    pyarrow.parquet.write_table(table[n_rows // 2 :], folder / "2.parquet", row_group_size=n_rows, use_dictionary=False)


def run_job(name, folder):
    """Call what the workflow's script calls."""
    corpus, kin = UserCorpus(path=folder / "parts", n_clusters=20), Kin(encoder="none")
    shared = f"{folder}/rows", f"{folder}/learned"
    dealt, assigned, answered = ([f"{folder}/{kind}-{n}" for n in range(SHARDS)] for kind in ("texts", "found", "rows"))
    if name == "learn":
        shards.learn(corpus, kin, "cpu", *shared, dealt)
    elif name == "gather":
        shards.gather(corpus, kin, *shared, assigned, answered, folder / "out")
    else:
        n = int(name.removeprefix("assign-"))
        shards.assign(*shared, dealt[n], assigned[n], answered[n], "cpu")


def main():
    from corpora import read
    from processes import OURS, measure

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("titles", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("rows", type=int, nargs="+")
    parser.add_argument("--copies", type=int, default=100)
    given = parser.parse_args()
    titles = np.array(read(given.titles).texts, object)
    print("| Rows | Job | Peak MiB | Processor seconds |\n|--:|---|--:|--:|")
    for n_rows in given.rows:
        folder = given.folder / str(n_rows)
        write_parts(titles, n_rows, given.copies, folder / "parts")
        names = ["learn", *(f"assign-{n}" for n in range(SHARDS)), "gather"]
        commands = {name: [sys.executable, __file__, "--job", name, folder] for name in names}
        commands["predict"] = [*OURS, "predict", folder / "out", folder / "parts", "-o", folder / "predicted.csv"]
        for name, command in commands.items():
            before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            mib = measure(*command)["mib"]
            seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
            print(f"| {n_rows:,} | {name} | {mib:,.0f} | {seconds:.1f} |", flush=True)
        assert filecmp.cmp(folder / "predicted.csv", folder / "out/clustered.csv", shallow=False)
        sizes = {path.name: path.stat().st_size // 10**6 for path in folder.rglob("*")}
        print(", ".join(f"{name} {size:,} MB" for name, size in sizes.items() if size), file=sys.stderr)
        shutil.rmtree(folder)


if __name__ == "__main__":
    run_job(sys.argv[2], Path(sys.argv[3])) if sys.argv[1:2] == ["--job"] else main()
