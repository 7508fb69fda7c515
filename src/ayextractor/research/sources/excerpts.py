"""The parse of a document that research adds to the library: only the passages that it read."""

from dataclasses import replace

from ayextractor.core.models.base import Frozen
from ayextractor.engine.context import Context
from ayextractor.engine.module import NoConfig
from ayextractor.engine.registry import module_named, register
from ayextractor.nlp.parse import Parse
from ayextractor.pipeline.tasks.text import Chunked, parse_prose


class Excerpts(Frozen):
    spans: list[tuple[int, int]] = []


@register("parse.excerpts", version="1.0.0", label="Parsing the passages that research read")
async def _parse(data: Chunked, config: Excerpts, ctx: Context) -> Parse:
    blocks = {block for span in config.spans for block in data.document.blocks_between(*span)}
    part = data.document.model_copy(update={"blocks": sorted(blocks, key=lambda b: b.start)})
    parse: Parse = await parse_prose.function(replace(data, document=part), NoConfig(), ctx)
    return parse


parse_excerpts = module_named("parse.excerpts")
