"""Settings of the hardware that does the work."""

from typing import Literal

from pydantic import BaseModel, Field


class ComputeSettings(BaseModel):
    """What runs on a GPU. Where the GPU or its library is absent, the CPU does it."""

    gpu_embedding_backend: Literal["cpu", "cuda"] = Field(
        default="cpu", description="Where the embedder, reranker, reader and entailment run."
    )
    gpu_similarity_backend: Literal["sklearn", "cupy", "torch"] = Field(
        default="sklearn", description="What finds the nearest vectors. sklearn means the CPU."
    )
    gpu_clustering_backend: Literal["sklearn", "cuml"] = Field(
        default="sklearn",
        description="What finds the names that may be one entity. With sklearn, "
        "GPU_SIMILARITY_BACKEND decides.",
    )
    networkx_backend: Literal["networkx", "cugraph"] = Field(
        default="networkx",
        description="What runs Leiden and PageRank. networkx means the CPU; cugraph needs "
        "nx-cugraph.",
    )
