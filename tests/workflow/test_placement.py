"""Where jobs run, and what they ask for."""

import subprocess
import sys
import tomllib
from types import SimpleNamespace

import pytest
import yaml
from snakemake.iocontainers import Namedlist
from snakemake_executor_plugin_slurm.utils import set_gres_string
from snakemake_executor_plugin_slurm.validation import validate_slurm_extra

from tests.project import ROOT, plan
from textkin.errors import TextkinError
from textkin.workflow import plan as planning
from textkin.workflow.cluster import Site
from textkin.workflow.layout import Layout

SITE = Site.of(["mem_mb=5", "slurm_partition='short'", "gpu_partition=big", "gpu_type=a100"])


@pytest.mark.parametrize("login_node_has_gpu", [True, False])
def test_the_plan_on_a_cluster_ignores_the_login_node(login_node_has_gpu, monkeypatch):
    monkeypatch.setattr(planning, "has_usable_gpu", lambda: login_node_has_gpu)
    planned = plan(site=SITE, preset=None)
    assert (planned.preset_name, planned.device) == ("paper", "cuda")
    assert planned.cells["bbc", "cgfn"].blocks == ["0-9"] and len(planned.cells["tweet", "hapl"].blocks) == 10


def test_only_jobs_that_gain_ask_for_a_gpu():
    assert SITE.request(True) == {"gpu": 1, "gpu_model": "a100", "slurm_partition": "big"}
    assert (
        SITE.request(False) == Site("short").request(True) == {"gpu": 0, "gpu_model": None, "slurm_partition": "short"}
    )
    assert Site.of(["tmpdir=/tmp"]) is None and plan(site=Site("short")).device == "cpu"


@pytest.mark.parametrize(
    ("profile", "options"),
    [
        ([], "--gpus=1"),
        (["gpu_type=a100"], "--gpus=a100:1"),
        (["gpu_option=gres"], "--gres=gpu:1"),
        (["gpu_option=gres", "gpu_type=1g.10gb"], "--gres=gpu:1g.10gb:1"),
        (["gpu_type='a100-80gb'"], "--gpus-per-node=a100-80gb:1"),
        (["gpu_type=a100-80gb", "slurm_extra=--wckey='a b'"], "--wckey='a b' --gpus-per-node=a100-80gb:1"),
    ],
)
def test_the_plugin_accepts_each_way_of_asking_for_a_gpu(profile, options):
    site = Site.of(["slurm_partition=short", "gpu_partition=big", *profile])
    job = SimpleNamespace(resources=Namedlist(fromdict=site.request(True)))
    validate_slurm_extra(job)
    assert f"{set_gres_string(job)} {job.resources.get('slurm_extra', '')}".strip() == options
    assert site.request(False).keys() == site.request(True).keys() and "gpu" not in str(site.request(False).values())


@pytest.mark.parametrize("line", ["gpu_option=gers", "gpu_type=gpu:a100:1"])
def test_a_mistake_in_the_profile_is_named(line):
    with pytest.raises(TextkinError, match=line.replace("=", " is '")):
        Site.of(["slurm_partition=short", line])


@pytest.mark.parametrize("kind", ["cpu", "gpu"])
def test_conda_gets_the_pytorch_that_the_package_needs(kind):
    research = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]["research"]
    (bound,) = (name.removeprefix("torch") for name in research if name.startswith("torch>"))
    assert f"pytorch-{kind}{bound}" in yaml.safe_load((ROOT / f"envs/{kind}.yaml").read_text())["dependencies"]


def test_a_cluster_fetches_every_model_first_and_can_do_without_the_translators():
    files = Layout(plan(site=SITE, preset="paper"), ROOT / "scripts")
    wanted = dict(files.wanted_models.values())
    assert {name for name, optional in wanted.items() if optional} == {
        f"Helsinki-NLP/opus-mt-{pair}" for pair in ("en-de", "de-en")
    }
    assert {"google-bert/bert-base-uncased", "FacebookAI/roberta-base"} < set(wanted)
    assert "distilbert-base-nli" not in "".join(files.models(files.plan.kin.needs(), "tweet"))
    assert (
        len(files.models(files.plan.kin.needs(), "tweet"))
        == len(files.models([files.plan.cells["tweet", "hapl"].method], "tweet"))
        == 1
    )


def test_jobs_on_one_machine_get_a_gpu_each_and_a_kill_frees_it(tmp_path):
    program = (
        "import os; from textkin.workflow.machine import claim_gpu; claim_gpu('cuda');"
        "print(os.environ['CUDA_VISIBLE_DEVICES'], flush=True); input()"
    )

    def start():
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        job = subprocess.Popen(
            [sys.executable, "-c", program], cwd=tmp_path, env={"CUDA_VISIBLE_DEVICES": "2,5"}, **pipes
        )
        return job, job.stdout.readline().strip()

    (first, one), (second, other) = start(), start()
    first.kill(), first.wait()
    third, freed = start()
    second.kill(), third.kill()
    assert (one, other, freed) == ("2", "5", "2")
