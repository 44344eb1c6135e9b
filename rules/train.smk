# Fitting. The labels are not among the inputs.


rule train:
    input:
        corpus=files.corpus,
        features=lambda wildcards: files.features(wildcards.dataset, cell_of(wildcards).method.needs()),
    output:
        files.fit,
    log:
        files.log("train/{dataset}/{method}/seeds-{seeds}"),
    conda:
        ACCELERATED
    threads: plan.settings.threads
    resources:
        mem_mb=growing(6000),
        runtime=growing(240),
        gpu=lambda wildcards: files.gpus(cell_of(wildcards).method.uses_gpu),
    params:
        job=training_job,
    script:
        "../scripts/train.py"
