"""Turn the measurements of `kin_quality.py` and `kin_bertopic.py` into Markdown tables."""

import json
import sys
from itertools import product
from pathlib import Path

import numpy as np

from textkin.clustering.candidates import MERIT_WEIGHTS
from textkin.clustering.evidence import Evidence

GROUPS = {
    "Eight short-text sets": [
        *("agnews", "searchsnippets", "stackoverflow", "biomedical"),
        *("googlenews_ts", "googlenews_t", "googlenews_s", "tweet"),
    ],
    "Four further sets": ["banking77", "massive_scenario", "20newsgroups", "reuters_r8_top4"],
    "Four sets of documents": ["bbc", "bbcsport", "arxiv_abstracts3", "gnad10k_de"],
}
MERIT_GRID = list(product([1], [0, 0.1, 0.2, 0.3, 0.4], [0, 0.35, 0.7, 1.05, 1.4]))
COUNT_GRID = list(product([0, 1, 2, 3, 4], [0.2, 0.23, 0.26, 0.29, 0.32], [0, 0.015, 0.03, 0.045]))


def read(path):
    return {line["name"]: line for line in map(json.loads, path.read_text().splitlines())}


def family(name):
    """Sets that share texts are left out together."""
    return name.partition("/")[0].partition("_")[0].removesuffix("sport")


def chosen(line, weights=MERIT_WEIGHTS, metric="acc", shape=None):
    runs = ([one for one in run if shape in (None, one["shape"])] for run in line["kin"])
    return [max(run, key=lambda one: np.dot(weights, one["merits"]))[metric] for run in runs]


def counted(line, constants=()):
    return Evidence(*(line["evidence"][key] for key in ("candidates", "cohesions", "silhouettes")), *constants).best


def close(line, k):
    return 100 * (1 / 1.5 <= k / line["classes"] <= 1.5)


def left_out(lines, grid, worth):
    """For each family, the constants that do best on all the others and their subsamples."""
    table = np.array([[worth(line, constants) for constants in grid] for line in lines.values()])
    families = np.array([family(name) for name in lines])
    return {one: grid[table[families != one].mean(axis=0).argmax()] for one in set(families)}


def table(title, lines, columns, subsamples=True):
    """`columns` maps a heading to a function of a line, which gives a number or one for each seed."""
    print(f"\n## {title}\n\n| Set | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    groups = {title: [name for name in names if name in lines] for title, names in GROUPS.items()}
    for name in (name for names in groups.values() for name in names):
        cells = (np.array(column(lines[name])) for column in columns.values())
        shown = (
            f"{cell.mean():.1f} ± {cell.std(ddof=1):.1f}" if cell.ndim else f"{cell:.{int(cell.dtype == float)}f}"
            for cell in cells
        )
        print(f"| {name} | {' | '.join(shown)} |")
    groups["All whole sets"] = [name for names in groups.values() for name in names]
    for kind in ("even", "skewed") if subsamples else ():
        groups[f"{kind.title()} subsamples"] = [name for name in lines if f"/{kind}" in name]
    for label, names in groups.items():
        means = (np.mean([np.mean(column(lines[name])) for name in names]) for column in columns.values())
        print(f"| **{label}** ({len(names)}) | {' | '.join(f'{mean:.1f}' for mean in means)} |")


def main(folder):
    lines = read(folder / "quality.jsonl")
    weights = left_out(lines, MERIT_GRID, lambda line, weights: np.mean(chosen(line, weights)))
    constants = left_out(
        lines, COUNT_GRID, lambda line, tried: -min(1.2, abs(np.log(counted(line, tried) / line["classes"])))
    )
    print("# kin's scores\n\nIn percent. [The page on kin](../../../docs/kin.md) gives the method and the commands.")
    table(
        "K given",
        lines,
        {
            "k-means ACC": lambda line: [run["acc"] for run in line["kmeans"]],
            "kin ACC": chosen,
            "kin ACC, left out": lambda line: np.mean(chosen(line, weights[family(line["name"])])),
            "k-means NMI": lambda line: [run["nmi"] for run in line["kmeans"]],
            "kin NMI": lambda line: chosen(line, metric="nmi"),
            "Deviation of kin's ACC": lambda line: np.std(chosen(line), ddof=1),
        },
    )
    table(
        "Ablation: ACC of seed 0",
        lines,
        {
            "kin": lambda line: chosen(line)[0],
            **{f"only {shape}": lambda line, shape=shape: chosen(line, shape=shape)[0] for shape in ("even", "uneven")},
            **{
                name: lambda line, name=name: line["ablations"][name]["acc"]
                for name in next(iter(lines.values()))["ablations"]
            },
        },
        subsamples=False,
    )
    table(
        "Fitted on 80%: ACC of seed 0",
        lines,
        {
            title: lambda line, key=key: line["held_out"][key]
            for key, title in {"fitted": "The 80%", "unseen": "The other 20%", "confident": "Its surer half"}.items()
        },
        subsamples=False,
    )
    table(
        "K chosen, seed 0",
        lines,
        {
            "Classes": lambda line: line["classes"],
            "Chosen": counted,
            "Within a factor of 1.5": lambda line: close(line, counted(line)),
            "The same, left out": lambda line: close(line, counted(line, constants[family(line["name"])])),
            "ACC": lambda line: line["automatic"]["acc"],
            "NMI": lambda line: line["automatic"]["nmi"],
        },
    )
    if (folder / "bertopic.jsonl").exists():
        peer = read(folder / "bertopic.jsonl")
        table(
            "K chosen, beside BERTopic on the same vectors, one run each",
            lines,
            {
                "kin NMI": lambda line: line["automatic"]["nmi"],
                **{
                    title: lambda line, key=key: peer[line["name"]][key]
                    for key, title in {
                        "nmi": "BERTopic NMI",
                        "nmi_reduced": "With outliers reassigned",
                        "topics": "Its topics",
                        "outliers": "Its outliers",
                    }.items()
                },
            },
            subsamples=False,
        )


if __name__ == "__main__":
    main(Path(sys.argv[1] if sys.argv[1:] else "results/reference/kin"))
