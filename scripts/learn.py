from pathlib import Path

from textkin.analysis.shards import learn
from textkin.methods.kin import Kin
from textkin.settings import restore
from textkin.workflow.logs import logged
from textkin.workflow.machine import claim_gpu

with logged(snakemake.log[0]):
    job, output = snakemake.params.job, snakemake.output
    claim_gpu(job["device"])
    files = Path(output.model), Path(output.facts), output.sample, output.shards
    learn(restore(job), Kin(**job["kin"]), job["device"], *files)
