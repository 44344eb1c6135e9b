"""The Git commit of the running code."""

import shutil
import subprocess
from pathlib import Path

from textkin.fingerprint import PACKAGE


def current_commit(package: Path = PACKAGE) -> str | None:
    """Name the commit that `package` is checked out from, with `-dirty` if its checkout has uncommitted changes.

    An installed copy has none, even if it lies inside some other repository. Changes under results/ do not count.
    """

    def git(*arguments: str) -> str:
        return subprocess.run(["git", "-C", package, *arguments], capture_output=True, text=True).stdout.strip()

    if not (shutil.which("git") and git("ls-tree", "HEAD", "__init__.py")):
        return None
    changes = git("--no-optional-locks", "status", "--porcelain", "--untracked-files=no", "--", ":/", ":/!results")
    return git("rev-parse", "HEAD") + ("-dirty" if changes else "")
