"""Settings of search."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field
from pydantic_settings import NoDecode

MergeStrategy = Literal["rrf", "interleave", "union", "weighted"]
Weight = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class SearchSettings(BaseModel):
    """How passages are found and ranked."""

    search_backends: Annotated[list[str], NoDecode] = Field(
        default=["keyword", "vector", "graph"],
        min_length=1,
        description="Who is asked: keyword, vector, graph, or any registered search back end.",
    )
    search_merge_strategy: MergeStrategy = Field(
        default="rrf", description="How the back ends' rankings become one."
    )
    search_weights: dict[str, Weight] = Field(
        default={}, description='For the weighted merge, as {"vector": 2}. Others weigh 1.'
    )
    search_backend_config: dict[str, dict[str, Any]] = Field(
        default={}, description='The config of plugin back ends, as {"mine": {"port": 80}}.'
    )
    search_timeout_seconds: float = Field(
        default=30, gt=0, description="How long to wait for an external back end."
    )
    search_rerank_depth: int = Field(
        default=30, ge=0, le=500, description="The most passages that the reranker reads. 0: none."
    )
    search_max_hops: int = Field(
        default=4,
        ge=0,
        le=4,
        description="The longest chain of linked passages. 0 follows no links.",
    )
