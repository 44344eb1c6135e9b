from textkin.evaluation.records import RunRecord
from textkin.evaluation.scores import write_scores
from textkin.workflow.logs import logged

with logged(snakemake.log[0]):
    write_scores(RunRecord.read(snakemake.input), snakemake.output.scores, snakemake.output.variants)
