from textkin.corpus.store import load_labels
from textkin.evaluation.records import write_records
from textkin.evaluation.scoring import run_record
from textkin.methods.fits import load_fits
from textkin.workflow.logs import logged

with logged(snakemake.log[0]):
    labels = load_labels(snakemake.input.labels)
    facts = {**snakemake.wildcards, **snakemake.params.job["facts"]}
    fits = [fit for path in snakemake.input.fits for fit in load_fits(path)]
    write_records(snakemake.output[0], [run_record(fit, labels, **facts) for fit in fits])
