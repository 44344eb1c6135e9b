"""Replacing a folder of clusters on a rerun, without losing what the user has edited or taught there."""

import hashlib
import shutil
from collections.abc import Callable
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from textkin.files.destination import staged
from textkin.outputs.folder import CLUSTERS, FILES, LEVELS, REPORT, ROWS
from textkin.storage import write_text


def publish(write: Callable[[Path], object], folder: Path, receipt: Path) -> Path | None:
    """Write results into `folder`. `receipt` is a file that remembers which tables were last written there.

    If the tables come out as they did then, the folder stays as it is, with any edits. Otherwise a folder that was
    edited is first moved aside, and its new path is returned.
    """
    last, kept = receipt.read_text() if receipt.exists() else None, None
    stem = f".{folder.name}.fresh."
    for left_by_a_killed_run in folder.parent.glob(f"{stem}*"):
        shutil.rmtree(left_by_a_killed_run)
    with TemporaryDirectory(prefix=stem, dir=folder.parent) as scratch:
        write(fresh := Path(scratch))
        tables = _digest(fresh)
        if tables == last and all((folder / name).exists() for name in FILES):
            (folder / REPORT).touch()
            return None
        if folder.exists() and any(folder.iterdir()) and _digest(folder) != last:
            kept = next(path for n in count(1) if not (path := folder.with_name(f"{folder.name}.edited-{n}")).exists())
            folder.rename(kept)
        with staged(folder, FILES, overwrite=True) as stage:
            for path in fresh.iterdir():
                shutil.move(path, stage)
    write_text(receipt, tables)
    return kept


def _digest(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in filter(Path.exists, (folder / name for name in (ROWS, CLUSTERS, LEVELS))):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()
