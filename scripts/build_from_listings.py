from pathlib import Path

from textkin.corpus.arxiv import build
from textkin.corpus.records import Listings
from textkin.workflow.logs import logged

with logged(snakemake.log[0]):
    recipe = Listings(**snakemake.params.recipe)
    build(recipe, Path(snakemake.input.index), Path(snakemake.output[0]), snakemake.config["mirror"])
