"""Time contextual substitution beside nlpaug's own loop: python benchmarks/augmentation.py FILE

FILE holds one text a line. Loading and a warm-up are not timed. nlpaug computes in float32, as it ships; textkin uses
bfloat16 where the processor has it. Set OMP_NUM_THREADS to fix the number of threads.
"""

import argparse
import random
import time
from pathlib import Path

import nlpaug.augmenter.word as naw
import torch
import transformers
from nlpaug.model import lang_models

from textkin.augment import contextual

MODELS = {"bert": "google-bert/bert-base-uncased", "roberta": "FacebookAI/roberta-base"}
RATE = 0.1
SAMPLE_WORDS = 9_000
NLPAUG_BATCH = 32


def repaired_nlpaug(kind: str, name: str) -> naw.ContextualWordEmbsAug:
    """Build nlpaug's augmenter with the least repair that makes it right under transformers 5.

    Its back ends call tokenizer methods that no longer exist, and let the model attend to padding.
    """
    backend = {"bert": lang_models.Bert, "roberta": lang_models.Roberta}[kind]
    backend.token2id = lambda self, token: self.tokenizer.convert_tokens_to_ids(token)
    backend.id2token = lambda self, index: self.tokenizer.convert_ids_to_tokens(index)
    augmenter = naw.ContextualWordEmbsAug(name, model_type=kind, aug_p=RATE, batch_size=NLPAUG_BATCH)
    network, padding = augmenter.model.model, augmenter.model.pad_id
    forward = network.forward
    network.forward = lambda input_ids, **_: forward(input_ids, attention_mask=input_ids.ne(padding).long())
    return augmenter


def samples(path: Path) -> tuple[list[str], list[str]]:
    """Draw distinct texts for textkin, and from those one batch with the same spread of lengths for nlpaug."""
    texts = sorted({line for line in path.read_text(encoding="utf-8").splitlines() if line.strip()})
    if not texts:
        raise SystemExit(f"{path} has no texts.")
    mean_words = sum(len(text.split()) for text in texts) / len(texts)
    size = min(len(texts), max(NLPAUG_BATCH, round(SAMPLE_WORDS / mean_words)))
    large = sorted(random.Random(0).sample(texts, size), key=len)
    count = min(NLPAUG_BATCH, size)
    return large, [large[int((rank + 0.5) * size / count)] for rank in range(count)]


def texts_a_second(augmenter: naw.ContextualWordEmbsAug, texts: list[str]) -> float:
    """Time one call, after a warm-up on a single text."""
    augmenter.augment(texts[:1])
    start = time.perf_counter()
    augmenter.augment(texts)
    return len(texts) / (time.perf_counter() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path, help="texts, one a line")
    large, small = samples(parser.parse_args().file)
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    random.seed(0)
    torch.manual_seed(0)

    print(f"Texts a second on {torch.get_num_threads()} thread(s): textkin on {len(large)}, nlpaug on {len(small)}")
    print(f"{'model':32}{'textkin':>9}{'nlpaug':>9}{'ratio':>9}")
    for kind, name in MODELS.items():
        augmenter = contextual.ContextualWordEmbsAug(name, rate=RATE, seed=0, device=torch.device("cpu"))
        ours, theirs = texts_a_second(augmenter, large), texts_a_second(repaired_nlpaug(kind, name), small)
        print(f"{name:32}{ours:9.1f}{theirs:9.1f}{ours / theirs:9.1f}", flush=True)


if __name__ == "__main__":
    main()
