# Features, each computed once a dataset and shared by every method that asks for it.


rule terms:
    input:
        corpus=files.corpus,
        features=feature_inputs,
        models=feature_models,
    output:
        files.feature("terms"),
    log:
        files.log("terms/{dataset}/{feature}"),
    conda:
        "../envs/cpu.yaml"
    threads: plan.settings.threads
    resources:
        seats=1,
        mem_mb=growing(2000),
        runtime=growing(20),
    params:
        job=feature_job,
    script:
        "../scripts/feature.py"


use rule terms as neighbours with:
    output:
        files.feature("neighbours"),
    log:
        files.log("neighbours/{dataset}/{feature}"),


use rule terms as embed with:
    output:
        files.feature("embed"),
    log:
        files.log("embed/{dataset}/{feature}"),
    conda:
        ACCELERATED
    resources:
        **placement(lambda wildcards: True),
        seats=1,
        mem_mb=growing(3000),
        runtime=growing(60),


rule features:
    """Stops before training, with every view and feature cached."""
    input:
        [path for (dataset, _), feature in plan.features.items() for path in files.features(dataset, [feature])],
