# Fitting. The labels are not among the inputs.


rule train:
    input:
        corpus=files.corpus,
        features=lambda wildcards: files.features(wildcards.dataset, cell_of(wildcards).method.needs()),
        models=lambda wildcards: files.models([cell_of(wildcards).method], wildcards.dataset),
    output:
        files.fit,
    log:
        files.log("train/{dataset}/{method}/seeds-{seeds}"),
    conda:
        ACCELERATED
    threads: plan.settings.threads
    resources:
        **placement(lambda wildcards: cell_of(wildcards).method.uses_gpu),
        seats=training_seats,
        mem_mb=training_resource("mem_mb"),
        runtime=training_resource("runtime"),
    params:
        job=training_job,
    script:
        "../scripts/train.py"
