"""The report: one HTML file that needs nothing else."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

import textkin
from textkin.describe.result import Result
from textkin.report.contents import page_contents

FOLDER = Path(__file__).parent
SCRIPTS = ("basics", "search", "charts", "corrections", "tree", "reader", "map", "breakdowns", "main")


def render_report(result: Result, facts: Mapping[str, Any]) -> str:
    """Render the page on a result. `facts` is its summary."""
    environment = Environment(
        loader=FileSystemLoader(FOLDER), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    environment.filters |= {"count": "{:,}".format, "percent": "{:.1%}".format, "score": "{:.1f}".format}
    return environment.get_template("report.html").render(
        facts,
        version=textkin.__version__,
        data=page_contents(result, facts),
        style=(FOLDER / "report.css").read_text(encoding="utf-8"),
        script="\n".join((FOLDER / "scripts" / f"{name}.js").read_text(encoding="utf-8") for name in SCRIPTS),
    )
