"""Tiny transformers with random weights, saved with their tokenizers, so that tests need no download."""

import string
from pathlib import Path

import torch
import transformers
from tokenizers.pre_tokenizers import ByteLevel

MAX_TOKENS = 64
ENCODER_SIZE = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}


def save_bert(folder, words) -> Path:
    """Save an uncased masked language model that knows `words` whole and spells other ASCII words letter by letter."""
    tokenizer = _wordpiece_tokenizer(words)
    config = transformers.BertConfig(vocab_size=len(tokenizer), max_position_embeddings=MAX_TOKENS, **ENCODER_SIZE)
    # The pre-training class adds the pooler that AutoModel expects to the masked-word head.
    return _save(folder, transformers.BertForPreTraining, config, tokenizer)


def save_distilbert(folder, words) -> Path:
    """Save a DistilBERT masked language model with the vocabulary of `save_bert`."""
    tokenizer = _wordpiece_tokenizer(words, transformers.DistilBertTokenizer)
    config = transformers.DistilBertConfig(
        vocab_size=len(tokenizer), max_position_embeddings=MAX_TOKENS, dim=32, n_layers=2, n_heads=2, hidden_dim=64
    )
    return _save(folder, transformers.DistilBertForMaskedLM, config, tokenizer)


def save_roberta(folder, texts) -> Path:
    """Save a masked language model whose byte-level vocabulary is learned from `texts`."""
    tokenizer = _byte_level_tokenizer(texts)
    config = transformers.RobertaConfig(
        vocab_size=len(tokenizer), max_position_embeddings=MAX_TOKENS + 2, **ENCODER_SIZE
    )
    return _save(folder, transformers.RobertaForMaskedLM, config, tokenizer)


def save_mpnet(folder, words) -> Path:
    """Save an MPNet encoder that takes texts long enough for every bucket of its bias by distance."""
    tokenizer = _wordpiece_tokenizer(words)
    tokenizer.model_max_length = 140
    config = transformers.MPNetConfig(
        vocab_size=len(tokenizer), max_position_embeddings=142, initializer_range=0.3, **ENCODER_SIZE
    )
    return _save(folder, transformers.MPNetModel, config, tokenizer)


def save_electra(folder, words) -> Path:
    """Save an encoder of a family that textkin does not convert."""
    tokenizer = _wordpiece_tokenizer(words)
    config = transformers.ElectraConfig(vocab_size=len(tokenizer), embedding_size=16, **ENCODER_SIZE)
    return _save(folder, transformers.ElectraModel, config, tokenizer)


def save_xlm_roberta(folder, words) -> Path:
    """Save an XLM-RoBERTa encoder with the vocabulary of `save_bert`."""
    tokenizer = _wordpiece_tokenizer(words)
    config = transformers.XLMRobertaConfig(vocab_size=len(tokenizer), pad_token_id=0, **ENCODER_SIZE)
    return _save(folder, transformers.XLMRobertaModel, config, tokenizer)


def save_static(folder, words) -> Path:
    """Save a sentence-transformers model that only averages word embeddings."""
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import Normalize, StaticEmbedding

    tokenizer = _wordpiece_tokenizer(words)
    weights = torch.randn(len(tokenizer), 32, generator=torch.Generator().manual_seed(0))
    SentenceTransformer(modules=[StaticEmbedding(tokenizer, weights), Normalize()], device="cpu").save(str(folder))
    return Path(folder)


def save_seq2seq(folder, texts) -> Path:
    """Save an encoder-decoder model whose output is nonsense, but nonsense that depends on its input."""
    tokenizer = _byte_level_tokenizer(texts)
    config = transformers.BartConfig(
        vocab_size=len(tokenizer),
        max_position_embeddings=2 * MAX_TOKENS,
        d_model=32,
        init_std=0.5,
        **{
            f"{side}_{name}": size
            for side in ("encoder", "decoder")
            for name, size in {"layers": 1, "attention_heads": 2, "ffn_dim": 64}.items()
        },
    )
    return _save(folder, transformers.BartForConditionalGeneration, config, tokenizer)


def _wordpiece_tokenizer(words, tokenizer_class=transformers.BertTokenizer):
    characters = string.ascii_lowercase + string.digits
    tokens = [
        *("[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"),
        *string.punctuation,
        *characters,
        *(f"##{character}" for character in characters),
        *sorted(word.lower() for word in words),
    ]
    return tokenizer_class(vocab=_numbered(tokens), model_max_length=MAX_TOKENS)


def _byte_level_tokenizer(texts):
    tokens = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", *sorted(ByteLevel.alphabet())]
    untrained = transformers.RobertaTokenizer(vocab=_numbered(tokens), merges=[], model_max_length=MAX_TOKENS)
    return untrained.train_new_from_iterator([f" {text}" for text in texts], vocab_size=1000, show_progress=False)


def _numbered(tokens):
    return {token: index for index, token in enumerate(dict.fromkeys(tokens))}


def _save(folder, model_class, config, tokenizer):
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        model_class(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return Path(folder)
