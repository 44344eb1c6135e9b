"""textkin sorts unlabelled texts into themes."""

from typing import TYPE_CHECKING, Any

from textkin.errors import TextkinError

if TYPE_CHECKING:
    from textkin.estimator import TextClusterer

__version__ = "0.3.0"
__all__ = ["TextClusterer", "TextkinError", "__version__"]


def __getattr__(name: str) -> Any:
    """The estimator is imported on first use, so that the command line does without scikit-learn."""
    if name != "TextClusterer":
        raise AttributeError(f"module 'textkin' has no attribute {name!r}")
    from textkin.estimator import TextClusterer

    return TextClusterer
