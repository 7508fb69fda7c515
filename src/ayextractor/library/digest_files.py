"""What a run wrote about its chunks, topics and entities, as read from its files."""

from typing import TypeVar

from pydantic import BaseModel, TypeAdapter

from ayextractor.core.models import (
    Chunk,
    CommunityHierarchy,
    CommunitySummary,
    EntityProfile,
    RelationProfile,
)
from ayextractor.library import layout
from ayextractor.library.layout import RunFolder

Value = TypeVar("Value")


class _Analysis(BaseModel):
    summary: str


def chunk(run: RunFolder, chunk_id: str) -> Chunk:
    return _read(run, f"02_chunks/{chunk_id}.json", Chunk)


def summary(run: RunFolder) -> str:
    return _read(run, layout.FINAL_ANALYSIS, _Analysis).summary


def communities(run: RunFolder) -> CommunityHierarchy:
    return _read(run, layout.COMMUNITIES, CommunityHierarchy)


def community_summaries(run: RunFolder) -> list[CommunitySummary]:
    return _read(run, layout.COMMUNITY_SUMMARIES, list[CommunitySummary])


def entity_profiles(run: RunFolder) -> list[EntityProfile]:
    return _read(run, layout.PROFILES, list[EntityProfile])


def relation_profiles(run: RunFolder) -> list[RelationProfile]:
    return _read(run, layout.RELATION_PROFILES, list[RelationProfile])


def titled(community: CommunitySummary) -> str:
    return f"{community.title}: {community.summary}"


def _read(run: RunFolder, name: str, kind: type[Value]) -> Value:
    with run.reading():
        return TypeAdapter(kind).validate_json((run.path / name).read_bytes())
