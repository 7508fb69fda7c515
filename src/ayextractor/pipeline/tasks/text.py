"""The work on the text that all agents share: it is cut, embedded and parsed once."""

from collections import Counter, defaultdict
from contextlib import closing
from dataclasses import dataclass
from functools import partial

import numpy as np

from ayextractor.config.ontology import OntologyConfig
from ayextractor.config.settings import setting
from ayextractor.core.chunk_map import ChunkMap
from ayextractor.core.models import Chunk, Passage
from ayextractor.core.models.base import Frozen
from ayextractor.engine.context import Context, EffectFailed
from ayextractor.engine.module import NoConfig
from ayextractor.engine.registry import register
from ayextractor.models.embeddings.embedder import Embedder
from ayextractor.models.embeddings.providers import DEFAULT_MODEL, MULTILINGUAL_MODEL
from ayextractor.nlp.acronyms import find_acronyms
from ayextractor.nlp.mentions import find_mentions
from ayextractor.nlp.parse import Parse, ParsedSpan, Sentence, sentences
from ayextractor.nlp.parser import LANGUAGES
from ayextractor.nlp.parser_pool import ParserPool
from ayextractor.pipeline.model_effects import AT_ONCE, STORED_FLOAT, embed, parse
from ayextractor.pipeline.outputs import Names, PassageVectors
from ayextractor.pipeline.tasks.reading import Document
from ayextractor.readers.chunking.passages import cut_passages, in_context
from ayextractor.readers.chunking.strategies import chunker_named, validate_chunks

TOLERATED_UNPARSED_SHARE = 0.05
"""A foreign quotation or two gets a warning; more makes the result degraded."""

Span = tuple[int, int]


class ChunkConfig(Frozen):
    chunking_strategy: str = setting("chunking_strategy")
    chunk_target_size: int = setting("chunk_target_size")
    chunk_overlap: int = setting("chunk_overlap")


@register("chunk.cut", step="chunks", version="1.1.0", label="Cutting chunks")
async def cut_chunks(data: Document, config: ChunkConfig, ctx: Context) -> list[Chunk]:
    size, overlap = config.chunk_target_size, config.chunk_overlap
    chunker = chunker_named(config.chunking_strategy, partial(embed, ctx))
    chunks = await chunker.chunk_document(data.document, size, overlap)
    validate_chunks(data.document, chunks, size - overlap)
    return chunks


@dataclass(frozen=True)
class Chunked(Document):
    chunks: list[Chunk]

    @property
    def chunk_map(self) -> ChunkMap:
        return ChunkMap(self.chunks)


@register("chunk.passages", step="passages", version="2.1.0", label="Cutting passages")
def make_passages(data: Chunked, config: NoConfig, ctx: Context) -> list[Passage]:
    return cut_passages(data.document, data.chunks)


@dataclass(frozen=True)
class Passages(Document):
    passages: list[Passage]


@register("embed.minilm", step="vectors", version="2.1.0", label="Embedding passages")
async def embed_passages(data: Passages, config: NoConfig, ctx: Context) -> PassageVectors:
    texts = {p.id: text for p in data.passages if (text := in_context(data.document, p))}
    model = ctx.service(Embedder).model
    if not texts:
        return PassageVectors(model=model)
    embedded = await embed(ctx, list(texts.values()))
    for id, vector in zip(texts, embedded, strict=True):
        if not vector.any():
            ctx.missing(f"{model} cannot embed {id}, so only its words will find it", lasting=True)
    vectors = np.zeros((len(data.passages), embedded.shape[1]), STORED_FLOAT)
    vectors[[passage.id in texts for passage in data.passages]] = embedded
    language = data.document.language
    if model == DEFAULT_MODEL and language not in ("en", "und"):
        ctx.warn(
            f"the default embedder was trained on English, and this text is in {language!r}; to "
            f"search it by meaning, set EMBEDDING_MODEL={MULTILINGUAL_MODEL} and run "
            "`ayextractor rebuild-graph-db`"
        )
    return PassageVectors(
        model=model, dimensions=vectors.shape[1], dtype=STORED_FLOAT, content=vectors.tobytes()
    )


@register("parse.spacy", step="parse", version="2.1.0", label="Parsing sentences")
async def parse_prose(data: Chunked, config: NoConfig, ctx: Context) -> Parse:
    text = data.document.enriched_text
    failures: dict[str, str] = {}

    async def parse_batch(batch: tuple[str, list[Span]]) -> list[ParsedSpan]:
        language, spans = batch
        if language in failures:
            return []
        try:
            parsed = await parse(ctx, [text[start:end] for start, end in spans], language, pool)
        except EffectFailed as error:
            if language == data.document.language:
                raise
            failures[language] = str(error)
            return []
        return [
            ParsedSpan(start=start, language=language, parsed=one)
            for (start, _), one in zip(spans, parsed, strict=True)
        ]

    batches = [batch for batch in _prose_by_chunk(data) if batch[0] in LANGUAGES]
    characters = sum(end - start for _, spans in batches for start, end in spans)
    with closing(ParserPool(characters)) as pool:
        parsed = await ctx.map(parse_batch, batches, limit=max(AT_ONCE, pool.size))
    spans = [span for done in parsed for span in done]
    for language, cause in failures.items():
        ctx.missing(f"the text in language {language!r} was not parsed: {cause}")
    return Parse(spans=sorted(spans, key=lambda span: span.start))


def _prose_by_chunk(data: Chunked) -> list[tuple[str, list[Span]]]:
    """A batch for each chunk and language, so that an unchanged chunk is not parsed again."""
    chunk_map = data.chunk_map
    batches: list[tuple[str, list[Span]]] = []
    for position in range(len(data.chunks)):
        start, end = chunk_map.own_span(position)
        spans = defaultdict(list)
        for block in data.document.blocks_between(start, end):
            if block.is_prose:
                language = data.document.language if block.language == "und" else block.language
                spans[language].append((max(block.start, start), min(block.end, end)))
        batches += spans.items()
    return batches


def report_unparsed(data: Chunked, ctx: Context) -> None:
    """Say which of the prose gives no local claims, because its language has no model."""
    sizes: Counter[str] = Counter()
    for language, spans in _prose_by_chunk(data):
        sizes[language] += sum(end - start for start, end in spans)
    for language in sorted(sizes.keys() - set(LANGUAGES)):
        share = sizes[language] / sizes.total()
        message = (
            f"there is no local model for the language {language!r} ({max(share, 0.01):.0%} of the "
            "prose), so its text and passages are kept but give no claims; name a language model "
            "with LLM_DEFAULT_PROVIDER, or pass --language if the language is misjudged"
        )
        if share > TOLERATED_UNPARSED_SHARE:
            ctx.missing(message, lasting=True)
        else:
            ctx.warn(message)


@dataclass(frozen=True)
class Parsed(Chunked):
    parse: Parse

    def sentences(self) -> list[Sentence]:
        return sentences(self.document.enriched_text, self.parse)


@register("parse.names", step="names", version="2.2.0", label="Finding names")
def find_names(data: Parsed, config: OntologyConfig, ctx: Context) -> Names:
    return Names(
        mentions=find_mentions(data.sentences(), config.own.spellings),
        acronyms=find_acronyms(data.document.content),
    )


@dataclass(frozen=True)
class Named(Parsed):
    names: Names


@dataclass(frozen=True)
class Embedded(Named):
    passages: list[Passage]
    vectors: PassageVectors
