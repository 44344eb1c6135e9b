from pathlib import Path

from textkin.methods.kin import Kin
from textkin.settings import restore
from textkin.workflow.logs import logged
from textkin.workflow.shards import gather

with logged(snakemake.log[0]):
    job, given = snakemake.params.job, snakemake.input
    gather(restore(job), Kin(**job["kin"]), given.learned, given.assigned, Path(snakemake.output[0]).parent)
