import json

import pytest

from tests.corpora import themed_texts
from textkin import TextClusterer

PRIVATE = "Mrs Philippa Thistlewood has asthma, acct ZX44556677"


@pytest.mark.parametrize("private", [[PRIVATE], [PRIVATE, f"{PRIVATE} again"], [PRIVATE] * 30])
def test_names_hold_nothing_from_one_or_two_texts(private, tmp_path):
    model = TextClusterer(4, encoder="none").fit([*themed_texts([20, 20, 20])[0], *private])
    model.save(tmp_path / "model")
    names = str(json.loads((tmp_path / "model/model.json").read_text())["model"]["themes"]["names"]).lower()
    assert not any(word in names for word in ("philippa", "thistlewood", "asthma", "acct", "zx44"))
