from pathlib import Path

from textkin.analysis.shards import assign
from textkin.workflow.logs import logged
from textkin.workflow.machine import claim_gpu

with logged(snakemake.log[0]):
    device, given = snakemake.params.job["device"], snakemake.input
    claim_gpu(device)
    assign(Path(given.model), given.sample, given.texts, snakemake.output[0], device)
