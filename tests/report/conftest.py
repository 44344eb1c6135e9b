"""A folder of results with awkward texts and names, for the tests in every browser."""

import numpy as np
import pandas as pd
import pytest

from textkin.cli import main

HOSTILE = "</script><script>window.hacked=1</script><img src=x onerror=window.hacked=1> <b>bold</b> {{7*7}} %{x} $a$"
HEBREW = "כרטיס אשראי (חדש)"
TEAMS = ["Customer services department, north", "Customer services department, south"]
ADDED = [
    HOSTILE,
    "I won't pay the café",
    "İİİ İzmir Refund of my card",
    f"{'and so on, ' * 60}needle at the end",
    "=1+1",
]
LINES = "[...document.querySelectorAll('#tree [aria-level=\"1\"]')]"
SIZES = f"{LINES}.map(line => [line.querySelector('bdi').textContent, +line.querySelector('.size').textContent])"


def clustered(folder, table, *options):
    table.to_csv(folder / "<i>in.csv", index=False)
    arguments = [str(folder / "<i>in.csv"), "-o", str(folder / "out"), "--encoder=none", "-q"]
    assert main(["cluster", *arguments, *options]) == 0
    return folder / "out"


def rows_of(folder):
    return pd.read_csv(folder / "clustered.csv", keep_default_na=False, dtype=str)


@pytest.fixture(scope="session")
def results(tmp_path_factory, themes):
    """Three clusters with six sub-themes. The first five rows have `ADDED`, and the last 80 copy two texts."""
    places = np.argsort(themes[1], kind="stable")[[*range(120), *[118] * 50, *[119] * 30]]
    texts, classes = np.array(themes[0], object)[places], themes[1][places]
    texts[: len(ADDED)] += [f" {words}" for words in ADDED]
    table = pd.DataFrame({"text": texts, "class": np.array([HOSTILE, "1", "2"])[np.append(classes[5:], [0] * 5)]})
    table[HOSTILE], table["stars"] = TEAMS * 100, 1 + classes + np.arange(200) % 3
    table["day"] = np.datetime64("2026-01-01") + np.arange(200)
    options = ["-k3,6", "--no-clean", "--label-column=class", f"--by={HOSTILE}", "--by=stars", "--by=day"]
    folder = clustered(tmp_path_factory.mktemp("report"), table, *options)
    pd.DataFrame({"cluster": [1, 2], "cluster_name": [HOSTILE, HEBREW]}).to_csv(folder.parent / "n.csv", index=False)
    assert main(["rename", str(folder), str(folder.parent / "n.csv"), "-q"]) == 0
    return folder
