"""The package as users get it: in a new environment, and run from an empty folder."""

import os
import re
import shutil
import subprocess
import sys
import tomllib

import pytest

from tests.project import ROOT
from tests.samples import FRENCH, GERMAN, TICKETS

pytestmark = pytest.mark.install
OLDEST_PYTHON, NEWEST_PYTHON = "3.11", "3.14"  # ONNX Runtime has no wheels for 3.15.
SESSION = """
import pandas as pd
from textkin import TextClusterer

table = pd.read_csv("tickets.csv")
table.to_excel("tickets.xlsx", index=False)
table.to_parquet("tickets.parquet")
fitted = TextClusterer(6).fit(table["text"])
fitted.save("saved")
assert (TextClusterer.load("saved").predict(table["text"]) == fitted.labels_).all()
"""


def run(*command, cwd, status=0):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(list(map(str, command)), cwd=cwd, env=environment, capture_output=True, text=True)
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


def lower_bounds():
    wanted = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    return [re.sub(r">=([^,]+).*", r"==\1", requirement) for requirement in wanted]


@pytest.mark.skipif(not shutil.which("micromamba"), reason="needs micromamba, to get other Pythons")
@pytest.mark.parametrize(("python", "pins"), [(OLDEST_PYTHON, lower_bounds()), (NEWEST_PYTHON, [])], ids=["old", "new"])
def test_the_light_install_needs_no_compiler_with_the_oldest_and_the_newest_versions(python, pins, tmp_path):
    programs = tmp_path / "environment/bin"
    run(
        "micromamba",
        "create",
        "-y",
        "-p",
        programs.parent,
        "-c",
        "conda-forge",
        f"python={python}",
        "pip",
        cwd=tmp_path,
    )
    run(programs / "pip", "install", "--no-compile", "--only-binary=:all:", ROOT, *pins, cwd=tmp_path)
    shutil.copy(TICKETS, tmp_path)
    (tmp_path / "mixed.txt").write_text("\n".join(GERMAN + FRENCH), encoding="utf-8")
    (tmp_path / "empty.txt").touch()
    run(programs / "python", "-c", SESSION, cwd=tmp_path)
    cluster = programs / "textkin", "cluster", "-o", "out", "--overwrite"
    for suffix in ("csv", "xlsx", "parquet"):
        assert "360 of 360 rows" in run(*cluster, f"tickets.{suffix}", cwd=tmp_path)
    assert "German" in run(*cluster, "mixed.txt", "-k", 3, cwd=tmp_path)
    assert "Traceback" not in run(*cluster, "empty.txt", cwd=tmp_path, status=2)
