# Explicit views: a rewritten copy of every text, drawn once and shared by all methods and seeds.


use rule embed as augment with:
    output:
        files.feature("augment"),
    log:
        files.log("augment/{dataset}/{feature}"),
    resources:
        **placement(lambda wildcards: True),
        seats=1,
        mem_mb=growing(4000),
        runtime=growing(180),
