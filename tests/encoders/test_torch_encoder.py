import numpy as np
import pytest
import torch
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer.modules import BoW

from tests.miniature import save_static
from textkin.augment.views import NoisyEmbeddings
from textkin.corpus.store import Corpus
from textkin.encoders.torch_encoder import TorchEncoder
from textkin.errors import NotAvailable, TextkinError
from textkin.features.base import Inputs
from textkin.features.embeddings import Embeddings

TEXTS = ["apple bread", "engine brake wheel clutch", "", "apple bread", "violin " * 200]


def test_vectors_equal_those_of_sentence_transformers(tiny_bert, device_name):
    feature = Embeddings(encoder=tiny_bert, max_tokens=256, precision="float32")
    expected = SentenceTransformer(tiny_bert, device="cpu").encode(TEXTS)
    np.testing.assert_allclose(Inputs(Corpus(2, TEXTS), device=device_name)[feature], expected, atol=1e-4)


def test_erasing_equals_feeding_a_zero_word_embedding(tiny_bert):
    encoder = TorchEncoder(tiny_bert, torch.device("cpu")).eval()
    tokens = encoder.tokenise(TEXTS[1:2], 16).take(np.arange(1))
    tokens.erased[0, 2] = True
    transformer = encoder.model.transformers_model
    words = transformer.get_input_embeddings()(tokens.ids).detach()
    words[0, 2] = 0
    torch.testing.assert_close(encoder(tokens), transformer(inputs_embeds=words).last_hidden_state.mean(1))


@pytest.mark.parametrize("strategy", ["te0.5", "tr0.5"])
def test_noise_changes_vectors_and_each_draw_repeats(tiny_bert, themes, strategy):
    def draw(number):
        return Inputs(Corpus(3, themes[0]))[
            NoisyEmbeddings(encoder=tiny_bert, max_tokens=16, strategy=strategy, draw=number)
        ]

    np.testing.assert_array_equal(draw(0), draw(0))
    assert (draw(0) != draw(1)).any(axis=1).mean() > 0.9


def test_a_missing_model_is_a_plain_error(tmp_path):
    with pytest.raises(TextkinError, match="could not be loaded"):
        TorchEncoder(str(tmp_path / "absent"), torch.device("cpu"))


@pytest.mark.parametrize("strategy", ["none", "te0.5", "tr0.5"])
def test_a_static_model_embeds_as_in_sentence_transformers_and_takes_noise(strategy, tmp_path, device_name):
    folder = str(save_static(tmp_path, set(" ".join(TEXTS).split())))
    feature = NoisyEmbeddings(encoder=folder, max_tokens=256, precision="float32", strategy=strategy, draw=0)
    found = Inputs(Corpus(2, TEXTS), device=device_name)[feature]
    assert np.allclose(found, SentenceTransformer(folder, device="cpu").encode(TEXTS), atol=1e-5) == (
        strategy == "none"
    )


def test_a_model_without_tokens_is_refused_by_name(tmp_path):
    SentenceTransformer(modules=[BoW(["apple", "bread"])], device="cpu").save(str(tmp_path))
    with pytest.raises(NotAvailable, match="begins with a BoW"):
        Inputs(Corpus(2, TEXTS))[Embeddings(encoder=str(tmp_path), max_tokens=8)]
