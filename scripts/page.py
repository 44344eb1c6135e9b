from pathlib import Path

from textkin.evaluation.exhibits import Report
from textkin.evaluation.page import write_page
from textkin.workflow.logs import logged

with logged(snakemake.log[0]):
    job = snakemake.params.job
    write_page([Report(**report) for report in job["reports"]], job["summary"], Path(snakemake.output[0]))
