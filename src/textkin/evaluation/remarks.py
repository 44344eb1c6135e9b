"""What a reader must be told of a run, in a few words each."""

import re
from pathlib import PurePath

from textkin.evaluation.exhibits import Arm, Report
from textkin.evaluation.records import RunRecord

SAID_OTHERWISE = re.compile(r"^the (frozen|untuned) encoder |labels in view$")
"""The methods' own caveats that `essential` and the papers' remarks put more briefly."""


def essential(run: RunRecord, arm: Arm, report: Report) -> list[str]:
    """Say what the method sees, and how it was designed."""
    return [*report.remarks_on(arm), *_representation(run), *_encoder_caveats(run)]


def further(run: RunRecord) -> list[str]:
    """Give the caveats that a full caption may leave to the table of settings."""
    return [caveat for caveat in run.caveats if not SAID_OTHERWISE.search(caveat) and "encoder" not in caveat]


def _encoder_caveats(run: RunRecord) -> list[str]:
    return [caveat for caveat in run.caveats if not SAID_OTHERWISE.search(caveat) and "encoder" in caveat]


def _representation(run: RunRecord) -> list[str]:
    encoder = run.settings.get("encoder", "none")
    if encoder == "none":
        return [] if "word_vectors" in run.settings else ["word counts only"]
    use = "fine-tuned encoder" if run.settings.get("finetune") else "frozen encoder"
    if "encoder" in run.paper_settings and not _encoder_caveats(run):  # A caveat says more than a folder's name.
        return [f"{use} {PurePath(encoder).name}, not the paper's"]
    return [use]
