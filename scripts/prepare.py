from pathlib import Path

from textkin.corpus.prepare import prepare
from textkin.corpus.store import save_labels
from textkin.settings import restore
from textkin.workflow.logs import logged

with logged(snakemake.log[0]):
    prepared = prepare(restore(snakemake.params.job), [Path(path) for path in snakemake.input])
    prepared.corpus.save(snakemake.output.corpus)
    save_labels(snakemake.output.labels, prepared.labels)
