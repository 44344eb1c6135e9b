"""An argument parser that drops no option."""

import argparse
from typing import Any


class Parser(argparse.ArgumentParser):
    """Refuses a second value for an option that takes one, where argparse would keep only the last."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.register("action", None, _StoreOnce)


class _StoreOnce(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, given: Any, values: Any, option: str | None = None) -> None:
        seen = vars(given).setdefault("_seen", set())
        if self.dest in seen:
            raise argparse.ArgumentError(self, "it was given twice, but takes one value. Keep the one that you mean.")
        seen.add(self.dest)
        setattr(given, self.dest, values)
