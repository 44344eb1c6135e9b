from collections import Counter

import numpy as np
import pytest
import torch

from tests.miniature import MAX_TOKENS, save_bert, save_distilbert, save_roberta
from textkin.augment import masked_model
from textkin.augment.contextual import ContextualWordEmbsAug, substitute
from textkin.augment.masked_model import Cloze, MaskedModel, Prediction
from textkin.progress import Lines, displaying

CPU = torch.device("cpu")
WORDS = ["the", "cat", "dog", "sat", "ran", "on", "mat", "red", "blue", "fish", "bird", "tree", "over", "under"]
TEXTS = ["the cat sat on the mat", "red fish blue fish", "the dog ran under the tree", "bird over tree", "cat"]


@pytest.fixture(scope="module", params=[save_bert, save_distilbert, save_roberta])
def model(request, tmp_path_factory):
    return str(request.param(tmp_path_factory.mktemp("model"), WORDS))


@pytest.fixture
def float32(monkeypatch):
    monkeypatch.setattr(masked_model, "compute_dtype", lambda *_: torch.float32)


def run(texts, model, rate=0.1, seed=0, device=CPU):
    return substitute(texts, model=model, rate=rate, seed=seed, device=device)


def changed(text, variant):
    return [index for index, (a, b) in enumerate(zip(text.split(), variant.split(), strict=True)) if a != b]


@pytest.mark.parametrize(("size", "rate", "count"), [(1, 0.1, 1), (10, 0.1, 1), (11, 0.1, 2), (30, 0.9, 10)])
def test_the_number_of_replacements_is_rounded_up_and_capped(model, size, rate, count):
    text = " ".join((WORDS * 3)[:size])
    assert len(changed(text, run([text], model, rate)[0])) == count


def test_everything_but_the_replaced_words_is_kept(model):
    literal = "<mask>" if "<mask>" in MaskedModel(model, CPU, 1).tokenizer.all_special_tokens else "[MASK]"
    before, after = f"\t☃ {literal}  ", " ,!\u00a0… 😀\n"
    [variant] = run([f"{before}cat{after}"], model, rate=1)
    word = variant.removeprefix(before).removesuffix(after)
    assert word.isalnum()
    assert word != "cat"


def test_a_word_of_several_tokens_is_replaced_whole(model):
    [variant] = run(["catzq's"], model)
    assert variant.isalnum()
    assert "zq" not in variant


def test_texts_without_replaceable_words_are_unchanged(model):
    texts = ["", "  ", "?!", "☃", "中文"]
    assert run(texts, model) == texts
    assert run([], model) == []


def test_a_long_text_is_edited_within_the_models_limit(model):
    text = " ".join(WORDS * 50)
    positions = changed(text, run([text], model)[0])
    assert len(positions) in (6, 7)  # A tenth of the words that fit.
    assert max(positions) < MAX_TOKENS


def test_a_variant_depends_on_the_seed_but_not_on_other_texts(model, float32, monkeypatch):
    monkeypatch.setattr(masked_model, "CPU_BATCH_TOKENS", 16)
    texts = [*TEXTS, "the dog sat on the cat", TEXTS[0]]
    augmenter = ContextualWordEmbsAug(model, rate=0.3, seed=0, device=CPU)
    together = augmenter.augment(texts)
    assert together == [augmenter.augment(text)[0] for text in texts]
    assert together != run(texts, model, rate=0.3, seed=1)


def test_predictions_match_a_plain_pass_over_each_text(model, float32):
    backend, lines = MaskedModel(model, CPU, top_k=5), []
    clozes = [Cloze(backend.tokenizer(text).input_ids, [1, 2][: 1 + index % 2]) for index, text in enumerate(TEXTS)]
    with displaying(Lines(lines.append)):
        predictions = dict(backend.predict(clozes))
    assert lines == [f"Rewriting the texts with {model}"]
    for index, cloze in enumerate(clozes):
        expected = backend.network(torch.tensor([cloze.ids])).logits[0, cloze.gaps].detach().topk(5)
        np.testing.assert_array_equal(predictions[index].tokens, expected.indices)
        np.testing.assert_allclose(predictions[index].logits, expected.values, atol=1e-5)


def test_the_pick_is_uniform_among_the_ten_likeliest_other_words(model):
    augmenter = ContextualWordEmbsAug(model, rate=0.1, seed=0, device=CPU)
    tokens = {word: token for token, word in augmenter.model.words.items()}
    others = [word for word in WORDS if word != "cat"]
    ranked = [*augmenter.model.tokenizer.all_special_ids, tokens["cat"], *(tokens[word] for word in others)]
    prediction = Prediction(np.array([ranked]), -30.0 * np.arange(len(ranked))[None])
    draft = augmenter._draft("cat")
    picks = Counter(augmenter._fill(draft, prediction) for _ in range(2000))
    assert picks == pytest.approx(dict.fromkeys(others[:10], 200), abs=50)


def test_an_initial_capital_is_kept(tmp_path):
    variants = run([f"{word.capitalize()}." for word in WORDS], str(save_bert(tmp_path, WORDS)))
    assert all(variant == variant.capitalize() for variant in variants)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_cuda_replaces_the_same_positions(model):
    on_gpu = run(TEXTS, model, device=torch.device("cuda"))
    assert list(map(changed, TEXTS, on_gpu)) == list(map(changed, TEXTS, run(TEXTS, model)))
