import re

import pytest

from tests.project import ROOT
from textkin.workflow.manual import manual

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def test_the_settings_page_matches_the_types():
    assert (ROOT / "docs/settings.md").read_text(encoding="utf-8") == manual()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_example_method_runs():
    example = re.findall(r"```python\n(.*?)```", (ROOT / "docs/your-data.md").read_text(encoding="utf-8"), re.DOTALL)[
        -1
    ]
    names = {}
    exec(example, names)
    assert len(set(names["labels"])) == 2
