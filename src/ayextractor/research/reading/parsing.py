"""Reading passages with the parser and the claim rules."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence

from ayextractor.engine.context import Context
from ayextractor.nlp.parse import ParsedText
from ayextractor.nlp.parser import LANGUAGES, load_parser, model_id
from ayextractor.pipeline.outside import PARSED_TEXTS, Machine, local_effect
from ayextractor.research.knowledge import Reading
from ayextractor.research.reading.cache import PassageCache
from ayextractor.research.reading.pages import Page


async def read_locally(
    ctx: Context, pages: Sequence[Page], batch_size: int, cache: PassageCache
) -> list[Reading]:
    async def read_batch(batch: Sequence[Page]) -> list[Reading]:
        texts = defaultdict(list)
        for page in batch:
            for block in page.prose:
                texts[page.language_of(block)].append(page.text_of(block))
        parsed = {
            (language, text): parse
            for language in sorted(texts.keys() & set(LANGUAGES))
            for text, parse in zip(
                texts[language], await _parse(ctx, texts[language], language, cache), strict=True
            )
        }

        def read(page: Page) -> Reading:
            return page.read(
                [parsed.get((page.language_of(b), page.text_of(b))) for b in page.prose]
            )

        return await asyncio.to_thread(lambda: [read(page) for page in batch])

    batches = [pages[at : at + batch_size] for at in range(0, len(pages), batch_size)]
    return [reading for done in await ctx.map(read_batch, batches, limit=1) for reading in done]


async def _parse(
    ctx: Context, texts: list[str], language: str, cache: PassageCache
) -> list[ParsedText]:
    model = model_id(language)

    def work(machine: Machine) -> bytes:
        known = dict(zip(texts, cache.get([[model, text] for text in texts]), strict=True))
        if unknown := [text for text, entry in known.items() if entry is None]:
            parses = load_parser(language, machine.models_dir).parse(unknown)
            new = {
                text: parse.model_dump_json() for text, parse in zip(unknown, parses, strict=True)
            }
            cache.put([([model, text], entry) for text, entry in new.items()])
            known |= new
        return f"[{','.join(known[text] or '' for text in texts)}]".encode()

    request = {"model": model, "texts": texts}
    return PARSED_TEXTS.validate_json(await local_effect(ctx, "parse", request, work))
