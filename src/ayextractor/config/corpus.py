"""Settings of the library as a whole. None of them changes a document's own analysis."""

from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal, Self, get_args

from cronsim import CronSim, CronSimError
from pydantic import BaseModel, Field, field_validator, model_validator
from pydantic_settings import NoDecode

PassName = Literal["linking", "clustering", "inference", "decay", "contradiction"]
Trigger = Literal["on_ingestion", "scheduled", "manual"]


class CorpusSettings(BaseModel):
    """How documents are told apart, found in folders and joined into one graph."""

    simhash_threshold: int = Field(
        default=3, ge=0, le=10, description="The most SimHash bits in which near-duplicates differ."
    )
    minhash_threshold: float = Field(
        default=0.8, ge=0.5, le=1, description="The share of wording that near-duplicates share."
    )
    constellation_threshold: float = Field(
        default=0.7, gt=0, le=1, description="The share of sections that near-duplicates share."
    )

    batch_scan_enabled: bool = Field(
        default=False, description="Let `batch` without a folder scan BATCH_SCAN_ROOT."
    )
    batch_scan_root: Path | None = Field(default=None, description="The folder that it scans.")
    batch_scan_recursive: bool = Field(default=True, description="Scan subfolders too.")
    batch_scan_formats: Annotated[list[str], NoDecode] = Field(
        default=[], description="The extensions to take, such as pdf,md. Empty: all that are read."
    )
    batch_scan_near_match: Literal["analyze", "skip"] = Field(
        default="analyze", description="What a batch does with a near-duplicate of a document."
    )

    graph_db_merge_strategy: Literal["incremental", "replace"] = Field(
        default="incremental",
        description="With replace, `rebuild-graph-db` empties the graph store first.",
    )

    consolidator_enabled: bool = Field(
        default=False,
        description="Run the passes by themselves, as the trigger says. Linking needs no switch.",
    )
    consolidator_trigger: Trigger = Field(default="on_ingestion", description="When they run.")
    consolidator_schedule: str = Field(
        default="0 3 * * 0", description="The scheduled trigger's cron line, in local time."
    )
    consolidator_passes: Annotated[list[PassName], NoDecode] = Field(
        default=list(get_args(PassName)), description="The passes to run."
    )
    consolidator_decay_halflife_days: float = Field(
        default=90, gt=0, description="Days after which a fact's staleness is one half."
    )
    consolidator_inference_min_confidence: float = Field(
        default=0.6, ge=0, le=1, description="The confidence that an inferred relation needs."
    )
    consolidator_inference_discount: float = Field(
        default=0.8, gt=0, le=1, description="Its confidence, as a share of its weaker premise's."
    )
    consolidator_prune_threshold: float = Field(
        default=0.2, ge=0, lt=1, description="The staleness at which a one-source fact is stale."
    )
    consolidator_cluster_min_size: int = Field(
        default=3, ge=1, description="The fewest entities that make a topic."
    )

    @field_validator("consolidator_schedule")
    @classmethod
    def _is_cron_line(cls, schedule: str) -> str:
        try:
            CronSim(schedule, datetime.now())
        except CronSimError as error:
            raise ValueError(f"{error}; write a cron line such as '0 3 * * 0'") from None
        return schedule

    @model_validator(mode="after")
    def _needs_are_met(self) -> Self:
        if self.batch_scan_enabled and self.batch_scan_root is None:
            raise ValueError("BATCH_SCAN_ENABLED requires BATCH_SCAN_ROOT")
        if self.consolidator_enabled and getattr(self, "graph_db_type", None) == "none":
            raise ValueError("Consolidator requires a graph DB; set GRAPH_DB_TYPE=sqlite")
        return self
