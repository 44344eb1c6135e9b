"""The entries of a subword vocabulary that can stand in a text as words."""

from typing import Any


def whole_words(tokenizer: Any) -> dict[int, str]:
    """Map token ids to words, leaving out special tokens, punctuation and continuation pieces.

    Tokenizers mark word boundaries in different ways, so each token is decoded after a letter: those that begin
    a word come out with a space before them.
    """
    backend = tokenizer.backend_tokenizer
    letter = backend.encode("a", add_special_tokens=False).ids
    decoded = backend.decode_batch([[*letter, token] for token in range(len(tokenizer))], skip_special_tokens=True)
    words = (pair.lstrip().partition(" ")[2] for pair in decoded)
    return {token: word for token, word in enumerate(words) if word.isalnum()}
