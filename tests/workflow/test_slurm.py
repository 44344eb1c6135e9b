"""The profile, against a real controller and node."""

import csv
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd
import pytest
import yaml

from tests import slurm
from tests.corpora import themed_texts
from tests.project import ROOT


@pytest.mark.parametrize("sign", ["slurm.conf", "gres.conf", "SLURM_CONF"])
def test_a_machine_with_a_slurm_of_its_own_is_left_alone(sign, tmp_path):
    (tmp_path / sign).write_text("ClusterName=theirs\n")
    with pytest.raises(slurm.Refused, match=f"of its own .*{sign}"):
        slurm.check_untouched(tmp_path, {sign: "set"})
    assert (tmp_path / sign).read_text() == "ClusterName=theirs\n"


@pytest.fixture(scope="module")
def cluster():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        Path(folder).chmod(0o755)
        with slurm.cluster(Path(folder)):
            yield


def start(folder, *arguments, **site):
    """With the shipped profile, changed only where a site would change it."""
    profile = yaml.safe_load((ROOT / "profiles/slurm/config.yaml").read_text())
    profile["default-resources"] |= {"gpu_type": "fake", **site}
    (folder / "site").mkdir(exist_ok=True)
    (folder / "site/config.yaml").write_text(yaml.safe_dump(profile | {"slurm-init-seconds-before-status-checks": 6}))
    command = [sys.executable, "-m", "textkin", "workflow", "--", "--profile", "site", *arguments]
    with (folder / "output.txt").open("w") as output:
        return subprocess.Popen(command, cwd=folder, stdout=output, stderr=output)


def finish(process, folder, status):
    try:
        assert process.wait(600) == status, (folder / "output.txt").read_text()[-4000:]
    finally:
        process.kill()
    return (folder / "output.txt").read_text()


@pytest.mark.slurm
def test_the_demo_runs_with_each_job_in_its_place_and_resumes_after_a_cancellation(cluster, tmp_path):
    settings = ["--config", "preset=demo", "device=cpu", "methods=[kmeans,cgfn,hapl,kin]", "seeds=2"]
    first = start(tmp_path, "--retries=0", *settings)
    job = slurm.wait_for(lambda: running_cgfn(tmp_path), 300, "a seed")
    slurm.run("scancel", job)
    assert "CANCELLED" in finish(first, tmp_path, 1)
    assert not list(tmp_path.glob("results/demo/fits/*/cgfn/*")) and list(tmp_path.glob("results/demo/fits/*/hapl/*"))

    before = len(slurm.jobs())
    finish(start(tmp_path, *settings), tmp_path, 0)
    assert "Seed 0 took" not in cgfn_log(tmp_path) and "Seed 1 took" in cgfn_log(tmp_path)
    rows = list(csv.DictReader((tmp_path / "results/demo/scores.csv").read_text().splitlines()))
    assert len(rows) == 8 and all(float(row["acc"]) > 30 for row in rows)

    jobs = sorted(slurm.jobs(), key=lambda job: int(job["JobId"]))
    assert sum("rule_train" in job["Comment"] for job in jobs[before:]) == 1
    for job in jobs:
        gains = bool(re.match(r"rule_(embed|augment|train.*_(cgfn|hapl)_)", job["Comment"]))
        expected = ("gpu", "gres:gpu:fake:1") if gains else ("cpu", None)
        assert (job["Partition"], job.get("TresPerJob")) == expected, job["Comment"]
    assert (
        not any("fetch_model" in job["Comment"] for job in jobs) and len(list(tmp_path.glob("results/models/*"))) == 2
    )


@pytest.mark.slurm
def test_a_job_that_finds_no_gpu_fails_and_is_retried_with_more(cluster, tmp_path):
    before = {job["JobId"] for job in slurm.jobs()}
    finish(start(tmp_path, "features", "--retries=1", "--config", "preset=demo", "methods=[kin]"), tmp_path, 1)
    (log,) = tmp_path.glob("results/demo/logs/embed/*/*.log")
    assert "asks for a GPU, but PyTorch finds none" in log.read_text()
    tries = [job for job in slurm.jobs() if job["JobId"] not in before and "rule_embed" in job["Comment"]]
    assert sorted((job["TimeLimit"], job["MinMemoryNode"]) for job in tries) == [
        ("01:00:00", "3000M"),
        ("02:00:00", "6000M"),
    ]


def run_on_gpus(folder, gpu_type, gpu_option, *arguments):
    """Check that the jobs which embed get their GPU, and the others none. Returns the jobs' comments."""
    before = {job["JobId"] for job in slurm.jobs()}
    settings = ["--config", "preset=demo", "device=cpu", "methods=[kin]"]
    site = {"gpu_type": gpu_type, "gpu_option": gpu_option, "slurm_extra": "'--nice=7'"}
    finish(start(folder, *arguments, "--retries=0", *settings, **site), folder, 0)
    jobs = [job for job in slurm.jobs() if job["JobId"] not in before]
    embeds = re.compile("rule_(embed|learn|assign)").match
    found = {(bool(embeds(job["Comment"])), job["Partition"], job.get("TresPerNode"), job["Nice"]) for job in jobs}
    assert found == {(True, "gpu", f"gres:gpu:{gpu_type}:1", "7"), (False, "cpu", None, "7")}
    return [job["Comment"] for job in jobs]


@pytest.mark.slurm
def test_a_gpu_is_granted_by_gres(cluster, tmp_path):
    run_on_gpus(tmp_path, "fake", "gres", "features")


@pytest.mark.slurm
def test_a_folder_of_parts_streams_through_shards_on_gpus_of_a_type_with_a_hyphen(cluster, tmp_path):
    texts, classes = themed_texts([300, 200, 100])
    table = pd.DataFrame({"text": texts, "topic": classes})
    (tmp_path / "parts").mkdir()
    table[:250].to_csv(tmp_path / "parts/1.csv", index=False)
    table[250:].to_parquet(tmp_path / "parts/2.parquet")
    corpus = {"path": "parts", "n_clusters": 3, "shards": 2, "sample_rows": 150}
    settings = {"corpora": {"mine": corpus}, "method_settings": {"kin": {"encoder": "none"}}}
    (tmp_path / "mine.yaml").write_text(yaml.safe_dump(settings))
    jobs = run_on_gpus(tmp_path, "a100-80gb", "gpus", "clusters", "--configfile=mine.yaml")
    assert sum("rule_assign" in job for job in jobs) == 2
    folder = tmp_path / "results/demo/clusters/mine"
    rows, record = pd.read_csv(folder / "clustered.csv"), json.loads((folder / "run.json").read_text())
    assert rows["text"].tolist() == texts and (rows["cluster"] == rows["topic"]).mean() > 0.95
    assert record["sampled"] == 150 and record["sizes"] == rows["cluster"].value_counts().tolist()


def cgfn_log(folder):
    return "".join(path.read_text() for path in folder.glob("results/demo/logs/train/*/cgfn/*.log"))


def running_cgfn(folder):
    """Its job, once the first of its seeds is done and the second under way."""
    if re.search(r"(?s)Seed 0 took.*step", cgfn_log(folder)):
        return next(job["JobId"] for job in slurm.jobs() if re.match("rule_train.*_cgfn_", job["Comment"]))
    return None
