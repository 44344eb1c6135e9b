"""Paraphrase texts by translating them into another language and back."""

import logging
import random
from collections.abc import Sequence

import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from textkin.devices import compute_dtype

logger = logging.getLogger(__name__)

MAX_NEW_TOKENS = 64
BATCH_TEXTS = 64
BATCHES_BETWEEN_REPORTS = 20


def back_translate(
    texts: Sequence[str],
    *,
    forward: str,
    backward: str,
    fraction: float,
    seed: int,
    device: torch.device,
    forward_prompt: str = "",
    backward_prompt: str = "",
) -> list[str]:
    """Send a random `fraction` of the texts through two models. The others, and any that come back empty, stay.

    The prompts go before each text, for models that must be told which way to translate.
    """
    # Both models load first, so that a missing one is reported before any time is spent.
    translators = {name: Translator(name, device) for name in dict.fromkeys([forward, backward])}
    chosen = random.Random(seed).sample(range(len(texts)), round(fraction * len(texts)))
    foreign = translators[forward].translate([texts[index] for index in chosen], forward_prompt)
    returned = dict(zip(chosen, translators[backward].translate(foreign, backward_prompt), strict=True))
    return [returned.get(index) or text for index, text in enumerate(texts)]


class Translator:
    """A sequence-to-sequence model, decoded greedily."""

    def __init__(self, name: str, device: torch.device) -> None:
        self.network = AutoModelForSeq2SeqLM.from_pretrained(name, dtype=compute_dtype(device, "auto"))
        self.network.to(device).eval()
        # A limit shipped with the model would compete with ours, and draw a warning for every batch.
        self.network.generation_config.max_length = None
        self.tokenizer = AutoTokenizer.from_pretrained(name)

    def translate(self, texts: Sequence[str], prompt: str = "") -> list[str]:
        """Translate in batches of similar length. A blank text gives an empty one, as the model would invent."""
        pending = sorted((text for text in dict.fromkeys(texts) if text.strip()), key=len)
        translations: dict[str, str] = {}
        for number, start in enumerate(range(0, len(pending), BATCH_TEXTS), start=1):
            batch = pending[start : start + BATCH_TEXTS]
            translations.update(zip(batch, self._generate([prompt + text for text in batch]), strict=True))
            if number % BATCHES_BETWEEN_REPORTS == 0 or len(translations) == len(pending):
                logger.info(
                    "%s has translated %d of %d texts", self.network.name_or_path, len(translations), len(pending)
                )
        return [translations.get(text, "") for text in texts]

    def _generate(self, texts: list[str]) -> list[str]:
        inputs = self.tokenizer(texts, padding=True, truncation=True, return_tensors="pt").to(self.network.device)
        outputs = self.network.generate(**inputs, max_new_tokens=MAX_NEW_TOKENS, num_beams=1, do_sample=False)
        return [text.strip() for text in self.tokenizer.batch_decode(outputs, skip_special_tokens=True)]
