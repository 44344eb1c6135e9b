"""What the user is told: errors that are theirs to fix, warnings and notes."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from difflib import get_close_matches


@dataclass
class Remarks:
    """Sentences for the user: notes on what was chosen for them, and warnings."""

    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


class TextkinError(ValueError):
    """Bad input or settings. The message names the cause and the remedy, and needs no traceback."""


def unknown_name(kind: str, name: str, valid: Iterable[str]) -> TextkinError:
    """The error for a name that is not among `valid`, offering the nearest one that is."""
    choices = sorted(valid)
    nearest = get_close_matches(name.lower(), choices, n=1, cutoff=0)
    offer = f" Did you mean '{nearest[0]}'? Valid names: {', '.join(choices)}." if nearest else ""
    return TextkinError(f"Unknown {kind} '{name}'.{offer}")


class NotAvailable(TextkinError):
    """A run cannot take place here, for want of a model or of raw texts. It is reported as not run."""


class TrainingFailed(TextkinError):
    """Training broke down numerically. The run is reported as failed."""


@contextmanager
def loading_model(name: str, error_type: type[TextkinError] = TextkinError) -> Iterator[None]:
    """Word the model hub's many errors as one."""
    try:
        yield
    except Exception as error:
        from huggingface_hub.errors import HFValidationError

        from textkin.network import diagnose

        failure = diagnose(error)
        if not failure and not isinstance(error, OSError | HFValidationError):
            raise
        cause = failure.cause if failure else getattr(error, "strerror", None)
        remedy = "Try again" if failure and not failure.refused else "Check its name"
        raise error_type(
            f"The model {name} could not be loaded{f': {cause}' if cause else ''}. "
            f"{remedy}, or give a folder that holds it."
        ) from error


@contextmanager
def needing_extra(subject: str) -> Iterator[None]:
    """Word the absence of PyTorch, Snakemake and their kind."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise TextkinError(
            f"{subject} needs {error.name}, which comes with textkin's research extra. "
            "In textkin's folder, run: pip install '.[research]'"
        ) from error
