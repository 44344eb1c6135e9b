"""Writing into a user's folder so that nothing is lost and nothing is left half done."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from textkin.errors import TextkinError
from textkin.storage import lock_folder

MODEL_ENTRIES = {"model.json", "arrays.npz", "assignments.npz", ".snakemake_timestamp", ".DS_Store"}


def check_free(targets: Sequence[Path], overwrite: bool, inputs: Sequence[Path] = ()) -> None:
    """An input is never replaced, and nor is a folder that holds more than a model."""
    for target in filter(os.path.lexists, targets):
        if any(path.exists() and target.exists() and path.samefile(target) for path in inputs):
            raise TextkinError(f"Writing {target} would replace the input. Choose another place for the output.")
        if target.is_dir() and not {path.name for path in target.iterdir()} <= MODEL_ENTRIES:
            raise TextkinError(f"{target} is a folder with other content. Choose another place for the output.")
        if not overwrite:
            raise TextkinError(f"{target} exists. Choose another place, or ask to overwrite it (--overwrite).")


@contextmanager
def staged(folder: Path, names: Sequence[str], overwrite: bool, inputs: Sequence[Path] = ()) -> Iterator[Path]:
    """Yield an empty folder, whose entries move into `folder` once the block has ended without an error."""
    folder = folder.resolve()
    if folder.exists() and not folder.is_dir():
        raise TextkinError(f"{folder} is a file. Name a folder for the output.")
    stage = folder / ".textkin-partial" if folder.exists() else folder.with_name(f".{folder.name}.textkin-partial")
    check_free([folder / name for name in names], overwrite, inputs)
    lock = lock_folder(folder, stage / "lock")
    try:
        for left_by_a_killed_run in (stage / "new", stage / "old"):
            shutil.rmtree(left_by_a_killed_run, ignore_errors=True)
            left_by_a_killed_run.mkdir()
        yield stage / "new"
        check_free([folder / name for name in names], overwrite, inputs)
        if folder.exists():
            _exchange(folder, stage, names)
        else:
            (stage / "new").rename(folder)
    finally:
        lock.release()
        shutil.rmtree(stage, ignore_errors=True)


def _exchange(folder: Path, stage: Path, names: Sequence[str]) -> None:
    """All old entries leave before a new one comes, and every move is undone if one fails."""
    moves = [(folder / name, stage / "old" / name) for name in names if os.path.lexists(folder / name)]
    moves += [(stage / "new" / name, folder / name) for name in names]
    done = []
    try:
        for source, target in moves:
            source.rename(target)
            done.append((source, target))
    except BaseException:
        for source, target in reversed(done):
            target.rename(source)
        raise
