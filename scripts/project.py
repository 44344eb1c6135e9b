from textkin.corpus.store import load_labels
from textkin.evaluation.projection import map_records
from textkin.evaluation.records import write_records
from textkin.methods.fits import load_fits
from textkin.workflow.logs import logged

with logged(snakemake.log[0]):
    fit, labels = load_fits(snakemake.input.fit)[0], load_labels(snakemake.input.labels)
    write_records(snakemake.output[0], map_records(fit, labels, **snakemake.wildcards))
