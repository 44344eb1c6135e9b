"""The results page, which gathers the written tables and figures."""

from collections.abc import Sequence
from pathlib import Path

from jinja2 import Template

from textkin.evaluation.exhibits import Report
from textkin.storage import write_text

TEMPLATE = Path(__file__).with_name("page.html")


def write_page(reports: Sequence[Report], summary: str, path: Path) -> None:
    template = Template(TEMPLATE.read_text(encoding="utf-8"), autoescape=True, trim_blocks=True, lstrip_blocks=True)
    page = template.render(reports=reports, summary=summary, file=path.parent.joinpath)
    write_text(path, page)
