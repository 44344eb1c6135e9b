"""The real workflow, in a copy of the project so that its source can be edited."""

import csv
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
import zipfile
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

from tests.corpora import small_settings
from tests.project import ROOT
from textkin.cli import main
from textkin.evaluation.records import RunRecord
from textkin.methods.fits import load_fits

FITS = "results/cpu/fits/mine"


class Project:
    def __init__(self, folder, settings):
        self.folder, self.settings = folder, settings
        self.environment = os.environ | {"PYTHONPATH": str(folder / "src")}

    def start(self, *arguments, **changes):
        (self.folder / "settings.json").write_text(json.dumps(self.settings | changes))
        command = [sys.executable, "-m", "snakemake", *arguments, "--cores", "2", "--configfile", "settings.json"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.Popen(command, cwd=self.folder, env=self.environment, start_new_session=True, **pipes)

    def run(self, *arguments, succeeds=True, **changes):
        process = self.start(*arguments, **changes)
        output = process.communicate()[0]
        assert (process.returncode == 0) == succeeds, output[-4000:]
        return output

    def stale(self, **changes):
        """The features and fits that a run would make again."""
        outputs = re.findall(r"output: results/cpu/(?:features|fits)/mine/(\w+)", self.run("-n", **changes))
        return set(outputs)

    @contextmanager
    def edited(self, name):
        path = self.folder / "src/textkin" / name
        original = path.read_text()
        path.write_text(original + "\nEDITED = True\n")
        yield
        path.write_text(original)

    def write_corpus(self, texts, classes):
        rows = "".join(f"{label};{text}\n" for text, label in zip(texts, classes, strict=True))
        (self.folder / "my texts.csv").write_text(f"Topic;Comment\n{rows}")


@pytest.fixture(scope="module")
def project(tmp_path_factory, themes, tiny_bert, tiny_roberta):
    folder, methods = tmp_path_factory.mktemp("project"), ["kmeans", "cgfn", "hapl"]
    shutil.copy(ROOT / "Snakefile", folder)
    for name in ("benchmarks", "config", "envs", "profiles", "rules", "scripts", "src"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    settings = {"preset": "cpu", "methods": methods, "seeds": 1}
    settings["corpora"] = {"mine": {"path": "my texts.csv", "label_column": "topic"}}
    settings["method_settings"] = {name: small_settings(name, tiny_bert, tiny_roberta) for name in methods}
    made = Project(folder, settings)
    made.write_corpus(*themes)
    made.first_output = made.run()
    return made


def test_a_users_file_becomes_records_scores_tables_and_a_page(project):
    results = project.folder / "results/cpu"
    rows = list(csv.DictReader((results / "scores.csv").read_text().splitlines()))
    assert {row["method"]: float(row["acc"]) > 90 for row in rows} == {"kmeans": True, "cgfn": True, "hapl": True}
    assert list(rows[0])[:8] == ["dataset", "method", "seed", "acc", "nmi", "ari", "ami", "seconds"]
    (record,) = RunRecord.read([results / "runs/mine/cgfn.jsonl"])
    assert (record.device, record.settings["latent"], "torch" in record.versions) == ("cpu", 8, True)
    page = (results / "index.html").read_text()
    links = re.findall(r'(?:href|src)="([^#"]+)"', page)
    assert "figures/comparison_maps.png" in links and all((results / link).is_file() for link in links)
    assert "Preset: cpu" in project.first_output and f"Results: {results / 'index.html'}" in project.first_output


def test_snakemakes_own_report_has_the_captions(project):
    project.run("--report", "report.zip")
    with zipfile.ZipFile(project.folder / "report.zip") as archive:
        assert b"perplexity 30" in archive.read("report/report.html")
        assert any(name.endswith("comparison_scores.html") for name in archive.namelist())


def test_a_second_run_does_nothing_even_with_another_mirror(project):
    assert "Nothing to be done" in project.run(mirror="elsewhere")


def test_no_training_job_reads_the_labels(project):
    jobs = re.findall(r"rule train:\n\s+input: (.*)", project.first_output)
    assert len(jobs) == 3 and not any("label" in inputs or ".csv" in inputs for inputs in jobs)


@pytest.mark.parametrize(("change", "stale"), [({"alpha": 0.5}, {"cgfn"}), ({"neighbours": 3}, {"neighbours", "cgfn"})])
def test_a_setting_reruns_what_depends_on_it(project, change, stale):
    settings = project.settings["method_settings"]
    assert project.stale(method_settings=settings | {"cgfn": settings["cgfn"] | change}) == stale


@pytest.mark.parametrize(
    ("module", "stale"),
    [
        ("methods/cgfn/network.py", {"cgfn"}),
        ("methods/neural/trainer.py", {"cgfn", "hapl"}),
        ("methods/neural/transport.py", {"hapl"}),
        ("methods/registry.py", set()),
        ("evaluation/figures.py", set()),
    ],
)
def test_an_edit_reruns_what_imports_it(project, module, stale):
    with project.edited(module):
        assert project.stale() == stale


def test_bad_settings_stop_it_before_any_job_and_without_a_traceback(project):
    output = project.run(succeeds=False, methods=["cgnf"])
    assert "Did you mean 'cgfn'" in output and "Traceback" not in output and "rule" not in output


def test_the_paper_preset_passes_a_dry_run_without_importing_pytorch(project):
    (project.folder / "src/torch.py").write_text("raise RuntimeError('The Snakefile imported PyTorch')")
    try:
        output = project.run("-n", preset="paper", methods=None, seeds=None, corpora={}, method_settings={})
    finally:
        (project.folder / "src/torch.py").unlink()
    assert "fits/tweet/hapl/seeds-9-9.npz" in output and "fits/bbc/dcec/seeds-9-9.npz" in output


@pytest.mark.parametrize(("target", "own", "other"), [("documents", "bbc", "tweet"), ("short_texts", "tweet", "bbc")])
def test_a_papers_target_builds_its_page_and_nothing_of_the_other(project, target, own, other):
    output = project.run(target, "-n", datasets=["bbc", "tweet"], methods=None, corpora={}, method_settings={})
    assert f"runs/{own}/" in output and "index.html" in output and f"/{other}/" not in output


def test_a_missing_download_names_the_file_and_the_setting(project):
    output = project.run(
        "scores", succeeds=False, datasets=["bbc"], methods=["kmeans"], mirror="nowhere", results="other"
    )
    assert re.search(r"Cannot get bbc-fulltext\.zip.*`mirror`", output)


def test_a_killed_run_resumes_and_shuffled_labels_change_no_prediction(project, themes):
    fits, before = project.folder / FITS, load_fits(project.folder / FITS / "cgfn/seeds-0-0.npz")[0]
    project.write_corpus(themes[0], np.random.default_rng(0).permutation(themes[1]))
    log = project.folder / "results/cpu/logs/train/mine/cgfn/seeds-0-0.log"
    log.unlink()
    first = project.start("scores", methods=["cgfn"])
    while not log.exists():
        assert first.poll() is None
        time.sleep(0.02)
    os.killpg(first.pid, signal.SIGSTOP)
    assert "Another run is writing" in project.run("scores", methods=["cgfn"], succeeds=False)
    os.killpg(first.pid, signal.SIGKILL)
    first.communicate()
    assert not (fits / "cgfn/seeds-0-0.npz").exists()

    project.run("scores", methods=["cgfn"])
    np.testing.assert_equal(load_fits(fits / "cgfn/seeds-0-0.npz")[0].arrays, before.arrays)
    assert RunRecord.read([project.folder / "results/cpu/runs/mine/cgfn.jsonl"])[0].acc < 60


def test_shards_give_what_one_process_gives_and_kin_counts_the_clusters(project, themes, tiny_bert, monkeypatch):
    monkeypatch.chdir(project.folder)
    Path("lines.txt").write_text("\n".join([*themes[0], *themes[0][:9], "apple " * 500]))
    kin = {"encoder": tiny_bert, "sample": 100}
    changes = {"methods": ["kmeans"], "method_settings": {"kin": kin}, "results": "sharded"}
    output = project.run("clusters", "scores", corpora={"my-lines": {"path": "lines.txt", "shards": 3}}, **changes)
    assert (
        main(["cluster", "lines.txt", "-o", "whole", f"--encoder={tiny_bert}", "--set=sample=100", "--device=cpu"]) == 0
    )
    assert output.count("rule assign:") == 3
    for name in ("clustered.csv", "clusters.csv", "report.html", "model/model.json"):
        assert Path("sharded/cpu/clusters/my-lines", name).read_bytes() == Path("whole", name).read_bytes()
    assert len(set(load_fits("sharded/cpu/fits/my-lines/kmeans/seeds-0-0.npz")[0].arrays["labels"])) == 3

    names, corpus = Path("sharded/cpu/clusters/my-lines/clusters.csv"), {"path": "lines.txt"}
    names.write_text(edited := names.read_text().replace("\n0,", "\n0,My own name,", 1))
    assert "rule gather:" in project.run("clusters", corpora={"my-lines": corpus}, **changes)
    assert names.read_text() == edited
    output = project.run("clusters", corpora={"my-lines": corpus | {"n_clusters": 2}}, **changes)
    assert "my-lines.edited-1" in output and "My own name" not in names.read_text()
    assert Path("sharded/cpu/clusters/my-lines.edited-1/clusters.csv").read_text() == edited


def test_a_failed_method_leaves_the_others_and_its_cell_says_so(project):
    settings = project.settings["method_settings"]
    diverging = settings | {"cgfn": settings["cgfn"] | {"learning_rate": 1e30}}
    project.run("tables", methods=["kmeans", "cgfn"], method_settings=diverging)
    table = (project.folder / "results/cpu/tables/comparison_scores.md").read_text()
    assert re.search(r"\| CGFN\W* \| failed", table) and re.search(r"\| k-means \| \W*\d", table)


@pytest.mark.downloads
def test_kins_quality_is_measured_on_a_folder_of_corpora(project, themes):
    (folder := project.folder / "more texts").mkdir()
    assert "no .csv or .csv.gz file" in project.run("kin_quality", succeeds=False, further_corpora=folder.name)
    with (folder / "fruit.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("text", "label"), *zip(*themes, strict=True)])
    project.run("kin_quality", further_corpora=folder.name)
    tables = (project.folder / "results/kin/README.md").read_text()
    assert "measure_kin" not in project.first_output and tables.count("| fruit | 3 |") == 4
    assert float(re.search(r"\| fruit \| 3 \| ([\d.]+)", tables)[1]) > 90
