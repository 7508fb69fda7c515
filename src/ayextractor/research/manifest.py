"""What the manifest of a research run adds: its goal, its budget and how it ended."""

from datetime import datetime
from pathlib import Path
from typing import Any, Literal, Self

import yaml
from pydantic import BaseModel

from ayextractor.core.files import write_atomically
from ayextractor.core.format_version import FileDamaged, Versioned, check_format
from ayextractor.engine.manifest import Manifest
from ayextractor.engine.stored_run import MANIFEST
from ayextractor.research.goal import Goal

YAML_VIEW = "manifest.yaml"
LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
DUMPER = getattr(yaml, "CSafeDumper", yaml.SafeDumper)


class FinalState(BaseModel):
    confidence: float
    coverage: float
    total_cost: float | None
    convergence_reason: str


class ResearchManifest(Manifest):
    kind: Literal["research"] = "research"
    goal: Goal
    budget_usd: float | None = None
    final_state: FinalState | None = None
    parent_created_at: datetime | None = None
    """Identifies a fork's parent after an import, since ids repeat across libraries."""
    steps_erased: bool = False
    """Whether a purge left it only its answer."""

    @property
    def title(self) -> str:
        return self.goal.question

    @classmethod
    def in_folder(cls, folder: Path) -> Self:
        """Format 1 has only the YAML. It is not rewritten, as a finished run never changes."""
        if (folder / MANIFEST).exists():
            return cls.read(folder / MANIFEST)
        try:
            old = read_view(folder)
            check_format(Versioned.model_validate(old).format_version, folder / YAML_VIEW)
            asked = {name: old["query"][name] for name in ("sources", "max_iterations")}
            renamed = {
                "pipeline_version": old["program_version"],
                "created_at": old["created"],
                "completed_at": old["completed"],
                "inherits_from": [old["forked_from"]] if old["forked_from"] else [],
                "goal": {"question": old["query"]["original"], **asked},
            }
            return cls.model_validate(old | renamed)
        except (OSError, ValueError, KeyError, TypeError, yaml.YAMLError) as error:
            raise FileDamaged(f"{folder / YAML_VIEW} is damaged", fix=cls.REPAIR) from error


def read_view(folder: Path) -> Any:
    return yaml.load((folder / YAML_VIEW).read_bytes(), LOADER)


def write_view(folder: Path, content: dict[str, Any]) -> None:
    text = yaml.dump(content, None, DUMPER, sort_keys=False, allow_unicode=True)
    write_atomically(folder / YAML_VIEW, text)
