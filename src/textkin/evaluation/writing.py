"""Writing a paper's exhibits in all their formats."""

from pathlib import Path

from textkin.evaluation import claims, tables
from textkin.evaluation.captions import caption, problems
from textkin.evaluation.exhibits import TABLE_FORMATS, Exhibit
from textkin.evaluation.results import Results
from textkin.storage import atomic, write_text

TABLES = {
    "statistics": tables.statistics,
    "scores": tables.scores,
    "gains": tables.gains,
    "published": tables.published,
    "claims": claims.claims,
}
SPREAD = "Means over the seeds that all compared runs share, with the standard deviation where there are several."
LEGENDS = {
    "maps": "Seed 0, perplexity 30; a corpus above 10,000 texts is sampled.",
    "sweeps": SPREAD,
    "bars": SPREAD,
    "curves": (
        "Seed 0 in full colour, other seeds faint; a marker shows the label-free stop. Until there is a cluster head, "
        "assignments come from k-means, with one start after step 0."
    ),
}


def write_exhibits(results: Results, as_tables: bool, folder: Path) -> None:
    """Write the report's tables, or else its figures."""
    for name, exhibit in results.report.exhibits.items():
        if exhibit.is_table and as_tables:
            table = TABLES[exhibit.kind](exhibit, results)
            for suffix in TABLE_FORMATS:
                write_text(folder / f"{name}.{suffix}", table.render(suffix))
        elif not (exhibit.is_table or as_tables) and _worth_drawing(exhibit, results):
            _write_figure(exhibit, results, folder / name)


def _worth_drawing(exhibit: Exhibit, results: Results) -> bool:
    """Where records are missing, a figure needs something to show: a curve, a swept value, or else any run."""
    if all(results.runs(arm, dataset) for arm in exhibit.arms for dataset in arm.runs):
        return True
    runs = [run for arm in exhibit.arms for run in results.runs(arm)]
    if exhibit.kind == "curves":
        return any(run.curve for run in runs)
    return any("~" in run.method for run in runs) if exhibit.kind == "sweeps" else bool(runs)


def _write_figure(exhibit: Exhibit, results: Results, stem: Path) -> None:
    """The full caption is a file of its own. The figure carries what must not get lost: preset, caveats and gaps."""
    import matplotlib

    from textkin.evaluation import figures

    caveats = dict.fromkeys(caveat for arm in exhibit.arms for run in results.runs(arm) for caveat in run.caveats)
    footer = [f"Preset {results.report.preset}" + (f", with {'; '.join(caveats)}." if caveats else ".")]
    footer += [results.report.caveats.get(dataset, "") for dataset in exhibit.datasets or []]
    if absent := [arm.full_label for arm in exhibit.arms if not results.runs(arm)]:
        footer.append(f"Not run: {'; '.join(absent)}.")
    with matplotlib.rc_context(figures.STYLE):
        figure = getattr(figures, exhibit.kind)(exhibit, results)
        figures.add_footer(figure, " ".join(filter(None, footer + problems(exhibit, results, ("not run", "failed")))))
        for suffix, metadata in (("pdf", {"CreationDate": None}), ("png", None)):
            with atomic(stem.with_suffix(f".{suffix}")) as scratch:
                figure.savefig(scratch, format=suffix, dpi=150, metadata=metadata)
    write_text(stem.with_suffix(".txt"), caption(exhibit, results, LEGENDS[exhibit.kind]) + "\n")
