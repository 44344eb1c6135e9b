from pathlib import Path

from textkin.corpus.prepare import prepare
from textkin.corpus.store import save_labels
from textkin.settings import restore
from textkin.storage import read_state
from textkin.workflow.logs import logged

with logged(snakemake.log[0]):
    source = restore(snakemake.params.job)
    for learned in snakemake.input.learned:
        source = source.model_copy(update={"n_clusters": read_state(learned)["n_clusters"]})
    prepared = prepare(source, [Path(path) for path in snakemake.input.sources])
    prepared.corpus.save(snakemake.output.corpus)
    save_labels(snakemake.output.labels, prepared.labels)
