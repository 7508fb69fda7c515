"""Making the index again from the files, and bringing the back ends up to date."""

from pathlib import Path

from pydantic import BaseModel

from ayextractor.config.settings import Settings
from ayextractor.core.blocking import run_blocking
from ayextractor.library import index
from ayextractor.library.reembedding import reembed
from ayextractor.library.stores.configured import mirrors, target_mirror
from ayextractor.library.stores.refill import refill


class RebuildResult(BaseModel):
    documents: int
    claims: int
    entities: int
    reembedded: int
    """The documents that were embedded again, for want of vectors by the present model."""
    stores: list[str]
    """The back ends that are now up to date."""
    problems: list[str]
    """Why any document is left out."""
    missing: list[str]
    """Why any back end is still behind."""


def rebuild(root: Path, settings: Settings, target: str | None) -> RebuildResult:
    stores = [
        *mirrors(root, settings),
        *([target_mirror(root, settings, target)] if target else ()),
    ]
    problems = index.rebuild(root)
    reembedded = run_blocking(reembed(root, settings))
    outcomes = [(mirror.name, run_blocking(refill(mirror))) for mirror in stores]
    with index.opened(root) as db:
        return RebuildResult(
            **index.totals(db),
            reembedded=reembedded,
            stores=[name for name, failures in outcomes if not failures],
            problems=problems,
            missing=[failure for _, failures in outcomes for failure in failures],
        )
