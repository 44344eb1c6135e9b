"""Turn the measurements in results/reference/speed into its README.md, and draw the plot of docs/speed.md."""

import json
from pathlib import Path
from statistics import geometric_mean

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

ROOT = Path(__file__).parents[1]
FOLDER = ROOT / "results/reference/speed"
TITLES = {
    "automatic": "File to report with K chosen, beside BERTopic's defaults and beside FastEmbed with EVoC",
    "field": "The same on files like users' own",
    "large": "The same on 100,000 titles",
    "given": "The same with K given, beside sentence-transformers and k-means",
    "embedding": "Embedding alone",
    "predict": "Assigning new texts, loading included",
    "update": "Updating, beside a new BERTopic model merged into the old",
    "neighbours": "Nearest neighbours",
    "scale": "Scale",
    "million": "A million texts",
    "extremes": "Extremes",
    "papers": "The papers' methods at scale",
    "interfaces": "Interfaces, of which textkin is the command line",
    "stages": "The workflow with kin, CGFN and HAPL, whole and by rule",
    "starting": "Starting up",
}
COLUMNS = {"seconds": ("Seconds", ".1f"), "ratio": ("Times as long", ".1f"), "mib": ("Peak MiB", ",.0f")}
COLUMNS |= {"acc": ("ACC", ".1f"), "nmi": ("NMI", ".1f"), "clusters": ("Clusters", ".0f")}
COLUMNS |= {"runs_shown": ("Each run's seconds", "")}
COLUMNS |= {"recall": ("Recall", ".3f"), "agreement": ("Cosine to float32", ".3f")}


def heading(title, part):
    return [f"## {title}", "", f"Commit {(part['commit'] or 'unknown')[:7]}, on {part['processor']}.", ""]


def operations(part):
    table = pd.DataFrame(part["cases"]).map("{0[seconds]:.2f} ({0[processor_seconds]:.2f})".format, na_action="ignore")
    lines = heading("Every command, method, reader and writer, in seconds (and processor seconds)", part)
    lines += [f"| Operation | {' | '.join(table.columns)} |", "|---|" + "--:|" * len(table.columns)]
    return "\n".join(lines + [f"| {name} | {' | '.join(row)} |" for name, row in table.fillna("").iterrows()])


def section(title, part, beside):
    cases = part["cases"]
    rows = [
        {"case": case, "tool": tool, **found}
        | ({"ratio": found["seconds"] / line["textkin"]["seconds"]} if tool != "textkin" and beside else {})
        for case, line in cases.items()
        for tool, found in line.items()
    ]
    for row in rows:
        if len(row["runs"]) > 1:
            row["runs_shown"] = ", ".join(f"{seconds:.1f}" for seconds in row["runs"])
    shown = {key: value for key, value in COLUMNS.items() if any(key in row for row in rows)}
    lines = [*heading(title, part), f"| Case | Tool | {' | '.join(name for name, _ in shown.values())} |"]
    lines.append("|---|---|" + "--:|" * len(shown))
    for row in rows:
        cells = (format(row[key], style) if key in row else "" for key, (_, style) in shown.items())
        lines.append(f"| {row['case']} | {row['tool']} | {' | '.join(cells)} |")
    if "ratio" in shown and len(cases) > 2:
        ratios = pd.DataFrame(rows).dropna(subset="ratio").groupby("tool")["ratio"].agg(geometric_mean)
        lines += ["", f"Geometric mean of the ratios: {', '.join(f'{v:.1f} for {k}' for k, v in ratios.items())}."]
    return "\n".join(lines)


def plot(parts):
    figure, (left, right) = plt.subplots(1, 2, figsize=(10, 3.6), layout="constrained", width_ratios=[3, 2])
    cases = parts["automatic"]["cases"]
    for shift, tool, label, colour in (
        (-0.2, "textkin", "textkin", "#1f5fae"),
        (0.2, "bertopic", "BERTopic", "#a9b3c1"),
    ):
        bars = left.barh(
            np.arange(len(cases)) + shift,
            [line[tool]["seconds"] for line in cases.values()],
            0.4,
            color=colour,
            label=label,
        )
        left.bar_label(bars, fmt="%.1f", padding=2, fontsize=8)
    left.set(yticks=range(len(cases)), yticklabels=list(cases), xlabel="Seconds", title="From file to clusters")
    left.invert_yaxis(), left.legend(frameon=False), left.margins(x=0.08)
    sized = {
        case: line for name in ("scale", "million") if name in parts for case, line in parts[name]["cases"].items()
    }
    rows = [int(case.split()[0].replace(",", "")) for case in sized]
    right.loglog(rows, [line["textkin"]["seconds"] for line in sized.values()], "o-", color="#1f5fae")
    right.set(xlabel="Texts", ylabel="Seconds", title="textkin, report included")
    right.set_yticks(ticks := [3, 10, 30, 100, 300], map(str, ticks)), right.minorticks_off()
    for axis in (left, right):
        axis.spines[["top", "right"]].set_visible(False)
    figure.savefig(ROOT / "docs/images/speed.png", dpi=120)


parts = {name: json.loads(path.read_text()) for name in TITLES if (path := FOLDER / f"{name}.json").exists()}
page = [
    "# Timings",
    "One run each, or the median of those listed. [The page on speed](../../../docs/speed.md) gives the method.",
]
page += [section(TITLES[name], part, name != "stages") for name, part in parts.items()]
if (FOLDER / "operations.json").exists():
    page.append(operations(json.loads((FOLDER / "operations.json").read_text())))
(FOLDER / "README.md").write_text("\n\n".join(page) + "\n")
if {"automatic", "scale"} <= set(parts):
    plot(parts)
