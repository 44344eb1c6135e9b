"""Turn the measurements of `kin_quality.py` and `kin_peers.py` into Markdown tables.

The arguments are their files; by default those of the reference.
"""

import sys
from pathlib import Path

import numpy as np
from kin_records import FOLDER, Records

DESIGN = [
    *("airline_tweets", "app_reviews", "atis", "cfpb_complaints"),
    *("product_titles", "snips", "stackexchange", "wos_abstracts"),
]
HELD_BACK = ["hwu64", "loghub_lines", "nhs_survey", "sib200_mixed"]
GROUPS = {
    "Field sets, seen in design": DESIGN,
    "Field sets, held back": HELD_BACK,
    "All field sets": DESIGN + HELD_BACK,
    "Short-text sets": [
        *("agnews", "searchsnippets", "stackoverflow", "biomedical"),
        *("googlenews_ts", "googlenews_t", "googlenews_s", "tweet"),
    ],
}


def shown(values):
    """Format the runs of one cell: a mean with its deviation, or the first run's words."""
    if not values or isinstance(values[0], str):
        return values[0] if values else ""
    return f"{np.mean(values):.1f}" + (f" ± {np.std(values, ddof=1):.1f}" if len(values) > 1 else "")


def table(title, records, columns):
    """Print the sets that have the first column. `columns` maps a heading to a measure and a function of its runs."""
    measured = {measure for _, measure in records}
    columns = {heading: column for heading, column in columns.items() if column[0] in measured}
    if not columns:
        return
    print(f"\n## {title}\n\n| Set | Classes | {' | '.join(columns)} |\n|---|--:|{'--:|' * len(columns)}")
    first, printed = next(iter(columns.values()))[0], set()

    def cells(name):
        return [
            list(map(value, records.get((name, measure), {}).get("runs", []))) for measure, value in columns.values()
        ]

    further = sorted({name for name, _ in records}.difference(*GROUPS.values()))
    for label, members in (GROUPS | {"Further sets": further}).items():
        names = [name for name in members if (name, first) in records]
        for name in (name for name in names if name not in printed):
            print(f"| {name} | {records[name, first]['classes']} | {' | '.join(map(shown, cells(name)))} |")
        printed.update(names)
        whole = (
            all(column) and not isinstance(column[0][0], str) and column
            for column in zip(*map(cells, names), strict=True)
        )
        means = [f"**{np.mean(list(map(np.mean, column))):.1f}**" if column else "" for column in whole]
        if names:
            print(f"| **{label}** ({len(names)}) | | {' | '.join(means)} |")


def counts(run):
    return ", ".join(
        f"**{count}**" if level == run["main"] else str(count) for level, count in enumerate(run["counts"])
    )


def best_level(run, labels="label"):
    return max(run["ami"][labels])


def two_labellings(records):
    names = [name for name, measure in records if measure == "flat" and records[name, measure]["runs"][0]]
    if names:
        print("\n## Two labellings at once: AMI\n")
        print("| Set | Labels | Best default level | Flat, K given |\n|---|---|--:|--:|")
    for name in names:
        flat, levels = records[name, "flat"]["runs"], records[name, "levels"]["runs"]
        fits = {"label": [run["ami"] for run in records[name, "given"]["runs"]]}
        for labels, values in (fits | {key: [run[key] for run in flat] for key in flat[0]}).items():
            print(f"| {name} | {labels} | {shown([best_level(run, labels) for run in levels])} | {shown(values)} |")


def main(files):
    records = {key: line for file in files for key, line in Records(Path(file)).items()}
    print("# kin's scores\n\nIn percent. `docs/kin.md` says how they are measured.")
    given = {
        f"{method} {metric.upper()}": (measure, lambda run, metric=metric: run[metric])
        for metric in ("acc", "nmi")
        for method, measure in {"kin": "given", "k-means": "kmeans"}.items()
    }
    table("K given", records, given)
    levels = {
        "Levels of seed 0": ("levels", counts),
        "`cluster`": ("levels", lambda run: run["ami"]["label"][run["main"]]),
        "Best level": ("levels", best_level),
        "Flat, K given": ("given", lambda run: run["ami"]),
        "EVoC's best": ("evoc", best_level),
        "BERTopic's best": ("bertopic", best_level),
    }
    table("Default levels: AMI", records, levels)
    two_labellings(records)
    steadiness = {
        "AMI between the overviews of two 90% samples": ("steadiness", lambda run: run["overview"]),
        "Fitted against new texts: widest gap in the share under a confidence": (
            "steadiness",
            lambda run: run["apart"],
        ),
    }
    table("Steadiness", records, steadiness)
    for line in [line for (_, measure), line in records.items() if measure == "ablation"][:1]:
        ablations = {name: ("ablation", lambda run, name=name: run[name]["acc"]) for name in line["runs"][0]}
        table("Ablation: ACC with K given", records, ablations | {"kin": given["kin ACC"]})


if __name__ == "__main__":
    main(sys.argv[1:] or sorted(FOLDER.glob("*.jsonl")))
