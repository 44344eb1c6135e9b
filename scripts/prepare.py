from pathlib import Path

from textkin.corpus.prepare import prepare
from textkin.corpus.store import save_labels
from textkin.settings import restore
from textkin.workflow.logs import logged
from textkin.workflow.shards import learned_count

with logged(snakemake.log[0]):
    source = restore(snakemake.params.job)
    for learned in snakemake.input.learned:
        source = source.model_copy(update={"n_clusters": learned_count(learned)})
    prepared = prepare(source, [Path(path) for path in snakemake.input.sources])
    prepared.corpus.save(snakemake.output.corpus)
    save_labels(snakemake.output.labels, prepared.labels)
