from pathlib import Path

from textkin.workflow.logs import logged
from textkin.workflow.reference import publish

with logged(snakemake.log[0]):
    job = snakemake.params.job
    publish(snakemake.input, Path(job["results"]), Path(snakemake.params.provenance), job["recipes"])
