from pathlib import Path

from textkin.workflow.logs import logged
from textkin.workflow.reference import publish

with logged(snakemake.log[0]):
    publish(snakemake.input, Path(snakemake.params.job["results"]), Path(snakemake.params.provenance))
