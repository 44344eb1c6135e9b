# kin's quality tables, on the benchmark sets and a folder of further corpora. No part of the default target.

import sys

from snakemake.settings.types import DeploymentMethod

from textkin.fingerprint import fingerprint

BENCHMARKS = Path(workflow.basedir, "benchmarks")

# Snakemake may run from an environment that was never activated, as `.venv/bin/snakemake` does.
PYTHON = "python" if DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method else sys.executable


rule measure_kin:
    input:
        lambda wildcards: kin_corpora()[wildcards.dataset],
    output:
        files.kin_records,
    log:
        files.log("measure_kin/{dataset}"),
    conda:
        "../envs/cpu.yaml"
    threads: KIN_THREADS
    resources:
        seats=1,
        mem_mb=growing(4000),
        runtime=growing(120),
    params:
        code=fingerprint(
            *(BENCHMARKS / f"{name}.py" for name in ("kin_quality", "kin_peers", "kin_records", "corpora"))
        ),
        corpus=lambda wildcards, input: input[0] if len(input) == 1 else Path(input[0]).parent,
        seeds=plan.settings.seeds or 3,
        folder=str(BENCHMARKS),
        python=PYTHON,
    shell:
        "({params.python:q} {params.folder:q}/kin_quality.py {params.corpus:q} --seeds {params.seeds} "
        "--output {output:q} && {params.python:q} {params.folder:q}/kin_peers.py {params.corpus:q} "
        "--seeds {params.seeds} --output {output:q} --peer kmeans) > {log:q} 2>&1"


rule kin_quality:
    input:
        records=lambda wildcards: expand(files.kin_records, dataset=kin_corpora()),
        script=BENCHMARKS / "kin_tables.py",
    output:
        files.root / "kin" / "README.md",
    log:
        files.log("kin_quality"),
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(5),
    params:
        python=PYTHON,
    shell:
        "{params.python:q} {input.script:q} {input.records:q} > {output:q} 2> {log:q}"
