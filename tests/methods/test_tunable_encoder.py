import numpy as np
import pytest
import torch
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer.modules import Dense, Normalize, Pooling, Transformer

from tests.miniature import save_distilbert, save_electra, save_mpnet, save_static, save_xlm_roberta
from textkin.encoders.tokens import Tokens
from textkin.encoders.torch_encoder import TorchEncoder
from textkin.methods.neural import tunable_encoder
from textkin.methods.neural.packing import PACKABLE, attention_by_length, attention_with_padding, blocks_by_length
from textkin.methods.neural.trainer import adam
from textkin.methods.neural.tunable_encoder import TunableEncoder

CPU = torch.device("cpu")
TEXTS = ["apple bread", "engine brake wheel clutch", "", "honey melon", "violin " * 40, "piano", "gear tyre opera"]
WORDS = sorted(set(" ".join(TEXTS).split()))


@pytest.fixture(params=[*sorted(PACKABLE), "mpnet", "static", "first token and dense"])
def folder(request, tiny_bert, tiny_roberta, tmp_path):
    if request.param == "first token and dense":
        SentenceTransformer(modules=[Transformer(tiny_bert), Pooling(32, "cls"), Dense(32, 8), Normalize()]).save(
            str(tmp_path)
        )
        return str(tmp_path)
    savers = {"distilbert": save_distilbert, "electra": save_electra, "xlm-roberta": save_xlm_roberta}
    savers |= {"mpnet": save_mpnet, "static": save_static}
    return {"bert": tiny_bert, "roberta": tiny_roberta}.get(request.param) or str(
        savers[request.param](tmp_path, WORDS)
    )


def test_vectors_and_gradients_equal_the_padded_encoders(folder, device_name, monkeypatch):
    monkeypatch.setitem(tunable_encoder.BLOCK_TOKENS, device_name, 20)
    plain, quick = (kind(folder, torch.device(device_name)).eval() for kind in (TorchEncoder, TunableEncoder))
    tokens = plain.tokenise(TEXTS, 16)
    tokens.erased[1, 2] = True
    expected, found = plain(tokens), quick(tokens)
    torch.testing.assert_close(found, expected, atol=1e-4, rtol=1e-4)
    direction = torch.randn_like(expected)
    ((expected + found) * direction).sum().backward()
    for ours, theirs in zip(quick.parameters(), plain.parameters(), strict=True):
        torch.testing.assert_close(ours.grad, theirs.grad, atol=1e-3, rtol=1e-3)


def test_attention_with_padding_equals_attention_by_length(rng):
    present = torch.arange(9) < torch.tensor(np.sort(rng.integers(1, 10, 12)))[:, None]
    places = present.flatten().nonzero()[:, 0]
    inputs = [torch.randn(len(places), 3, 8, requires_grad=True) for _ in range(3)]
    found = attention_with_padding(present, places)(inputs, 0.3, 0)
    expected, direction = attention_by_length(present)(inputs, 0.3, 0), torch.randn_like(found)
    torch.testing.assert_close(found, expected)
    torch.testing.assert_close(*(torch.autograd.grad(output, inputs, direction) for output in (found, expected)))


def test_dropping_unused_words_changes_no_update(tiny_bert):
    whole, reduced = (TunableEncoder(tiny_bert, CPU).eval() for _ in range(2))
    tokens = whole.tokenise(TEXTS, 16)
    reduced.keep_words(tokens.ids)
    assert len(reduced.transformer.get_input_embeddings().weight) == len(WORDS) + 3
    for encoder in (whole, reduced):
        optimiser = adam(encoder.parameters(), 0.01)
        for rows in np.array_split(np.arange(len(TEXTS)), 3):  # A word moves on after its batch, by Adam's momentum.
            optimiser.zero_grad()
            encoder(tokens.take(rows))[:, 0].sum().backward()
            optimiser.step()
    torch.testing.assert_close(reduced(tokens), whole(tokens))


def test_dropout_has_the_spread_of_the_librarys(tiny_bert, device_name):
    torch.manual_seed(0)
    plain, quick = (kind(tiny_bert, torch.device(device_name)).train() for kind in (TorchEncoder, TunableEncoder))
    tokens = plain.tokenise(TEXTS[1:2] * 1000, 6)
    assert quick(tokens).std(0).mean().item() == pytest.approx(plain(tokens).std(0).mean().item(), rel=0.04)


def test_blocks_hold_every_row_once_in_order_of_length(rng):
    lengths = rng.integers(2, 33, 300)
    blocks = blocks_by_length(lengths, 500)
    assert sorted(np.concatenate(blocks)) == list(range(300))
    assert (np.diff(lengths[np.concatenate(blocks)]) >= 0).all()
    assert all(400 < lengths[block].sum() <= 500 + 32 for block in blocks)


def test_views_of_different_widths_are_joined(tiny_bert):
    tokens = TorchEncoder(tiny_bert, CPU).tokenise(TEXTS, 16)
    joined = Tokens.joined([tokens.take(np.array([0, 2])), tokens.take(np.array([1]))])
    torch.testing.assert_close(joined, tokens.take(np.array([0, 2, 1])))
