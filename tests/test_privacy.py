"""A run with its models at hand opens no connection, and writes only to its output and its cache."""

import os
import re
import shutil
import subprocess
import sys

import pytest
from huggingface_hub.constants import HF_HUB_CACHE

from tests.samples import TICKETS
from textkin.encoders.choice import SMALL_ENCODER
from textkin.encoders.source import Source


def cluster(folder, *tracer, encoder):
    """Run with none of the variables that silence telemetry, and with a home and a scratch folder that are empty."""
    (home := folder / "home").mkdir()
    environment = {name: os.environ[name] for name in ("PATH", "PYTHONPATH", "SYSTEMROOT") if name in os.environ}
    environment |= {"HOME": home, "TMPDIR": home, "TEXTKIN_CACHE": folder / "cache", "HF_HUB_CACHE": HF_HUB_CACHE}
    command = sys.executable, "-B", "-m", "textkin", "cluster", TICKETS, "-k", "3", "--encoder", encoder
    subprocess.run([*tracer, *command, "-o", folder / "out"], env=environment, cwd=home, check=True)


def test_nothing_is_left_in_the_home_folder(tiny_bert, tmp_path):
    cluster(tmp_path, encoder=tiny_bert)
    assert (tmp_path / "out/clustered.csv").exists() and not list((tmp_path / "home").iterdir())


@pytest.mark.downloads
@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace, which also sees what compiled libraries do")
def test_no_socket_is_opened_and_no_other_file_written(tmp_path):
    Source.find(SMALL_ENCODER)
    calls = "trace=socket,connect,/^(open|creat|mkdir|rename|link|symlink)"
    cluster(tmp_path, "strace", "-f", "--seccomp-bpf", "-e", calls, "-o", tmp_path / "trace", encoder="auto")
    trace = (tmp_path / "trace").read_text()
    writes = re.findall(r"^.*(?:O_WRONLY|O_RDWR|O_CREAT|mkdir|rename|link(?:at)?\().*$", trace, re.MULTILINE)
    paths = {path for line in writes if "EEXIST" not in line for path in re.findall(r'"(/[^"]*)"', line)}
    allowed = rf"{tmp_path}/(cache|\.?out)|/dev/"
    assert any("clustered.csv" in path for path in paths) and "AF_INET" not in trace
    assert not {path for path in paths if not re.match(allowed, path)}
