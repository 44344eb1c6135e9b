# kin on your own corpora, with the outputs of `textkin cluster`. Embedding and assigning are spread over shards.

for name, corpus in plan.settings.corpora.items():

    rule:
        name:
            f"learn_{name.replace('-', '_')}"
        input:
            files.sources(name),
            models=files.models(plan.kin.needs(), name),
        output:
            learned=files.sharded(name, "learned.npz"),
            shards=[files.sharded(name, f"texts-{shard}.npz") for shard in range(corpus.shards)],
        log:
            files.log(f"clusters/{name}/learn"),
        conda:
            ACCELERATED
        threads: KIN_THREADS
        resources:
            **placement(lambda wildcards: True),
            mem_mb=growing_with_input(3000),
            runtime=growing(30),
        params:
            job=files.job("learn", corpus, kin=plan.kin.model_dump(mode="json"), device=plan.device),
        script:
            "../scripts/learn.py"


rule assign:
    input:
        learned=files.sharded("{dataset}", "learned.npz"),
        texts=files.sharded("{dataset}", "texts-{shard}.npz"),
    output:
        files.sharded("{dataset}", "assigned-{shard}.npz"),
    log:
        files.log("clusters/{dataset}/assign-{shard}"),
    conda:
        ACCELERATED
    threads: KIN_THREADS
    resources:
        **placement(lambda wildcards: True),
        mem_mb=growing_with_input(2000),
        runtime=growing(120),
    params:
        job=files.job("assign", device=plan.device),
    script:
        "../scripts/assign.py"


rule gather:
    input:
        lambda wildcards: files.sources(wildcards.dataset),
        learned=files.sharded("{dataset}", "learned.npz"),
        assigned=assigned_shards,
    output:
        # Snakemake deletes a job's outputs before it runs, and users edit these results.
        update(f"{files.clusters}/report.html"),
    log:
        files.log("clusters/{dataset}/gather"),
    conda:
        "../envs/cpu.yaml"
    threads: KIN_THREADS
    resources:
        mem_mb=growing_with_input(2000),
        runtime=growing(30),
    params:
        job=gathering_job,
    script:
        "../scripts/gather.py"


rule clusters:
    """Named clusters, a report and a model for each of `corpora`."""
    input:
        cluster_reports,
