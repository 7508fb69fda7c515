"""The parse of a document that research adds to the library: only the passages that it read."""

from dataclasses import replace

from ayextractor.core.models.base import Frozen
from ayextractor.engine.context import Context
from ayextractor.engine.module import NoConfig
from ayextractor.engine.registry import register
from ayextractor.nlp.parse import Parse
from ayextractor.pipeline.tasks.text import Chunked, parse_prose
from ayextractor.research.extraction import restricted_to


class SpansConfig(Frozen):
    spans: list[tuple[int, int]] = []


@register("parse.excerpts", version="1.0.0", label="Parsing the passages that research read")
async def parse_excerpts(data: Chunked, config: SpansConfig, ctx: Context) -> Parse:
    part = restricted_to(data.document, config.spans)
    return await parse_prose(replace(data, document=part), NoConfig(), ctx)
