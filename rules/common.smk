# Validates the settings, and answers the rules' questions from the plan.

import os
import sys

from textkin.fingerprint import PACKAGE
from textkin.hardware import granted_cores
from textkin.workflow.cluster import Site
from textkin.workflow.home import requirements
from textkin.workflow.machine import claim, visible_gpus
from textkin.workflow.start import announcement, plain_errors, start

defaults = workflow.resource_settings.default_resources
with plain_errors():
    site = Site.of(defaults.args if defaults else ())
files = start(config, Path(workflow.basedir), site)
plan = files.plan

# Scripts read the mirror from `config`: as a parameter it would rerun downloads whose content it cannot change.
config["mirror"] = plan.settings.mirror

# Huge pages spare PyTorch a page fault for every 4 KiB of every large tensor.
os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")

# For the post-deploy scripts in envs/.
os.environ.update(TEXTKIN_HOME=str(workflow.basedir), TEXTKIN_PACKAGE=str(PACKAGE))
os.environ.update(TEXTKIN_REQUIREMENTS=" ".join(requirements()))

ACCELERATED = "../envs/cpu.yaml" if plan.device == "cpu" else "../envs/gpu.yaml"

# Conda solves on the submitting host, which may have no driver and would then find no build of PyTorch for CUDA.
if site and plan.device == "cuda":
    os.environ.setdefault("CONDA_OVERRIDE_CUDA", "12.9")

# kin's results do not depend on its threads, and its jobs wait for each other.
KIN_THREADS = plan.settings.threads if site or "threads" in config else granted_cores()

if site and workflow.remote_exec:
    os.environ.update(HF_HUB_OFFLINE="1")  # The submitting host has fetched the models.
if not site and "gpu" not in workflow.global_resources:
    workflow.register_resource("gpu", max(1, len(visible_gpus())))

# Every computing job takes one seat, and a job that is timed for a figure takes them all.
SEATS = 1000
if not site:
    workflow.register_resource("seats", SEATS)
if workflow.is_main_process:
    print(announcement(plan), file=sys.stderr)


wildcard_constraints:
    dataset=r"[\w-]+",
    file=r"[^/]+",
    feature=r"[\w-]+",
    method=r"\w+(~[\w.-]+)?",
    seeds=r"\d+-\d+",
    shard=r"\d+",


onstart:
    with plain_errors():
        claim(files.root)


onsuccess:
    for shared in files.checkpoints.glob("pretrained-*"):
        shared.unlink()
    if set(workflow.dag_settings.targets) <= {"all", *plan.papers}:
        print(f"Results: {files.page.absolute()}", file=sys.stderr)


def growing(amount):
    """A resource that doubles with each retry."""
    return lambda wildcards, attempt: amount * 2 ** (attempt - 1)


def growing_with_input(amount, each_mb):
    """A resource for a job that goes through a user's whole table: its start, and so much for each MB of input."""
    return lambda wildcards, input, attempt: int(amount + each_mb * input.size_mb) * 2 ** (attempt - 1)


def with_sample(amount, dataset, input, attempt):
    """Memory for a job that holds a sample of a user's table: its start, and ten times the sample's size."""
    sample_mb = min(input.size_mb, plan.settings.corpora[dataset].sample_bytes / 1e6)
    return int(amount + 10 * sample_mb) * 2 ** (attempt - 1)


def placement(gains_from_gpu):
    """The resources that decide where a job runs."""
    return {
        name: lambda wildcards, name=name: files.request(gains_from_gpu(wildcards))[name]
        for name in files.request(True)
    }


def training_resource(name):
    return lambda wildcards, attempt: cell_of(wildcards).resources[name] * 2 ** (attempt - 1)


def training_seats(wildcards):
    return SEATS if plan.timed_alone(wildcards.dataset, wildcards.method) else 1


def evaluation_job(wildcards):
    alone = plan.timed_alone(wildcards.dataset, wildcards.method)
    return files.job("evaluate", facts={"paper_settings": cell_of(wildcards).paper_settings, "alone": alone})


def reference_job(wildcards):
    return files.job("reference", results=str(files.out), recipes=files.recipes())


def feature_models(wildcards):
    return files.models([feature_of(wildcards)], wildcards.dataset)


def assigned_shards(suffix):
    return lambda wildcards: [
        files.sharded(wildcards.dataset, f"assigned-{shard}.{suffix}")
        for shard in range(plan.settings.corpora[wildcards.dataset].shards)
    ]


def gathering_job(wildcards):
    return files.job("gather", plan.settings.corpora[wildcards.dataset], kin=plan.kin.model_dump(mode="json"))


def cluster_reports(wildcards):
    with plain_errors():
        return files.cluster_reports()


def kin_corpora():
    with plain_errors():
        return files.kin_corpora()


def remote_file(wildcards):
    return next(file for file in plan.records[wildcards.dataset].files if file.name == wildcards.file).model_dump()


def feature_of(wildcards):
    return plan.features[wildcards.dataset, wildcards.feature]


def feature_inputs(wildcards):
    return files.features(wildcards.dataset, feature_of(wildcards).needs())


def feature_job(wildcards):
    feature = feature_of(wildcards)
    return files.job("feature", feature, device=plan.device if feature.stage in {"embed", "augment"} else "cpu")


def cell_of(wildcards):
    return plan.cells[wildcards.dataset, wildcards.method]


def training_job(wildcards):
    cell = cell_of(wildcards)
    return files.job(
        "train",
        cell.method,
        device=plan.device if cell.method.uses_gpu else "cpu",
        checkpoints=str(files.checkpoints),
        trace=cell.method.fine_tunes or plan.shown_in("curves", cell.dataset, cell.name),
        mapped=plan.shown_in("maps", cell.dataset, cell.name),
        **({"alone": True} if plan.timed_alone(cell.dataset, cell.name) else {}),
    )


def for_readers(path, contents):
    """Marks a table or figure for `snakemake --report`. A figure's caption is the one written beside it."""
    file = Path(path)
    captions = {".png": str(file.with_suffix(".txt").absolute()), ".html": "captions/table.rst"}
    if file.suffix not in captions:
        return path
    labels = {"Exhibit": contents.exhibits[file.stem].title}
    return report(path, caption=captions[file.suffix], category=contents.title, labels=labels)


def selection():
    """What the targets ask for. Snakemake knows them only once the Snakefile has been read."""
    with plain_errors():
        return files.for_targets(workflow.dag_settings.targets if workflow.dag_settings else ())


def page_parts(wildcards):
    selected = selection()
    return selected.exhibits(True) + selected.exhibits(False)


def page_job(wildcards):
    reports = [report.model_dump() for report in selection().plan.reports.values()]
    return files.job("page", summary=plan.preset.summary, reports=reports)


def complete_results(wildcards):
    with plain_errors():
        return files.complete_results()
