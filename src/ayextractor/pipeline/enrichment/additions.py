"""What the library adds to the agents' outputs, whether a model or a rule made those."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ayextractor.core.models import Claim, Contradiction, Edit, Mention, Reference
from ayextractor.core.models.graph import Entity
from ayextractor.core.models.related import RelatedDocument
from ayextractor.engine.context import Context
from ayextractor.engine.module import NoConfig
from ayextractor.engine.registry import register
from ayextractor.graph.names import is_acronym
from ayextractor.graph.salience import is_vague
from ayextractor.nlp.words import words_of
from ayextractor.pipeline.enrichment.background import Background
from ayextractor.pipeline.enrichment.library_queries import LibraryReader, consult
from ayextractor.pipeline.outputs import Critique, Decontextualization, Names, Synthesis
from ayextractor.pipeline.tasks.reading import Document

MOST_NAMES, MOST_SUBJECTS = 300, 30
WORDING = {
    "en": ("Related documents", "is cited", "also speaks of {}", "Here: “{}” There: “{}”"),
    "fr": ("Documents liés", "est cité", "parle aussi de {}", "Ici : « {} » Là : « {} »"),
}


@dataclass(frozen=True)
class NamesInput:
    names: Names


@register("enrich.background", step="background", version="2.0.0", label="Consulting the library")
async def find_background(data: NamesInput, config: NoConfig, ctx: Context) -> Background:
    counts = Counter(
        mention.name
        for mention in data.names.mentions
        if mention.proper or (" " in mention.name and not is_vague(mention.name))
    )
    names = [name for name, _ in counts.most_common(MOST_NAMES)]
    return await consult(ctx, LibraryReader.what_is_shared, names) or Background()


@dataclass(frozen=True)
class Informed(Document, NamesInput):
    background: Background

    def fuller_names(self) -> dict[str, Entity]:
        """The short names that the library can spell out and the document itself does not."""
        names = {mention.name for mention in self.names.mentions if mention.proper}
        in_longer = {word for name in names if " " in name for word in words_of(name)}
        return {
            name: known
            for name, known in self.background.entities.items()
            if name in names - self.names.acronyms.keys()
            and " " not in name
            and " " in known.canonical_name
            and (is_acronym(name) or in_longer.isdisjoint(words_of(name)))
        }


@dataclass(frozen=True)
class Analysed(Informed):
    claims: list[Claim]
    references: list[Reference]


async def spell_out(
    found: Decontextualization, data: Informed, ctx: Context
) -> Decontextualization:
    if not found.confidence:
        return found
    acronyms = {name: known for name, known in data.fuller_names().items() if is_acronym(name)}
    text, edits = data.document.enriched_text, list(found.edits)
    for mention in data.names.mentions:
        start = text.find(mention.name, mention.start, mention.end)
        end = start + len(mention.name)
        before = bisect_left(found.edits, end, key=lambda edit: edit.start)
        is_free = not before or found.edits[before - 1].end <= start
        if mention.name in acronyms and start >= 0 and is_free:
            edits.append(
                Edit(
                    start=start,
                    end=end,
                    original=mention.name,
                    replacement=acronyms[mention.name].canonical_name,
                    kind="acronym",
                    source="rag_lookup",
                    antecedent=mention,
                )
            )
    distinct = {edit.start: edit for edit in edits}
    return found.model_copy(update={"edits": [distinct[start] for start in sorted(distinct)]})


async def reuse_names(claims: list[Claim], data: Informed, ctx: Context) -> list[Claim]:
    """Give claims the library's fuller entity names. Their words and evidence do not change."""
    fuller = data.fuller_names()

    def renamed(end: Mention | None) -> Mention | None:
        if end is None or not end.proper or (known := fuller.get(end.name)) is None:
            return end
        kind = end.entity_type if known.entity_type == "concept" else known.entity_type
        return end.model_copy(update={"name": known.canonical_name, "entity_type": kind})

    return [
        claim.model_copy(
            update={
                end: renamed(getattr(claim, end)) for end in ("subject_entity", "object_entity")
            }
        )
        for claim in claims
    ]


async def resolve_citations(
    found: list[Reference], data: Document, ctx: Context
) -> list[Reference]:
    """Link each reference to the library's document that it or its bibliography entry names."""
    document, text = data.document, data.document.enriched_text
    places = await consult(ctx, LibraryReader.what_is_cited, text, document.title) or []
    references, by_entry = list(found), {}
    starts = [reference.start for reference in found]
    for cited in places:
        blocks = document.blocks_between(cited.start, cited.end)
        at = bisect_left(starts, cited.end) - 1
        if at >= 0 and found[at].end > cited.start:
            references[at] = found[at].model_copy(update={"document_id": cited.document_id})
            by_entry[found[at].text] = cited.document_id
        elif all(block.kind != "heading" for block in blocks):
            where = cited.model_dump(include={"start", "end", "document_id"})
            words = text[cited.start : cited.end]
            references.append(Reference(type="citation", text=words, target=cited.title, **where))
    return [
        reference.model_copy(update={"document_id": by_entry[reference.target]})
        if reference.target in by_entry
        else reference
        for reference in sorted(references, key=lambda reference: reference.start)
    ]


async def name_related(analysis: Synthesis, data: Analysed, ctx: Context) -> Synthesis:
    document = data.document
    related = {each.document_id: each for each in data.background.related}
    cited_ids = {reference.document_id for reference in data.references}
    question = LibraryReader.what_is_cited, document.enriched_text, document.title
    for cited in (await consult(ctx, *question) if cited_ids - {None} else None) or ():
        if cited.document_id in cited_ids:
            about = cited.model_dump(include={"document_id", "filename", "title"})
            known = related.get(cited.document_id) or RelatedDocument(**about)
            related[cited.document_id] = known.model_copy(update={"cited": True})
    for dispute in await _disputes(data, ctx):
        other = dispute.second
        known = related.get(other.document_id) or RelatedDocument(
            document_id=other.document_id, filename=other.filename, title=other.filename
        )
        disputes = [*known.disagreements, dispute]
        related[known.document_id] = known.model_copy(update={"disagreements": disputes})
    if not related:
        return analysis
    section = "\n".join(_section([*related.values()], document.language))
    text = f"{analysis.final_analysis}\n{section}\n"
    return analysis.model_copy(update={"related": [*related.values()], "final_analysis": text})


async def check_against_library(critique: Critique, data: Analysed, ctx: Context) -> Critique:
    """Warn of contradictions with the library. No score changes, as either may be wrong."""
    for dispute in await _disputes(data, ctx) if critique.strictness else ():
        own, other = dispute.sides
        ctx.warn(f"{other.filename} says “{other.quote}”, against “{own.quote}”")
    return critique


async def _disputes(data: Analysed, ctx: Context) -> list[Contradiction]:
    known = {name: each.canonical_name for name, each in data.background.entities.items()}
    names = {name: full for short, full in known.items() for name in (short, full)}
    claims = defaultdict(list)
    for claim in data.claims:
        if (subject := claim.subject_entity) and subject.proper and subject.name in names:
            claims[names[subject.name]].append(claim)
    most = sorted(claims, key=lambda name: -len(claims[name]))[:MOST_SUBJECTS]
    return await consult(ctx, LibraryReader.who_disagrees, {n: claims[n] for n in most}) or []


def _section(related: Sequence[RelatedDocument], language: str) -> Iterator[str]:
    heading, is_cited, shares, differs = WORDING.get(language, WORDING["en"])
    yield f"## {heading}\n"
    for each in related:
        name = each.title if each.title == each.filename else f"{each.title} ({each.filename})"
        shared = each.shared_entities and shares.format(", ".join(each.shared_entities))
        ties = "; ".join(tie for tie in (each.cited and is_cited, shared) if tie)
        yield " ".join(f"- {name} {ties}".split())
        for own, other in (dispute.sides for dispute in each.disagreements):
            yield f"  - {' '.join(differs.format(own.quote, other.quote).split())}"
