"""Writing into a user's folder so that nothing is lost and nothing is left half done."""

import json
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from textkin.errors import TextkinError
from textkin.files.ownership import RECORD, is_ours, recorded_entries
from textkin.storage import atomic, lock_folder, write_text

STAGE, JOURNAL = ".textkin-partial", "journal.json"
FILE_SUFFIXES = {".csv", ".tsv", ".xlsx", ".xls", ".parquet", ".json", ".jsonl", ".txt", ".html", ".pdf", ".gz"}

written: ContextVar[bool] = ContextVar("written", default=False)
"""Whether an output has taken its place, so that an interrupted command can say what it left behind."""


def check_file(path: Path, overwrite: bool, inputs: Sequence[Path | None] = ()) -> None:
    """Refuse to write a file in the place of a folder, of an input, or of a file in a folder that is an input."""
    if path.is_dir():
        raise TextkinError(f"{path} is a folder. Name a file for the output.")
    if os.path.lexists(path):
        _check_replaceable(path, overwrite, inputs, [path, *path.resolve().parents, *path.parent.resolve().parents])


@contextmanager
def replacing(path: Path, overwrite: bool, inputs: Sequence[Path | None] = ()) -> Iterator[Path]:
    """Yield a scratch file, which takes the place and the permissions of `path` if the block ends without an error."""
    check_file(path, overwrite, inputs)
    with atomic(path) as scratch:
        scratch.touch()
        if path.exists():
            shutil.copymode(path, scratch)
            scratch.chmod(scratch.stat().st_mode | 0o200)
        yield scratch
        check_file(path, overwrite, inputs)
    written.set(True)


@contextmanager
def staged(folder: Path, names: Sequence[str], overwrite: bool, inputs: Sequence[Path | None] = ()) -> Iterator[Path]:
    """Yield an empty folder, whose entries move into `folder` together if the block ends without an error.

    `names` are the entries to expect, so that a clash is refused before the work. Only textkin's own are replaced.
    """
    folder = folder.resolve()
    if folder.exists() and not folder.is_dir():
        raise TextkinError(f"{folder} is a file. Name a folder for the output.")
    if not folder.exists() and folder.suffix.lower() in FILE_SUFFIXES:
        raise TextkinError(
            f"The output is a folder of several files, not a {folder.suffix} file. Name it {folder.stem}."
        )
    recover(folder)
    _check_entries(folder, names, overwrite, inputs)
    stage = folder / STAGE if folder.exists() else folder.with_name(f".{folder.name}{STAGE}")
    with _locked(folder, stage):
        for left_by_a_killed_run in (stage / "new", stage / "old"):
            shutil.rmtree(left_by_a_killed_run, ignore_errors=True)
            left_by_a_killed_run.mkdir()
        yield stage / "new"
        new = sorted(path.name for path in (stage / "new").iterdir())
        _check_entries(folder, new, overwrite, inputs)
        if folder.exists():
            _swap(folder, stage, new, [name for name in recorded_entries(folder) if RECORD in new and name not in new])
        else:
            (stage / "new").rename(folder)
            written.set(True)


def recover(folder: Path) -> None:
    """Finish the swap of a run that was killed in the middle of it. Its new results were complete."""
    if (folder / STAGE / JOURNAL).exists():
        with _locked(folder, folder / STAGE):
            _move_in(folder, folder / STAGE, **json.loads((folder / STAGE / JOURNAL).read_bytes()))


@contextmanager
def _locked(folder: Path, stage: Path) -> Iterator[None]:
    """Keep other runs out. The stage is removed afterwards, unless it holds a part of an unfinished swap."""
    lock = lock_folder(folder, stage / "lock")
    try:
        stage.chmod(0o700)
        yield
    finally:
        lock.release()
        if not (stage / JOURNAL).exists():
            shutil.rmtree(stage, ignore_errors=True)


def _check_entries(folder: Path, names: Sequence[str], overwrite: bool, inputs: Sequence[Path | None]) -> None:
    for target in filter(os.path.lexists, (folder / name for name in names)):
        if not is_ours(target):
            what = "is a folder with other content" if target.is_dir() else f"is not listed in a {RECORD} of textkin's"
            raise TextkinError(f"{target} {what}, so it is never replaced. Move it, or choose another place.")
        _check_replaceable(target, overwrite or (target.is_dir() and not any(target.iterdir())), inputs, [target])


def _check_replaceable(target: Path, overwrite: bool, inputs: Sequence[Path | None], places: Sequence[Path]) -> None:
    if any(path and path.exists() and place.exists() and path.samefile(place) for path in inputs for place in places):
        raise TextkinError(f"Writing {target} would replace the input. Choose another place for the output.")
    if not overwrite:
        raise TextkinError(f"{target} exists. Choose another place, or ask to overwrite it (--overwrite).")


def _swap(folder: Path, stage: Path, new: list[str], outdated: list[str]) -> None:
    """Replace the entries one by one. An error undoes all, and after a kill the journal lets `recover` go on."""
    _keep_permissions(folder, stage / "new")
    try:
        write_text(stage / JOURNAL, json.dumps({"new": new, "outdated": outdated}))
        _move_in(folder, stage, new, outdated)
        written.set(True)
    except BaseException:
        for name in new + outdated:
            if name in new and not (stage / "new" / name).exists():
                (folder / name).rename(stage / "new" / name)
            if os.path.lexists(stage / "old" / name):
                (stage / "old" / name).rename(folder / name)
        (stage / JOURNAL).unlink(missing_ok=True)
        raise


def _move_in(folder: Path, stage: Path, new: list[str], outdated: list[str]) -> None:
    for name in [name for name in new if (stage / "new" / name).exists()] + outdated:
        if os.path.lexists(folder / name):
            (folder / name).rename(stage / "old" / name)
        if name in new:
            (stage / "new" / name).rename(folder / name)
    (stage / JOURNAL).unlink()


def _keep_permissions(folder: Path, new: Path) -> None:
    """Give each entry the permissions of the one that it replaces, and a further file those of the most private."""
    pairs = [(path, folder / path.relative_to(new)) for path in new.rglob("*")]
    shared = 0o777
    for path, old in pairs:
        if old.exists():
            shutil.copymode(old, path)
            shared &= old.stat().st_mode | 0o711
    for path, old in pairs:
        if not old.exists():
            path.chmod(path.stat().st_mode & shared)
