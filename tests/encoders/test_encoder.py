import json
import shutil
import sqlite3
import stat
import sys

import numpy as np
import pytest
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer.modules import Pooling, Transformer

from tests import miniature
from tests.corpora import COMMON, THEMES, themed_texts
from textkin.encoders import cache
from textkin.encoders import encoder as encoding
from textkin.encoders.batches import equal_length_batches
from textkin.encoders.choice import SMALL_ENCODER, EncoderIdentity, usual_prefix
from textkin.encoders.conversion import Conversion
from textkin.encoders.encoder import TextEncoder
from textkin.encoders.lazy import LazyVectors
from textkin.encoders.openings import telling, window_count
from textkin.errors import TextkinError
from textkin.vectors import unit

WORDS = [word for theme in [*THEMES, COMMON] for word in theme]
TEXTS = [*themed_texts([4, 4, 4])[0], "apple", "unknown ☃ things!", " ".join(WORDS[:20])]


def vectors(encoder, texts, **more):
    return encoder.embed(texts, **more).vectors.astype(np.float32)


@pytest.mark.parametrize("family", ["bert", "distilbert", "roberta", "mpnet", "electra"])
def test_float32_agrees_with_sentence_transformers(family, tmp_path, device_name):
    texts = [*TEXTS[:13], " ".join(WORDS * 3)] if family == "mpnet" else TEXTS
    folder = str(getattr(miniature, f"save_{family}")(tmp_path, TEXTS if family == "roberta" else WORDS))
    expected = SentenceTransformer(folder, device="cpu").encode(texts, normalize_embeddings=True)
    found = vectors(TextEncoder.named(folder, "float32", device=device_name), texts)
    np.testing.assert_allclose(found, expected, atol=1e-3)


def test_a_model_that_pools_its_first_token(tiny_bert, tmp_path):
    model = SentenceTransformer(modules=[Transformer(tiny_bert), Pooling(32, "cls")], device="cpu")
    model.save(str(tmp_path))
    encoder = TextEncoder.named(str(tmp_path), "float32", device="cpu")
    assert encoder.source.pooling == "cls"
    np.testing.assert_allclose(vectors(encoder, TEXTS), model.encode(TEXTS, normalize_embeddings=True), atol=1e-3)


def saved_with(source, folder, include_prompt=True, **settings):
    transformer = Transformer(str(source))
    pooling = Pooling(32, "mean", include_prompt=include_prompt)
    SentenceTransformer(modules=[transformer, pooling], device="cpu", **settings).save(str(folder))
    return str(folder)


@pytest.mark.parametrize(
    ("family", "include_prompt"), [("bert", True), ("roberta", True), ("electra", True), ("bert", False)]
)
def test_a_models_prompt_and_width_are_honoured(family, include_prompt, tmp_path):
    base = getattr(miniature, f"save_{family}")(tmp_path / "base", TEXTS if family == "roberta" else WORDS)
    settings = {"prompts": {"topic": "piano apple: "}, "default_prompt_name": "topic", "truncate_dim": 20}
    folder = saved_with(base, tmp_path / "model", include_prompt, **settings)
    model = SentenceTransformer(folder, device="cpu")
    for prefix, prompt in [("auto", None), ("apple ", "apple "), ("", "")]:
        expected = model.encode(TEXTS, prompt=prompt, normalize_embeddings=True)
        found = vectors(TextEncoder.named(folder, "float32", device="cpu", prefix=prefix), TEXTS)
        np.testing.assert_allclose(found, expected, atol=1e-3)


@pytest.mark.parametrize("lower", [True, False])
def test_the_tokenizers_settings_overrule_its_file_on_letter_case(lower, tiny_bert, tmp_path):
    folder, texts = shutil.copytree(tiny_bert, tmp_path / "model"), [text.title() for text in TEXTS]
    tokenizer, settings = (json.loads((folder / f"tokenizer{end}.json").read_text()) for end in ("", "_config"))
    tokenizer["normalizer"]["lowercase"] = not lower
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    (folder / "tokenizer_config.json").write_text(json.dumps(settings | {"do_lower_case": lower}))
    expected = SentenceTransformer(str(folder), device="cpu").encode(texts, normalize_embeddings=True)
    np.testing.assert_allclose(
        vectors(TextEncoder.named(str(folder), "float32", device="cpu"), texts), expected, atol=1e-3
    )


def test_a_model_saved_without_a_prompt_goes_on_without_it(tiny_bert, tmp_path):
    folder = saved_with(tiny_bert, tmp_path, prompts={"a": "piano "}, default_prompt_name="a", truncate_dim=20)
    new = TextEncoder.named(folder, "int8", device="cpu")
    old = EncoderIdentity(**new.identity.model_dump(include={"name", "revision", "precision", "windows"}))
    vectors(new, TEXTS, cached=True)
    plain = vectors(TextEncoder.named(tiny_bert, "int8", device="cpu"), TEXTS)
    np.testing.assert_array_equal(vectors(TextEncoder(old), TEXTS, cached=True), plain)


def test_every_window_opens_with_the_prefix(tiny_bert):
    windower = TextEncoder.named(tiny_bert, device="cpu", prefix="piano: ").windower
    first, second = map(windower.tokenizer.decode, windower(["apple " * 500]).contents)
    assert first == second == "piano : " + " ".join(["apple"] * (miniature.MAX_TOKENS - 6))
    with pytest.raises(TextkinError, match="Shorten it"):
        TextEncoder.named(tiny_bert, device="cpu", prefix="piano " * 40).embed(TEXTS)


def test_the_e5_family_has_its_prefix():
    family = "intfloat/e5-small-v2", "intfloat/multilingual-e5-large", "/models/E5-base"
    others = SMALL_ENCODER, "intfloat/multilingual-e5-large-instruct", "/e5-small/mine", "vae5-base"
    assert {*map(usual_prefix, family)} == {"query: "} and {*map(usual_prefix, others)} == {None}


def test_a_model_that_bytes_would_distort_runs_in_float32(tiny_bert, tmp_path):
    model = SentenceTransformer(tiny_bert, device="cpu")
    model.transformers_model.embeddings.LayerNorm.bias.data[3] = 300  # An outlier, as RoBERTa has.
    for weights in model.transformers_model.encoder.parameters():
        weights.data *= 10 if weights.ndim == 2 else 1
    model.save(str(tmp_path))
    chosen = [TextEncoder.named(name, device="cpu").identity.precision for name in (tiny_bert, str(tmp_path))]
    assert chosen == ["int8", "float32"]


def test_a_gpu_without_sentence_transformers_leaves_the_work_to_the_cpu(tiny_bert, monkeypatch):
    expected = vectors(TextEncoder.named(tiny_bert, device="cpu"), TEXTS)
    monkeypatch.setattr(encoding, "has_usable_gpu", lambda: True)
    assert TextEncoder.named(tiny_bert).identity.precision == "float32"
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    np.testing.assert_array_equal(vectors(TextEncoder.named(tiny_bert), TEXTS), expected)


@pytest.mark.parametrize("file", ["graph.onnx", "words.npy", "checks.npz"])
@pytest.mark.parametrize("damage", ["zeroed", "cut short", "emptied", "deleted"])
def test_a_damaged_conversion_is_made_again_before_it_is_used(file, damage, tiny_bert, tmp_path, monkeypatch):
    monkeypatch.setenv("TEXTKIN_CACHE", str(tmp_path))
    encoder = TextEncoder.named(tiny_bert, device="cpu")
    expected, path = vectors(encoder, TEXTS), Conversion(encoder.source, "int8").folder / file
    sound = path.read_bytes()
    third = len(sound) // 3
    path.unlink()
    if damage != "deleted":
        zeroed = sound[:third] + bytes(third) + sound[2 * third :]
        path.write_bytes({"zeroed": zeroed, "cut short": sound[:third], "emptied": b""}[damage])
    np.testing.assert_array_equal(vectors(TextEncoder.named(tiny_bert, device="cpu"), TEXTS), expected)
    assert file == "checks.npz" or path.read_bytes() == sound


def test_another_version_of_the_graph_shares_no_vectors(tiny_bert, monkeypatch):
    encoder = TextEncoder.named(tiny_bert, device="cpu")
    vectors(encoder, TEXTS, cached=True)
    monkeypatch.setattr(cache, "GRAPH_VERSION", 2)
    assert cache.VectorCache(encoder.identity).get(TEXTS[:1]) == [None]


@pytest.mark.parametrize("precision", ["int8", "quick"])
@pytest.mark.parametrize("name", [None, pytest.param(SMALL_ENCODER, marks=pytest.mark.downloads)])
def test_bytes_are_close_and_the_same_in_any_batch(name, precision, tiny_bert, rng, monkeypatch):
    encoder = TextEncoder.named(name or tiny_bert, precision, device="cpu")
    together, order = vectors(encoder, TEXTS), rng.permutation(len(TEXTS))
    exact = vectors(TextEncoder.named(name or tiny_bert, "float32", device="cpu"), TEXTS)
    assert (together * exact).sum(axis=1).min() > {"int8": 0.99, "quick": 0.98}[precision]
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    np.testing.assert_array_equal(np.vstack([vectors(encoder, [text]) for text in TEXTS]), together)
    np.testing.assert_array_equal(vectors(encoder, [TEXTS[row] for row in order]), together[order])


def test_a_model_that_is_not_converted_runs_in_batches_whose_shape_only_the_length_decides(tmp_path):
    encoder = TextEncoder.named(str(miniature.save_electra(tmp_path, WORDS)), device="cpu")
    texts, shapes = [" ".join(WORDS[start : start + count]) for count in (1, 2, 5) for start in range(6)], []
    model = encoder.runtime.func.__self__.model
    model[0].register_forward_pre_hook(lambda _, given: shapes.append(tuple(given[0]["input_ids"].shape)))
    together = encoder.runtime(texts)
    assert shapes == [(42, 3), (32, 4), (18, 7)]
    np.testing.assert_array_equal(np.vstack([encoder.runtime([text]) for text in texts]), together)
    assert len(set(shapes)) == 3
    np.testing.assert_allclose(together, model.encode(texts), atol=1e-5)


@pytest.mark.downloads
def test_only_the_small_encoder_is_quick_unasked(tiny_bert):
    chosen = [TextEncoder.named(name, device="cpu").identity.precision for name in ("all-MiniLM-L6-v2", tiny_bert)]
    assert chosen == ["quick", "int8"]


def test_quick_keeps_the_bias_by_distance(tmp_path):
    folder = str(miniature.save_mpnet(tmp_path, WORDS))
    quick, exact = (vectors(TextEncoder.named(folder, kind, device="cpu"), TEXTS) for kind in ("quick", "float32"))
    assert (quick * exact).sum(axis=1).min() > 0.99


def test_the_middle_is_read_unless_openings_tell(rng):
    def words(topic, count):
        return " ".join(f"w{topic}x{word}" for word in rng.integers(30, size=count))

    reports = [words(topic, 300) for topic in range(60)]
    letters = [f"{words(99, 100)} {report}" for report in reports]
    assert telling(reports) == 1 and 0.35 < telling(letters) < 0.65
    corpora = reports, letters, reports[:10], ["short"] * 99
    assert [window_count("auto", SMALL_ENCODER, texts) for texts in corpora] == [1, 2, 2, 2]
    assert (window_count(3, SMALL_ENCODER, reports), window_count("auto", "other/encoder", reports)) == (3, 2)


def test_lazy_vectors_embed_only_what_is_new(tiny_bert):
    encoder, texts = TextEncoder.named(tiny_bert, device="cpu"), [*TEXTS, "apple " * 999]
    expected, first = encoder.embed(texts).vectors, LazyVectors(encoder, texts, keeps=True)
    np.testing.assert_array_equal(first[np.array([15, 2, 15])], expected[[15, 2, 15]])
    second = LazyVectors(encoder, texts, known=first.known)
    np.testing.assert_array_equal(second[1:], expected[1:])
    assert (set(first.known), first.partly_read, second.partly_read) == ({2, 15}, 1, 0)


@pytest.mark.parametrize("repeats", [100, 100_000])
def test_a_long_text_is_read_at_its_start_and_its_middle(repeats, tiny_bert):
    encoder = TextEncoder.named(tiny_bert, device="cpu")
    room = encoder.windower.room
    found = encoder.embed(["apple " * repeats + "piano " * repeats, "apple " * room, "piano " * room])
    long, apple, piano = found.vectors.astype(np.float32)
    assert found.partly_read == 1
    np.testing.assert_allclose(long, unit((apple + piano)[None])[0], atol=1e-3)


def test_the_cache_gives_the_same_vectors_and_keeps_no_text(tiny_bert, tmp_path, monkeypatch):
    monkeypatch.setenv("TEXTKIN_CACHE", str(tmp_path))
    (tmp_path / "mine.txt").write_text("not textkin's")
    encoder = TextEncoder.named(tiny_bert, device="cpu")
    fresh = vectors(encoder, TEXTS)
    assert not cache.vector_folder().exists()
    vectors(encoder, TEXTS[::2], cached=True)
    np.testing.assert_array_equal(vectors(encoder, TEXTS, cached=True), fresh)
    encoder.runtime = None
    np.testing.assert_array_equal(vectors(encoder, TEXTS, cached=True), fresh)
    (file,) = cache.vector_folder().iterdir()
    assert b"apple" not in file.read_bytes() and stat.S_IMODE(file.parent.stat().st_mode) == 0o700
    other = TextEncoder.named(tiny_bert, "float32", device="cpu")
    assert cache.VectorCache(other.identity).get(TEXTS[:1]) == [None]
    file.write_bytes(b"rubbish" * 100)
    with pytest.raises(TextkinError, match="textkin cache --clear"):
        vectors(encoder, TEXTS, cached=True)
    cache.clear()
    assert [path.name for path in tmp_path.iterdir()] == ["mine.txt"]


def test_the_oldest_vectors_make_room(tiny_bert, tmp_path, monkeypatch):
    monkeypatch.setenv("TEXTKIN_CACHE", str(tmp_path))
    monkeypatch.setattr(cache, "MOST_VECTORS", 5)
    encoder = TextEncoder.named(tiny_bert, device="cpu")
    vectors(encoder, TEXTS, cached=True)
    kept = cache.VectorCache(encoder.identity)
    assert sqlite3.connect(kept.path).execute("SELECT count(*) FROM vectors").fetchone() == (5,)
    assert all(kept.get(TEXTS[-5:]))


def test_changed_weights_are_noticed(tiny_bert, tiny_roberta, tmp_path):
    folder = shutil.copytree(tiny_bert, tmp_path / "model")
    identity = TextEncoder.named(str(folder), device="cpu").identity
    shutil.copy(f"{tiny_roberta}/model.safetensors", folder)
    with pytest.raises(TextkinError, match="have changed"):
        TextEncoder(identity)


def test_folders_that_differ_only_in_their_settings_share_no_cache(tiny_bert, tmp_path):
    folder = shutil.copytree(tiny_bert, tmp_path / "model")
    (folder / "sentence_bert_config.json").write_text('{"max_seq_length": 5}')
    vectors(TextEncoder.named(tiny_bert, device="cpu"), TEXTS, cached=True)
    short = TextEncoder.named(str(folder), device="cpu")
    np.testing.assert_array_equal(vectors(short, TEXTS, cached=True), vectors(short, TEXTS))


def test_a_folder_without_a_model_is_named(tmp_path):
    with pytest.raises(TextkinError, match="holds no model"):
        TextEncoder.named(str(tmp_path))


def test_batches_hold_every_row_once_at_one_length(rng):
    lengths = rng.integers(1, 30, 500)
    batches = equal_length_batches(lengths, 20)
    assert sorted(np.concatenate(batches)) == list(range(500))
    assert all(len(set(lengths[rows])) == 1 and (lengths[rows].sum() <= 20 or len(rows) == 1) for rows in batches)
