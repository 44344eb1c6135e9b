"""The package as users get it: in a new environment, and run from an empty folder."""

import shutil
import subprocess
import sys

import pytest

from tests.project import ROOT
from tests.samples import TICKETS

pytestmark = pytest.mark.install


def run(*command, cwd, status=0):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == status, done.stdout[-2000:] + done.stderr[-4000:]
    return done.stdout + done.stderr


def test_the_wheel_and_the_repository_install_and_run(tmp_path):
    programs, work = tmp_path / "environment/bin", tmp_path / "work"
    work.mkdir()
    shutil.copy(TICKETS, work)
    run(sys.executable, "-m", "venv", programs.parent, cwd=work)
    install = programs / "pip", "install", "--no-compile", "--constraint", ROOT / "constraints.txt"
    cluster = programs / "textkin", "cluster", "tickets.csv", "-o", "out", "--overwrite"
    workflow = programs / "textkin", "workflow", "--", "--config", "preset=demo", "methods=[kin,cgfn_c]", "seeds=1"
    run(programs / "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT, cwd=work)
    (wheel,) = tmp_path.glob("*.whl")

    # Without constraints, as the README says: the newest versions that the package admits must work.
    run(*install[:3], "--only-binary=:all:", wheel, cwd=work)
    installed = run(programs / "pip", "freeze", cwd=work)
    assert "torch" not in installed and "snakemake" not in installed
    assert "360 of 360 rows" in run(*cluster, cwd=work)
    assert "[research]" in run(*workflow, cwd=work, status=2)
    run(*install, f"{wheel}[research]", cwd=work)
    run(*workflow, cwd=work)
    assert "kin (ours)" in (work / "results/demo/index.html").read_text()

    run(programs / "pip", "uninstall", "--yes", "textkin", cwd=work)
    run(*install, f"git+file://{ROOT}", cwd=work)
    assert "360 of 360 rows" in run(*cluster, cwd=work)
    run(*workflow, "results=again", cwd=work)
    assert (work / "again/demo/index.html").exists()
