from pathlib import Path

from textkin.corpus.download import download
from textkin.corpus.records import RemoteFile
from textkin.workflow.logs import logged

with logged(snakemake.log[0]):
    download(RemoteFile(**snakemake.params.file), Path(snakemake.output[0]), snakemake.config["mirror"])
