import re
import shlex
import shutil

import pytest
import yaml

from tests.project import ROOT, plan
from tests.samples import TICKETS
from textkin.cli import main
from textkin.workflow.manual import manual

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def test_the_settings_page_matches_the_types():
    assert (ROOT / "docs/settings.md").read_text(encoding="utf-8") == manual()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_example_method_runs():
    example = examples("docs/your-data.md", "python")[-1]
    names = {}
    exec(example, names)
    assert len(set(names["labels"])) == 2


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.downloads
@pytest.mark.parametrize("page", ["README.md", "docs/clustering.md"])
def test_the_examples_of_clustering_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(TICKETS, tmp_path)
    shutil.copytree(TICKETS.parent, "config/examples")
    commands = [shlex.split(line, comments=True) for block in examples(page, "bash") for line in block.splitlines()]
    assert {main(words[1:]) for words in commands if words[0] == "textkin"} == {0}
    for example in examples("docs/python.md", "python") if page == "README.md" else ():
        exec(example, {})
    assert (tmp_path / "out/report.html").exists()


@pytest.mark.downloads
def test_the_example_of_teaching_runs(monkeypatch):
    monkeypatch.chdir(TICKETS.parent)
    exec(examples("docs/teaching.md", "python")[0], names := {})
    assert {"Delivery", "Passwords", "Urgent"} < set(names["model"].cluster_names_)


@pytest.mark.parametrize("page", ["docs/your-data.md", "docs/cluster.md"])
def test_the_example_settings_can_be_planned(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (settings,) = map(yaml.safe_load, examples(page, "yaml"))
    for corpus in settings["corpora"].values():
        (tmp_path / corpus["path"]).touch()
    assert {(name, "kin") for name in settings["corpora"]} <= set(plan(**settings).cells)
