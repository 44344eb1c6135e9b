"""The parts of `speed.py` that have no peer: scale, extremes, every operation, interfaces and the workflow's stages."""

import json
import shutil
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
from processes import HERE, OURS, empty_cache, measure
from steps import answered

IN_PYTHON = """
import sys, pandas as pd
from textkin import TextClusterer
model = TextClusterer(device="cpu").fit(pd.read_csv(sys.argv[1])["text"])
model.write_report(sys.argv[2] + ".html", overwrite=True), model.save(sys.argv[2], overwrite=True)
"""


def scale(bench):
    titles = bench.corpus("big_arxiv_titles")
    for rows in (1000, 10_000, 100_000):
        yield f"{rows:,} titles", {"textkin": bench.cluster(titles.texts[:rows], classes=titles.classes[:rows])}


def million(bench):
    """Each text is the first half of one title and the second half of another."""
    words = [title.split() for title in bench.corpus("big_arxiv_titles").texts]
    pairs = np.random.default_rng(0).integers(len(words), size=(1_000_000, 2)).tolist()
    texts = [" ".join(words[a][: len(words[a]) // 2] + words[b][len(words[b]) // 2 :]) for a, b in pairs]
    yield "1,000,000 recombined titles", {"textkin": bench.cluster(texts)}


def extremes(bench):
    titles, posts = bench.corpus("big_arxiv_titles").texts, bench.corpus("20newsgroups").texts
    yield "10,000 long documents", {"textkin": bench.cluster(posts)}
    yield "The same with another K, from the cache", {"textkin": bench.cluster(posts, "-k20", cached=True)}
    huge = " ".join(posts)[:10_000_000]
    yield "One 10 MB text among 1,000 titles", {"textkin": bench.cluster([huge, *titles[:1000]])}
    yield "K = 1,000 on 20,000 titles", {"textkin": bench.cluster(titles[:20_000], "-k1000")}


def papers(bench):
    titles = bench.corpus("big_arxiv_titles").take(np.arange(100_000))
    for method in ("kin", "cgfn", "hapl"):
        found = bench.cluster(titles.texts, f"--method={method}", f"-k{titles.n_classes}", classes=titles.classes)
        yield f"{method} on 100,000 titles", {"textkin": found}


def operations(bench):
    """Every command, and all of `steps.py`, on the last titles. Only the first command finds no vectors cached."""
    titles, source = bench.corpus("big_arxiv_titles"), bench.work / "dated.csv"
    for rows in bench.sizes:
        dates = np.datetime64("2024-01-01") + np.arange(rows) * 730 // rows
        table = pd.DataFrame({"text": titles.texts[-rows:], "label": titles.classes[-rows:], "date": dates})
        table.to_csv(source, index=False)
        empty_cache()
        line = {f"textkin {one[0]}": measure(*OURS, *one) for one in commands(source, bench.work / str(rows))}
        yield f"{rows:,} rows", line | measure(sys.executable, HERE / "steps.py", source)["steps"]


def commands(source, folder):
    """Yields each command's arguments, and between them edits the folder as a user would."""
    out, shared = folder / "out", ("--device=cpu", "--overwrite")
    yield "cluster", source, "-o", out, "--by=date", *shared
    yield "predict", out / "model", source, "-o", folder / "assigned.csv", *shared
    yield "update", out, source, "-o", folder / "updated", *shared
    clusters = pd.read_csv(out / "clusters.csv")
    clusters.loc[0, "cluster_name"] = "first"
    clusters.to_csv(out / "clusters.csv", index=False)
    yield "rename", out
    yield "review", out
    answered(pd.read_csv(out / "review.csv")).to_csv(out / "review.csv", index=False)
    yield "teach", out
    yield "split", out, 0
    yield "undo", out
    yield ("cache",)


def workflow(bench, *arguments):
    folder = bench.work / "workflow"
    shutil.rmtree(folder, ignore_errors=True)
    return measure(*OURS, "workflow", "--", "--directory", folder, *arguments)


def interfaces(bench):
    """The last titles, on which nothing was tuned."""
    titles = bench.corpus("big_arxiv_titles").texts
    for rows in (1500, 25_000):
        source, line = bench.file(titles[-rows:]), {"textkin": bench.cluster(titles[-rows:])}
        empty_cache()
        line["Python"] = measure(sys.executable, "-c", IN_PYTHON, source, bench.work / "saved")
        line["workflow"] = workflow(bench, "clusters", "--config", "preset=cpu", f"corpora={{t: {{path: {source}}}}}")
        yield f"{rows:,} titles", line


def stages(bench):
    """One job at a time, summed by rule, with start-up. Each job has the threads that it asks for."""
    titles, source = bench.corpus("big_arxiv_titles"), bench.work / "labelled.csv"
    for rows in (300, 3000):
        pd.DataFrame({"text": titles.texts[-rows:], "label": titles.classes[-rows:] % 5}).to_csv(source, index=False)
        corpus = f"corpora={{t: {{path: {source}, label_column: label, paper: short_texts}}}}"
        settings = "preset=cpu", "seeds=1", "variants=false", "methods=[kin,cgfn,hapl]", corpus
        whole = workflow(bench, "--resources", "mem_mb=1000", "--config", *settings)
        files = (path for path in (bench.work / "workflow/.snakemake/metadata").rglob("*") if path.is_file())
        jobs, seconds = {job["job_hash"]: job for job in map(json.loads, map(Path.read_bytes, files))}, Counter()
        for job in jobs.values():
            seconds[job["rule"]] += job["endtime"] - job["starttime"]
        yield (
            f"{rows:,} titles",
            {"textkin": whole} | {rule: {"seconds": value} for rule, value in seconds.most_common()},
        )


def starting(bench):
    yield "textkin --help", {"textkin": measure(*OURS, "--help")}
    yield "A dry run of preset=paper", {"textkin": workflow(bench, "-nq", "--config", "preset=paper")}
