"""What differs between two runs: their manifests, their steps' hashes and their files."""

import filecmp
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ayextractor.core.models.base import Frozen
from ayextractor.engine.recording import StepRecord


class Change(Frozen):
    name: str
    before: Any
    after: Any


class RunDiff(Frozen):
    before: str
    after: str
    identical: bool
    """Whether every step gave the same output."""
    manifest: list[Change]
    """The source, version, settings, models, prompts, modules and configs that differ."""
    steps: list[Change]
    """The steps whose output hashes differ, in the pipeline's order."""
    files: list[str]
    """The files that differ or that one run lacks. Some always do, as they hold ids and times."""
    claims_removed: list[str]
    claims_added: list[str]
    answer: Change | None = None
    """The answers of two research runs, if they differ."""


@dataclass(frozen=True)
class Comparable:
    """A run of either kind."""

    id: str
    folder: Path
    request: Mapping[str, Any]
    """What decides its result: the source or question, the settings, models and prompts."""
    records: Sequence[StepRecord]
    statements: Sequence[str]
    answer: str | None = None


def diff_runs(before: Comparable, after: Comparable) -> RunDiff:
    steps = _changes(_hashes(before), _hashes(after))
    old, new = dict.fromkeys(before.statements), dict.fromkeys(after.statements)
    answers = _changes({"answer": before.answer}, {"answer": after.answer})
    return RunDiff(
        before=before.id,
        after=after.id,
        identical=not steps,
        manifest=_changes(before.request, after.request) + _module_changes(before, after),
        steps=steps,
        files=[
            name
            for name in sorted(_files(before.folder) | _files(after.folder))
            if not _same_file(before.folder / name, after.folder / name)
        ],
        claims_removed=[claim for claim in old if claim not in new],
        claims_added=[claim for claim in new if claim not in old],
        answer=answers[0] if answers else None,
    )


def _changes(before: Mapping[str, Any], after: Mapping[str, Any]) -> list[Change]:
    return [
        Change(name=name, before=before.get(name), after=after.get(name))
        for name in {**before, **after}
        if before.get(name) != after.get(name)
    ]


def _module_changes(before: Comparable, after: Comparable) -> list[Change]:
    """Of the steps that both runs have. A config counts where the user set it by hand."""
    earlier, changes = {record.step: record for record in before.records}, []
    for new in after.records:
        if (old := earlier.get(new.step)) is None:
            continue
        with_config = old.module == new.module and (old.swapped or new.swapped)
        changes += _changes(_choices(old, with_config), _choices(new, with_config))
    return changes


def _choices(record: StepRecord, with_config: bool) -> dict[str, Any]:
    config = record.config if with_config else {}
    return {
        f"module of {record.step}": f"{record.module} {record.version}",
        **{f"{field} of {record.step}": value for field, value in config.items()},
    }


def _hashes(run: Comparable) -> dict[str, str]:
    return {record.step: record.output_hash for record in run.records}


def _files(folder: Path) -> set[str]:
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def _same_file(one: Path, other: Path) -> bool:
    return one.is_file() and other.is_file() and filecmp.cmp(one, other, shallow=False)
