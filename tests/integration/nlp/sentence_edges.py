"""Whether sentences give the edges that they state, and no plain fact that they do not."""

from collections.abc import Callable
from typing import Any

from tests.places import ROOT

LABELS = ROOT / "tests" / "data" / "sentence_edges.txt"


def outcomes(analyze: Callable[[str], Any], label: str) -> dict[str, bool]:
    """For each line under a label, whether its edge is found. One with no verb must be a fact."""
    found, heading = {}, ""
    for line in LABELS.read_text(encoding="utf-8").splitlines():
        if line.startswith("== "):
            heading = line.removeprefix("== ")
        elif heading == label:
            text, source, verb, target = (part.strip() for part in line.split("|"))
            found[line] = any(
                (link.source.name.lower(), link.target.name.lower())
                == (source.lower(), target.lower())
                and (
                    link.verb == verb
                    if verb
                    else claim.modality == "asserted" and not claim.negated
                )
                for claim in analyze(text).claims
                for link in claim.all_links
            )
    return found
