# Fits and labels become records. Tables and figures read nothing else.


localrules:
    scores,


rule evaluate:
    input:
        fits=lambda wildcards: files.fits(wildcards.dataset, wildcards.method),
        labels=files.labels,
    output:
        files.run,
    log:
        files.log("evaluate/{dataset}/{method}"),
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        seats=1,
        mem_mb=growing(1000),
        runtime=growing(10),
    params:
        job=evaluation_job,
    script:
        "../scripts/evaluate.py"


rule project:
    input:
        fit=lambda wildcards: files.fits(wildcards.dataset, wildcards.method)[0],
        labels=files.labels,
    output:
        files.map,
    log:
        files.log("project/{dataset}/{method}"),
    conda:
        "../envs/cpu.yaml"
    threads: plan.settings.threads
    resources:
        seats=1,
        mem_mb=growing(1500),
        runtime=growing(20),
    params:
        job=files.job("project"),
    script:
        "../scripts/project.py"


rule describe:
    input:
        corpus=files.corpus,
        labels=files.labels,
        tfidf=lambda wildcards: files.features(wildcards.dataset, [plan.tfidf(wildcards.dataset)]),
    output:
        files.facts,
    log:
        files.log("describe/{dataset}"),
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        seats=1,
        mem_mb=growing(1000),
        runtime=growing(5),
    params:
        job=files.job("describe"),
    script:
        "../scripts/describe.py"


rule scores:
    input:
        lambda wildcards: selection().runs(),
    output:
        scores=report(files.out / "scores.csv", caption="captions/scores.rst", category="Scores"),
        variants=files.out / "variants.csv",
    log:
        files.log("scores"),
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        seats=1,
        mem_mb=growing(1000),
        runtime=growing(5),
    params:
        job=files.job("scores"),
    script:
        "../scripts/scores.py"
