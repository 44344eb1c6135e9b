# kin on your own corpora, with the outputs of `textkin cluster`. Embedding and assigning are spread over shards.

for name, corpus in plan.settings.corpora.items():

    rule:
        name:
            f"learn_{name.replace('-', '_')}"
        input:
            files.sources(name),
            models=files.models(plan.kin.needs(), name),
        output:
            rows=files.sharded(name, "rows.arrow"),
            learned=files.sharded(name, "learned.npz"),
            shards=[files.sharded(name, f"texts-{shard}.npz") for shard in range(corpus.shards)],
        log:
            files.log(f"clusters/{name}/learn"),
        conda:
            ACCELERATED
        threads: KIN_THREADS
        resources:
            **placement(lambda wildcards: True),
            mem_mb=lambda wildcards, input, attempt, name=name: with_sample(3000, name, input, attempt),
            runtime=growing_with_input(30, 0.01),
        params:
            job=files.job("learn", corpus, kin=plan.kin.model_dump(mode="json"), device=plan.device),
        script:
            "../scripts/learn.py"


rule assign:
    input:
        rows=files.sharded("{dataset}", "rows.arrow"),
        learned=files.sharded("{dataset}", "learned.npz"),
        texts=files.sharded("{dataset}", "texts-{shard}.npz"),
    output:
        texts=files.sharded("{dataset}", "assigned-{shard}.npz"),
        rows=files.sharded("{dataset}", "assigned-{shard}.arrow"),
    log:
        files.log("clusters/{dataset}/assign-{shard}"),
    conda:
        ACCELERATED
    threads: KIN_THREADS
    resources:
        **placement(lambda wildcards: True),
        mem_mb=lambda wildcards, input, attempt: with_sample(2000, wildcards.dataset, input, attempt),
        runtime=growing(120),
    params:
        job=files.job("assign", device=plan.device),
    script:
        "../scripts/assign.py"


rule gather:
    input:
        rows=files.sharded("{dataset}", "rows.arrow"),
        learned=files.sharded("{dataset}", "learned.npz"),
        assigned=assigned_shards("npz"),
        answered=assigned_shards("arrow"),
    output:
        # Snakemake deletes a job's outputs before it runs, and users edit these results.
        update(f"{files.clusters}/report.html"),
    log:
        files.log("clusters/{dataset}/gather"),
    conda:
        "../envs/cpu.yaml"
    threads: KIN_THREADS
    resources:
        mem_mb=lambda wildcards, input, attempt: with_sample(2000, wildcards.dataset, input, attempt),
        runtime=growing_with_input(30, 0.01),
    params:
        job=gathering_job,
    script:
        "../scripts/gather.py"


rule clusters:
    """Named clusters, a report and a model for each of `corpora`."""
    input:
        cluster_reports,
