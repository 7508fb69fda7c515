"""What differs between two runs: their manifests, their steps' hashes and their files."""

import filecmp
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ayextractor.core.models.base import Frozen
from ayextractor.library.layout import CLAIMS, RunFolder, read_claims
from ayextractor.library.manifest import RunManifest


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
    """The source, version, settings, models, prompts and modules that differ."""
    steps: list[Change]
    """The steps whose output hashes differ, in the pipeline's order."""
    files: list[str]
    """The files that differ or that one run lacks. Some always do, as they hold ids and times."""
    claims_removed: list[str]
    claims_added: list[str]


def diff_runs(before: RunFolder, after: RunFolder) -> RunDiff:
    old, new = before.manifest(), after.manifest()
    steps = _changes(_hashes(old), _hashes(new))
    old_claims, new_claims = _statements(before), _statements(after)
    return RunDiff(
        before=before.id,
        after=after.id,
        identical=not steps,
        manifest=_changes(_causes(old), _causes(new)),
        steps=steps,
        files=[
            name
            for name in sorted(_files(before.path) | _files(after.path))
            if not _same_file(before.path / name, after.path / name)
        ],
        claims_removed=[claim for claim in old_claims if claim not in new_claims],
        claims_added=[claim for claim in new_claims if claim not in old_claims],
    )


def _changes(before: Mapping[str, Any], after: Mapping[str, Any]) -> list[Change]:
    return [
        Change(name=name, before=before.get(name), after=after.get(name))
        for name in {**before, **after}
        if before.get(name) != after.get(name)
    ]


def _hashes(run: RunManifest) -> dict[str, str]:
    return {name: module.output_hash for name, module in run.modules.items()}


def _causes(run: RunManifest) -> dict[str, Any]:
    return {
        "source": run.source.sha256,
        "pipeline_version": run.pipeline_version,
        "embedding": run.embedding,
        **{name.upper(): value for name, value in run.settings.items()},
        **{f"model of {agent}": model for agent, model in run.llm_assignments.items()},
        **{f"prompt of {agent}": digest for agent, digest in run.prompt_hashes.items()},
        **{f"module of {name}": f"{m.module} {m.version}" for name, m in run.modules.items()},
    }


def _files(folder: Path) -> set[str]:
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def _same_file(one: Path, other: Path) -> bool:
    return one.is_file() and other.is_file() and filecmp.cmp(one, other, shallow=False)


def _statements(run: RunFolder) -> dict[str, None]:
    """A run's claims as sentences, each once, in the document's order."""
    if not (run.path / CLAIMS).exists():
        return {}
    return dict.fromkeys(claim.sentence for claim in read_claims(run.path))
