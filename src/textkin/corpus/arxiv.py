"""Building a labelled set of abstracts from pinned daily arXiv listings."""

import csv
import gzip
import hashlib
import io
import json
import logging
import shutil
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from textkin.corpus.download import REMEDY, Unreachable, download, fetch, verify
from textkin.corpus.records import Listings, RemoteFile
from textkin.errors import TextkinError
from textkin.storage import atomic

log = logging.getLogger(__name__)


def build(recipe: Listings, index: Path, target: Path, mirror: str | None) -> None:
    """Write the set as a gzipped CSV file. A mirror may hold it ready-made under `derived/`."""
    folder = target.with_name("listings")
    table = _ready_made(target.name, mirror) or select(_papers(recipe, index, folder, mirror), recipe.limits)
    verify(table, recipe.checksum, target.name)
    with atomic(target) as scratch:
        scratch.write_bytes(gzip.compress(table, mtime=0))
    shutil.rmtree(folder, ignore_errors=True)


def select(papers: Iterable[dict], limits: dict[str, int]) -> bytes:
    """Drop repeated ids and texts, order by the hash of the id, and keep the first of each wanted category."""
    ids = set()
    rows: dict[str, tuple[str, str, str]] = {}
    for paper in papers:
        text = " ".join((paper["summary"] or "").split())
        if text and paper["categories"] and paper["id"] not in ids:
            ids.add(paper["id"])
            rows.setdefault(text, (hashlib.sha256(paper["id"].encode()).hexdigest(), paper["categories"][0], text))
    table, taken = io.StringIO(), Counter[str]()
    writer = csv.writer(table, lineterminator="\n")
    writer.writerow(["text", "label"])
    for _, category, text in sorted(rows.values()):
        if taken[category] < limits.get(category, 0):
            taken[category] += 1
            writer.writerow([text, category])
    return table.getvalue().encode()


def _ready_made(name: str, mirror: str | None) -> bytes | None:
    try:
        return gzip.decompress(fetch(f"/derived/{name}", mirror)) if mirror else None
    except Unreachable:
        log.info("The mirror has no derived/%s; building it from the listings", name)
        return None
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise TextkinError(f"The mirror's derived/{name} is damaged ({error}). {REMEDY}") from error


def _papers(recipe: Listings, index: Path, folder: Path, mirror: str | None) -> Iterator[dict]:
    """Listings stay in `folder` until the set is finished, so an interrupted build resumes."""
    for line in index.read_text().splitlines():
        sha256, name = line.split()
        if not (folder / name).exists():
            download(RemoteFile(url=f"{recipe.url}/{name}", checksum=f"sha256:{sha256}"), folder / name, mirror)
        yield from map(json.loads, (folder / name).read_bytes().splitlines())
