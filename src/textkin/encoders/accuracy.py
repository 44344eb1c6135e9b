"""How much a conversion to 8 bits changes a model's vectors, on model-written probes."""

from itertools import product

from textkin.encoders.graph import Graph
from textkin.encoders.session import open_session, sentence_vectors
from textkin.encoders.weights import Transformer
from textkin.encoders.windows import Windower
from textkin.vectors import unit

OPENINGS = "", "Why is it that ", "Since 3 May, and for the second time this year, "
PROBES = (
    *("my card was declined", "the parcel never arrived", "I can't log in (error 404)", "the refund is late?"),
    *("the app drains the battery!", "nobody answers the phone", "prices of oil and gas rose by 12.5%"),
    *("the nurses were kind and quick", "our flight to Lisbon is cancelled", "the query returns NULL for every row"),
    *("the home side lost in extra time", "die Rechnung stimmt nicht"),
)


def relative_error(graph: bytes, model: Transformer, windower: Windower, pooling: str | None) -> float:
    """The squared distance of the graph's vectors from those of float32, as a share of the latter's variance.

    A plain cosine would flatter a model whose vectors all point much the same way.
    """
    windows = windower([opening + probe for opening, probe in product(OPENINGS, PROBES)]).contents
    found, exact = (
        unit(sentence_vectors(open_session(one), model.words, windows, pooling))
        for one in (graph, Graph(model, int8=False).build().SerializeToString())
    )
    # A shift that all vectors share changes no cluster.
    return float((found - exact).var(axis=0).sum() / exact.var(axis=0).sum().clip(1e-12))
