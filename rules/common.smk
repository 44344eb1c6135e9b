# Validates the settings, and answers the rules' questions from the plan.

import os
import sys

from textkin.fingerprint import PACKAGE
from textkin.workflow.machine import claim
from textkin.workflow.start import announcement, plain_errors, start

files = start(config, Path(workflow.basedir))
plan = files.plan

# Scripts read the mirror from `config`: as a parameter it would rerun downloads whose content it cannot change.
config["mirror"] = plan.settings.mirror

# Huge pages spare PyTorch a page fault for every 4 KiB of every large tensor.
os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")

os.environ.update(TEXTKIN_HOME=workflow.basedir)  # For the post-deploy scripts in envs/.

ACCELERATED = "../envs/cpu.yaml" if plan.device == "cpu" else "../envs/gpu.yaml"

if workflow.is_main_process:
    print(announcement(plan), file=sys.stderr)


wildcard_constraints:
    dataset=r"[\w-]+",
    file=r"[^/]+",
    feature=r"[\w-]+",
    method=r"\w+(~[\w.-]+)?",
    seeds=r"\d+-\d+",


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
        trace=plan.shown_in("curves", cell.dataset, cell.name),
        mapped=plan.shown_in("maps", cell.dataset, cell.name),
    )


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
