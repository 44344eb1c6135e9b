from pathlib import Path

from textkin.evaluation.results import Results
from textkin.evaluation.writing import write_exhibits
from textkin.settings import restore
from textkin.workflow.logs import logged

with logged(snakemake.log[0]):
    given, job = snakemake.input, snakemake.params.job
    results = Results.read(restore(job), given.runs, given.maps, given.facts, given.published)
    write_exhibits(results, job["tables"], Path(snakemake.output[0]).parent)
