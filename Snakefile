# Clusters the benchmark sets, or your own files, and builds the tables and figures of the CGFN and HAPL papers.
#
# Targets: all (the default), documents, short_texts, scores, tables, figures, reference, clusters, kin_quality.

from snakemake.utils import min_version

min_version("9.20")


configfile: str(Path(workflow.basedir, "config", "config.yaml"))


report: "rules/captions/workflow.rst"


include: "rules/common.smk"
include: "rules/data.smk"
include: "rules/features.smk"
include: "rules/augment.smk"
include: "rules/train.smk"
include: "rules/evaluate.smk"
include: "rules/report.smk"
include: "rules/clusters.smk"
include: "rules/kin.smk"


rule all:
    default_target: True
    input:
        files.page,
