"""The parser and the embedder, reached as effects, so that a replay needs none of them."""

import asyncio
import json
import zlib
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Final

import numpy as np
from pydantic import SecretStr
from pydantic_core import to_json

from ayextractor.core.errors import ModelUnavailable, RunStopped, UnreadableDocument
from ayextractor.engine.context import Context, EffectFailed
from ayextractor.models.embeddings.base import Vectors
from ayextractor.models.embeddings.embedder import Embedder
from ayextractor.nlp.parse import ParsedText
from ayextractor.nlp.parser import model_id
from ayextractor.nlp.parser_pool import PARSED_TEXTS, ParserPool, parse_here

AT_ONCE = 2
"""A local model works on one batch while the one before is recorded."""
HOSTED_BATCH = 128
MEAN_BATCH_CHARACTERS = 4000
STORED_FLOAT: Final = "<f2"
"""Half precision moves a cosine by about 0.00002."""

Embed = Callable[[Sequence[str]], Awaitable[Vectors]]


@dataclass(frozen=True)
class Machine:
    """What effects are performed with. None of it is recorded."""

    models_dir: Path
    read_timeout_seconds: float
    password: SecretStr | None = None
    device: str = "cpu"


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


async def parse(
    ctx: Context, texts: list[str], language: str, pool: ParserPool | None = None
) -> list[ParsedText]:
    def work(machine: Machine) -> bytes:
        return (pool.parse if pool else parse_here)(texts, language, machine.models_dir)

    request = {"model": model_id(language), "texts": texts}
    return PARSED_TEXTS.validate_json(await local_effect(ctx, "parse", request, work))


async def embed(ctx: Context, texts: Sequence[str], *, queries: bool = False) -> Vectors:
    """A row of length 1 for each text, by the run's `Embedder`; zeros where it cannot embed one."""
    embedder = ctx.service(Embedder)
    asked = {"model": embedder.model, "queries": queries, "dtype": STORED_FLOAT}

    async def embed_batch(batch: list[str]) -> bytes:
        async def perform() -> bytes:
            return (await _embed_now(ctx, batch, queries)).astype(STORED_FLOAT).tobytes()

        return await ctx.effect("embed", {**asked, "texts": batch}, perform)

    if not texts:
        return np.zeros((0, 1), np.float32)
    if embedder.is_hosted:  # it has a cache of its own, by text
        batches = [list(texts[at : at + HOSTED_BATCH]) for at in range(0, len(texts), HOSTED_BATCH)]
    else:
        batches = list(_cut_by_content(texts))
    at_once = 1 if embedder.is_hosted else AT_ONCE
    content = b"".join(await ctx.map(embed_batch, batches, limit=at_once))
    return np.frombuffer(content, STORED_FLOAT).reshape(len(texts), -1).astype(np.float32)


async def compare_meanings(
    ctx: Context, request: Mapping[str, Any], compare: Callable[[Embed], Awaitable[Any]]
) -> Any:
    """Record the JSON data that `compare` gets from vectors, in place of the far larger vectors."""

    async def perform() -> bytes:
        return to_json(await compare(partial(_embed_now, ctx)))

    model = ctx.service(Embedder).model
    return json.loads(await ctx.effect("compare", {"model": model, **request}, perform))


async def _embed_now(ctx: Context, texts: Sequence[str], queries: bool = False) -> Vectors:
    embedder = ctx.service(Embedder)
    try:
        return await embedder.embed(texts, queries=queries, ctx=ctx)
    except ModelUnavailable as error:
        if embedder.is_hosted:
            fix = f"{error.fix}, then run the same command to resume"
            raise RunStopped(error.cause, fix=fix) from None
        raise EffectFailed(str(error)) from error


def _cut_by_content(texts: Sequence[str]) -> Iterator[list[str]]:
    """Each text decides whether it ends a batch, so an edit leaves the other batches alone."""
    batch: list[str] = []
    for text in texts:
        batch.append(text)
        if zlib.crc32(text.encode(errors="replace")) % MEAN_BATCH_CHARACTERS < len(text):
            yield batch
            batch = []
    if batch:
        yield batch
