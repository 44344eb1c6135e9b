import pandas as pd
import pytest

from tests.corpora import themed_texts
from tests.guidance.folders import run


@pytest.fixture
def table(tmp_path, monkeypatch):
    """Three themes of 50, 40 and 30 texts, as `in.csv` in the current folder."""
    monkeypatch.chdir(tmp_path)
    texts, classes = themed_texts([50, 40, 30])
    made = pd.DataFrame({"id": range(len(texts)), "text": texts, "topic": classes}).astype(str)
    made.to_csv("in.csv", index=False)
    return made


@pytest.fixture
def out(table):
    """Its three clusters, in the folder `out`."""
    run("cluster in.csv -o out --encoder none -k 3")


@pytest.fixture
def nested(table):
    """Its three clusters under two themes and above six, in the folder `out`."""
    run("cluster in.csv -o out --encoder none -k 3,2,6")
