"""The parse of a document that research adds to the library: only the passages that it read."""

from dataclasses import replace

from ayextractor.core.models.base import Frozen
from ayextractor.engine.context import Context
from ayextractor.engine.module import NoConfig
from ayextractor.engine.registry import module_named, register
from ayextractor.nlp.parse import Parse
from ayextractor.pipeline.tasks.text import Chunked, parse_prose
from ayextractor.research.extraction import only


class SpansConfig(Frozen):
    spans: list[tuple[int, int]] = []


@register("parse.excerpts", version="1.0.0", label="Parsing the passages that research read")
async def _parse(data: Chunked, config: SpansConfig, ctx: Context) -> Parse:
    part = only(data.document, config.spans)
    parse: Parse = await parse_prose.function(replace(data, document=part), NoConfig(), ctx)
    return parse


parse_excerpts = module_named("parse.excerpts")
