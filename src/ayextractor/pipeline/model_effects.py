"""The parser and the embedder, reached as effects, so that a replay needs none of them."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from pydantic import SecretStr, TypeAdapter

from ayextractor.core.errors import ModelUnavailable, RunStopped, UnreadableDocument
from ayextractor.engine.context import Context, EffectFailed
from ayextractor.models.embeddings.base import Vectors
from ayextractor.models.embeddings.embedder import Embedder
from ayextractor.nlp.parse import ParsedText
from ayextractor.nlp.parser import load_parser, model_id

EMBEDDING_BATCH = 128
PARSED_TEXTS = TypeAdapter(list[ParsedText])


@dataclass(frozen=True)
class Machine:
    """What effects are performed with. None of it is recorded."""

    models_dir: Path
    read_timeout_seconds: float
    password: SecretStr | None = None


async def local_effect(
    ctx: Context, kind: str, request: object, work: Callable[[Machine], bytes]
) -> bytes:
    """Do blocking work in a thread, as an effect."""

    async def perform() -> bytes:
        try:
            return await asyncio.to_thread(work, ctx.service(Machine))
        except (ModelUnavailable, UnreadableDocument) as error:
            raise EffectFailed(str(error)) from error

    return await ctx.effect(kind, request, perform)


async def parse(ctx: Context, texts: list[str], language: str) -> list[ParsedText]:
    def work(machine: Machine) -> bytes:
        return PARSED_TEXTS.dump_json(load_parser(language, machine.models_dir).parse(texts))

    request = {"model": model_id(language), "texts": texts}
    return PARSED_TEXTS.validate_json(await local_effect(ctx, "parse", request, work))


async def embed(ctx: Context, texts: Sequence[str], *, queries: bool = False) -> Vectors:
    """A row of length 1 for each text, by the run's `Embedder`; zeros where it cannot embed one."""
    embedder = ctx.service(Embedder)
    asked = {"model": embedder.model} | ({"queries": True} if queries else {})

    async def embed_batch(batch: Sequence[str]) -> bytes:
        async def perform() -> bytes:
            try:
                vectors = await embedder.embed(batch, queries=queries, ctx=ctx)
            except ModelUnavailable as error:
                if embedder.is_hosted:
                    fix = f"{error.fix}, then run the same command to resume"
                    raise RunStopped(error.cause, fix=fix) from None
                raise EffectFailed(str(error)) from error
            return vectors.astype("<f4").tobytes()

        return await ctx.effect("embed", {**asked, "texts": batch}, perform)

    if not texts:
        return np.zeros((0, 1), np.float32)
    batches = [texts[at : at + EMBEDDING_BATCH] for at in range(0, len(texts), EMBEDDING_BATCH)]
    content = b"".join(await ctx.map(embed_batch, batches, limit=1))
    return np.frombuffer(content, "<f4").reshape(len(texts), -1)
