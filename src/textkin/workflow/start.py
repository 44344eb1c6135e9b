"""The Snakefile's way into the package."""

import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from textkin.errors import TextkinError
from textkin.workflow.config import WorkflowSettings
from textkin.workflow.layout import Layout
from textkin.workflow.plan import Plan


@contextmanager
def plain_errors() -> Iterator[None]:
    """End with the message alone, where Snakemake would wrap it in a traceback."""
    try:
        yield
    except TextkinError as error:
        print(f"Error: {error}", file=sys.stderr, flush=True)
        os._exit(1)


def start(config: Mapping[str, Any], home: Path, targets: Iterable[str]) -> Layout:
    """Validate the settings and plan the run. `home` holds the Snakefile."""
    with plain_errors():
        settings = WorkflowSettings.parse({"mirror": os.environ.get("TEXTKIN_MIRROR"), **config}, "the settings")
        return Layout(Plan(settings, home / "config", targets), home / "scripts")


def announcement(plan: Plan) -> str:
    why = (
        ""
        if plan.settings.preset
        else f" (chosen because {'a' if plan.preset_name == 'paper' else 'no'} GPU is in use)"
    )
    runs = sum(cell.seeds for cell in plan.cells.values())
    return f"Preset: {plan.preset_name}{why}. {plan.preset.summary} {runs} runs on {', '.join(plan.datasets)}."
