# kin on your own corpora, with the outputs of `textkin cluster`. Embedding and assigning are spread over shards.

for name, corpus in plan.settings.corpora.items():

    rule:
        name:
            f"learn_{name.replace('-', '_')}"
        input:
            files.sources(name),
            models=files.models(plan.kin.needs(), name),
        output:
            model=directory(files.sharded(name, "model")),
            facts=files.sharded(name, "learned.json"),
            sample=files.sharded(name, "sample.npz"),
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
        model=files.sharded("{dataset}", "model"),
        sample=files.sharded("{dataset}", "sample.npz"),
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
        model=files.sharded("{dataset}", "model"),
        facts=files.sharded("{dataset}", "learned.json"),
        sample=files.sharded("{dataset}", "sample.npz"),
        assigned=assigned_shards,
    output:
        [f"{files.clusters}/{name}" for name in ("clustered.csv", "clusters.csv", "report.html", "run.json")],
        directory(f"{files.clusters}/model"),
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
