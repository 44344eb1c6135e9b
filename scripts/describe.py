from textkin.corpus.store import Corpus, load_labels
from textkin.evaluation.records import write_records
from textkin.evaluation.statistics import dataset_facts
from textkin.features.base import load_feature
from textkin.workflow.logs import logged

with logged(snakemake.log[0]):
    corpus, labels = Corpus.load(snakemake.input.corpus), load_labels(snakemake.input.labels)
    terms = load_feature(snakemake.input.tfidf[0]).shape[1]
    write_records(snakemake.output[0], [dataset_facts(snakemake.wildcards.dataset, corpus, labels, terms)])
