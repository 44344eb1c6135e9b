from textkin.methods.kin import Kin
from textkin.settings import restore
from textkin.workflow.logs import logged
from textkin.workflow.machine import claim_gpu
from textkin.workflow.shards import learn

with logged(snakemake.log[0]):
    job, output = snakemake.params.job, snakemake.output
    claim_gpu(job["device"])
    learn(restore(job), Kin(**job["kin"]), job["device"], output.rows, output.learned, output.shards)
