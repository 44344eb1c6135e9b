import pytest
import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from tests.miniature import save_seq2seq
from textkin.augment import translation
from textkin.augment.translation import Translator, back_translate

TEXTS = ["the dog ran under the tree", "cat", "red fish blue fish", "bird over tree"]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return str(save_seq2seq(tmp_path_factory.mktemp("model"), TEXTS))


def run(texts, model, **settings):
    defaults = {"forward": model, "backward": model, "fraction": 1, "seed": 0, "device": torch.device("cpu")}
    return back_translate(texts, **defaults | settings)


def test_batches_give_the_round_trip_of_each_text_alone(model, monkeypatch):
    monkeypatch.setattr(translation, "BATCH_TEXTS", 3)
    monkeypatch.setattr(translation, "compute_dtype", lambda *_: torch.float32)
    tokenizer, network = AutoTokenizer.from_pretrained(model), AutoModelForSeq2SeqLM.from_pretrained(model)

    def translate(text):
        output = network.generate(**tokenizer(text, truncation=True, return_tensors="pt"), max_new_tokens=64)
        return tokenizer.decode(output[0], skip_special_tokens=True).strip()

    expected = [translate("back: " + translate("there: " + text)) for text in TEXTS]
    assert len(set(expected)) > 1
    assert run(TEXTS, model, forward_prompt="there: ", backward_prompt="back: ") == expected


@pytest.mark.parametrize(("fraction", "count"), [(0, 0), (0.25, 5), (1, 20)])
def test_only_the_fraction_is_translated(model, monkeypatch, fraction, count):
    monkeypatch.setattr(Translator, "_generate", lambda _, texts: [f"{text}!" for text in texts])
    texts = [str(number) for number in range(20)]
    variants = run(texts, model, fraction=fraction)
    assert [variant.removesuffix("!!") for variant in variants] == texts
    assert sum(variant.endswith("!!") for variant in variants) == count
    assert variants == run(texts, model, fraction=fraction)


def test_a_text_that_is_empty_at_any_stage_is_unchanged(model, monkeypatch):
    table = {"cat": "Katze", "Katze": "kitten", "dog": "Hund", "Hund": "", "fish": ""}
    monkeypatch.setattr(Translator, "_generate", lambda _, texts: [table[text] for text in texts])
    assert run(["cat", "dog", "fish", " "], model) == ["kitten", "dog", "fish", " "]


def test_a_text_beyond_the_models_limit_is_translated(model):
    assert len(run(["cat " * 500], model)) == 1


def test_a_model_that_cannot_be_loaded_raises_os_error(model, tmp_path):
    with pytest.raises(OSError, match="absent"):
        run(TEXTS, model, backward=str(tmp_path / "absent"))
