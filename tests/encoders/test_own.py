"""A function or a SentenceTransformer as the estimator's encoder."""

import numpy as np
import pytest
from sentence_transformers import SentenceTransformer
from sklearn.base import clone
from sklearn.feature_extraction.text import HashingVectorizer, TfidfVectorizer
from sklearn.metrics import adjusted_rand_score

from textkin import TextClusterer, TextkinError


def hashed(texts):
    return HashingVectorizer(n_features=256).transform(texts)


@pytest.mark.parametrize("kind", ["function", "object"])
def test_it_fits_as_its_vectors_do_and_is_given_again_on_loading(kind, themes, tiny_bert, tmp_path):
    texts, model = themes[0], SentenceTransformer(tiny_bert, device="cpu")
    encoder, vectors = (hashed, hashed(texts).toarray()) if kind == "function" else (model, model.encode(texts))
    fitted = clone(TextClusterer(3, encoder=encoder)).fit(texts)
    assert adjusted_rand_score(fitted.labels_, TextClusterer(3).fit(texts, vectors=vectors).labels_) == 1
    fitted.rename({0: "first"}).save(tmp_path)
    for one in (fitted, TextClusterer.load(tmp_path, encoder=encoder)):
        np.testing.assert_array_equal(one.predict(texts), fitted.labels_)
    with pytest.raises(TextkinError, match=r"your own encoder \((hashed|SentenceTransformer)\).*encoder=\.\.\."):
        TextClusterer.load(tmp_path).predict(texts)
    with pytest.raises(TextkinError, match="other vectors"):
        TextClusterer.load(tmp_path, encoder=lambda texts: np.ones((len(texts), vectors.shape[1])))


def test_a_table_of_known_texts_will_do(themes):
    table = dict(zip(themes[0], hashed(themes[0]).toarray(), strict=True))
    fitted = TextClusterer(3, encoder=lambda texts: [table[text] for text in texts]).fit(themes[0])
    assert adjusted_rand_score(fitted.labels_, themes[1]) == 1


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"encoder": 7}, "of type int"),
        ({"encoder": lambda texts: np.ones((2, 4))}, "a row for each"),
        ({"encoder": lambda texts: texts}, "a row for each"),
        ({"encoder": lambda texts: np.full((len(texts), 4), np.nan)}, "finite"),
        ({"encoder": TfidfVectorizer().fit_transform}, "fit any vectoriser beforehand"),
        ({"encoder": hashed, "method": "kmeans"}, "only with kin"),
    ],
)
def test_what_is_no_encoder_is_refused(settings, message, themes):
    with pytest.raises(TextkinError, match=message):
        TextClusterer(3, **settings).fit(themes[0])
