from pathlib import Path

from textkin.analysis.shards import gather
from textkin.methods.kin import Kin
from textkin.settings import restore
from textkin.workflow.logs import logged

with logged(snakemake.log[0]):
    job, given = snakemake.params.job, snakemake.input
    files = Path(given.model), Path(given.facts), given.sample, given.assigned, Path(snakemake.output[0]).parent
    gather(restore(job), Kin(**job["kin"]), *files)
