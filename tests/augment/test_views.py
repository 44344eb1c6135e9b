import pytest

from textkin.augment.views import Augmenters, BackTranslation, Translators
from textkin.errors import NotAvailable, TextkinError
from textkin.features.base import load_feature
from textkin.methods.registry import create


@pytest.mark.parametrize("name", ["be", "xx0.1", "be0", "be2", "be0.1.1", "none0.1", ""])
def test_bad_strategies_are_refused(name):
    with pytest.raises(TextkinError, match="Unknown augmentation"):
        create("hapl", views=[name, "te0.1"])


@pytest.mark.parametrize("strategy", ["be0.1", "eda0.1", "te0.1"])
def test_a_single_strategy_draws_twice_and_shares_its_first_draw_with_hybrids(strategy):
    single = create("hapl", finetune=False, views=[strategy, strategy])
    hybrid = create("hapl", finetune=False, views=["rb0.1", strategy])
    assert single.embedded_draws(0) != single.embedded_draws(1)
    assert single.embedded_draws(0) == hybrid.embedded_draws(1)


def test_missing_translators_are_recorded_as_the_reason_and_nothing_takes_their_place(inputs, tmp_path):
    view = BackTranslation(translators=Translators(forward=str(tmp_path / "en-de")), draw=0)
    inputs.store(view, tmp_path / "view.npz")
    with pytest.raises(NotAvailable, match="en-de"):
        load_feature(tmp_path / "view.npz")


def test_eda_without_wordnet_works_and_says_so(inputs, tiny_bert):
    method = create("hapl", views=["eda0.1", "eda0.1"], augmenters=Augmenters(bert=tiny_bert, wordnet=None))
    assert "WordNet" in method.caveats()[0]
    assert sum(a != b for a, b in zip(inputs[method.rewriting(0)], inputs.texts, strict=True)) > 60
