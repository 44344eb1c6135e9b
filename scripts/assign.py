from textkin.workflow.logs import logged
from textkin.workflow.machine import claim_gpu
from textkin.workflow.shards import assign

with logged(snakemake.log[0]):
    device, given = snakemake.params.job["device"], snakemake.input
    claim_gpu(device)
    assign(given.rows, given.learned, given.texts, snakemake.output.texts, snakemake.output.rows, device)
