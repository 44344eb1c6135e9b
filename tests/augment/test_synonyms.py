import string

import pytest
import torch
from transformers import AutoModel, AutoTokenizer

from tests.miniature import save_bert, save_roberta
from textkin.augment import synonyms
from textkin.augment.synonyms import embedding_synonyms, wordnet_synonyms
from textkin.augment.vocabulary import whole_words
from textkin.errors import TextkinError

WORDS = ["cat", "dog", "fish"]


def test_wordnet_joins_the_senses_of_a_word(tmp_path):
    numbered = " ".join(f"v{number} 0" for number in range(11))
    files = {
        "data.noun": "  1 Licence\n01 06 n 02 car 0 Auto 0 000 | gloss\n02 06 n 02 car 1 cable_car 0 000 | gloss\n",
        "data.verb": f"03 29 v 0b {numbered} 000 | gloss\n",
        "data.adj": "04 00 s 02 abounding 0 galore(ip) 0 000 | gloss\n",
        "data.adv": "",
    }
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    lookup = wordnet_synonyms(tmp_path)
    assert lookup("Car") == ("auto", "cable car")
    assert lookup("auto") == ("car",)
    assert lookup("abounding") == ("galore",)
    assert len(lookup("v0")) == 10
    assert lookup("cars") == ()


def test_missing_wordnet_names_the_package(tmp_path):
    with pytest.raises(TextkinError, match="wordnet-base"):
        wordnet_synonyms(tmp_path)


def test_embedding_synonyms_are_the_nearest_whole_words(tmp_path, monkeypatch):
    monkeypatch.setattr(synonyms, "BLOCK_WORDS", 7)
    folder = save_bert(tmp_path, WORDS)
    tokens = AutoTokenizer.from_pretrained(folder).get_vocab()
    weights = AutoModel.from_pretrained(folder).get_input_embeddings().weight.detach()
    vectors = {word: weights[tokens[word]] for word in [*WORDS, *string.ascii_lowercase]}
    lookup = embedding_synonyms(str(folder))
    for word, vector in vectors.items():
        similarity = {other: torch.cosine_similarity(vector, vectors[other], dim=0) for other in vectors}
        assert list(lookup(word.upper())) == sorted(similarity, key=similarity.get, reverse=True)[1:11]
    assert lookup("zebra") == lookup("7") == ()


def test_whole_words_of_a_byte_level_vocabulary_follow_a_space(tmp_path):
    tokenizer = AutoTokenizer.from_pretrained(save_roberta(tmp_path, [*WORDS, "?"]))
    words = whole_words(tokenizer)
    assert set(WORDS) <= set(words.values())
    assert "?" not in words.values()
    assert all(tokenizer.decode([token]) == f" {word}" for token, word in words.items())
