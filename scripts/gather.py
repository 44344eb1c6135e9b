import logging
from pathlib import Path

from textkin.methods.kin import Kin
from textkin.settings import restore
from textkin.workflow.logs import logged
from textkin.workflow.shards import gather

log = logging.getLogger("textkin")

with logged(snakemake.log[0]):
    job, given = snakemake.params.job, snakemake.input
    files = given.rows, given.learned, given.assigned, given.answered, Path(snakemake.output[0]).parent
    if kept := gather(restore(job), Kin(**job["kin"]), *files):
        log.warning("The clusters have changed. The earlier ones, with any edits, are now in %s.", kept)
