"""Writing a paper's exhibits in all their formats."""

from pathlib import Path

from textkin.evaluation import claims, tables
from textkin.evaluation.captions import Caption
from textkin.evaluation.departures import departures
from textkin.evaluation.exhibits import TABLE_FORMATS, Exhibit
from textkin.evaluation.results import Results
from textkin.storage import atomic, write_text

TABLES = {
    "statistics": tables.statistics,
    "scores": tables.scores,
    "gains": tables.gains,
    "published": tables.published,
    "claims": claims.claims,
    "settings": departures,
}
SPREAD = "Means over the seeds that all compared runs share, with the standard deviation where there are several."
LEGENDS = {
    "maps": "Seed 0, perplexity 30, at most 10,000 texts.",
    "sweeps": SPREAD,
    "bars": SPREAD,
    "curves": (
        "Seed 0 is in full colour, any others faint; a marker shows where training stopped, without regard to labels. "
        "Until there is a cluster head, assignments come from k-means."
    ),
}


def write_exhibits(results: Results, as_tables: bool, folder: Path) -> None:
    """Write the report's tables, or else its figures."""
    for name, exhibit in results.report.exhibits.items():
        if exhibit.is_table and as_tables:
            table = TABLES[exhibit.kind](exhibit, results)
            for suffix in TABLE_FORMATS:
                write_text(folder / f"{name}.{suffix}", table.render(suffix, name))
        elif not (exhibit.is_table or as_tables) and _worth_drawing(exhibit, results):
            _write_figure(exhibit, results, folder / name)


def _worth_drawing(exhibit: Exhibit, results: Results) -> bool:
    """Where records are missing, a figure needs something to show: enough arms and, in a sweep, a swept value."""
    if all(results.runs(arm, dataset) for arm in exhibit.arms for dataset in arm.runs):
        return True
    arms = results.shown(exhibit).arms
    swept = any("~" in run.method for arm in arms for run in results.runs(arm))
    return len(arms) >= exhibit.least_arms and (swept or exhibit.kind != "sweeps")


def _write_figure(exhibit: Exhibit, results: Results, stem: Path) -> None:
    """The PDF is for a paper, and its caption a file of its own. The PNG, which travels alone, carries the caption."""
    import matplotlib

    from textkin.evaluation import figures

    datasets = results.shown(exhibit).datasets or []
    only = f"On {results.report.names[datasets[0]]}. " if len(datasets) == 1 else ""
    caption = Caption(exhibit, results, only + LEGENDS[exhibit.kind])
    with matplotlib.rc_context(figures.STYLE):
        figure = getattr(figures, exhibit.kind)(caption.shown if caption.shown.arms else exhibit, results)
        with atomic(stem.with_suffix(".pdf")) as scratch:
            figure.savefig(scratch, format="pdf", dpi=300, metadata={"CreationDate": None})
        figures.add_footer(figure, caption.text)
        with atomic(stem.with_suffix(".png")) as scratch:
            figure.savefig(scratch, format="png", dpi=150)
    write_text(stem.with_suffix(".txt"), caption.text + "\n")
