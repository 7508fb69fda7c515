"""Reading passages with a model. Only the claims that their sentences bear out are kept."""

from collections.abc import Sequence
from dataclasses import dataclass

from ayextractor.core.models import Claim
from ayextractor.engine.context import Context
from ayextractor.pipeline.prompting.asking import Parts, ask, in_parts
from ayextractor.pipeline.prompting.lines import Line
from ayextractor.pipeline.prompting.templates import Prompt, numbered
from ayextractor.pipeline.tasks.claim_grounding import Grounded, ProposedClaim, ground
from ayextractor.pipeline.tasks.claims import Claims, grounded_claim
from ayextractor.readers.table_claims import table_claims
from ayextractor.research.answering.passages import Passage
from ayextractor.research.knowledge import Reading
from ayextractor.research.reading.cache import PassageCache
from ayextractor.research.reading.pages import Page, moved

PROMPT = Prompt("extract", "concept_extractor")


@dataclass(frozen=True)
class _Task:
    page: Page
    parsed: Reading
    lines: list[Line]

    @property
    def sentences(self) -> list[str]:
        return [line.shown.source.text for line in self.lines]


_Proposals = dict[str, Claims]
"""By passage, with its own sentences numbered from 1."""


async def read_by_model(
    ctx: Context,
    pages: Sequence[Page],
    parsed: Sequence[Reading],
    route: str,
    batch_size: int,
    cache: PassageCache,
) -> list[Reading]:
    """A passage whose call is lost keeps the parser's claims."""
    tasks = [_Task(page, own, _lines(page, own)) for page, own in zip(pages, parsed, strict=True)]
    keys = {t.parsed.excerpt_id: [route, PROMPT.hash, t.sentences] for t in tasks if t.lines}
    recalled = zip(keys, await cache.recall(list(keys.values())), strict=True)
    known = {id: Claims.model_validate_json(text) for id, text in recalled if text}
    unread = [task for task in tasks if task.lines and task.parsed.excerpt_id not in known]

    async def read(batch: Sequence[_Task]) -> Parts[_Task, _Proposals]:
        parts = await in_parts(batch, lambda part: _propose(ctx, part))
        parts.report(ctx, "the model's reading", "passage")
        return parts

    batches = [unread[at : at + batch_size] for at in range(0, len(unread), batch_size)]
    answers = (answer for parts in await ctx.map(read, batches) for answer in parts.answers)
    fresh = {id: claims for answer in answers for id, claims in answer.items()}
    await cache.remember([(keys[id], claims.model_dump_json()) for id, claims in fresh.items()])
    known |= fresh
    readings = [_checked(ctx, task, known.get(task.parsed.excerpt_id)) for task in tasks]
    if ctx.discarded:
        ctx.warn(f"{len(ctx.discarded)} of the model's claims were rejected as ungrounded")
    return readings


def _lines(page: Page, parsed: Reading) -> list[Line]:
    edits = [moved(edit, -page.origin) for edit in parsed.edits]
    lines = []
    for each in Passage(page.excerpt, page.source, parsed).statements:
        start, end = each.start - page.origin, each.end - page.origin
        own = tuple(edit for edit in edits if start <= edit.start and edit.end <= end)
        for block in page.prose:
            if block.start <= start < block.end:
                lines.append(Line(start, end, each.quote, block, own))
    return lines


async def _propose(ctx: Context, tasks: Sequence[_Task]) -> _Proposals:
    owners = [(task, number) for task in tasks for number in range(1, len(task.lines) + 1)]
    titles = dict.fromkeys(task.page.source.title for task in tasks)
    request = PROMPT.request(
        tasks[0].page.source.language,
        f"{len(tasks)} passages",
        place="; ".join(titles),
        sentences=numbered(sentence for task in tasks for sentence in task.sentences),
    )
    found = {task.parsed.excerpt_id: Claims(claims=[]) for task in tasks}
    for claim in (await ask(ctx, request, Claims)).claims:
        cited = [owners[number - 1] for number in claim.sentences if 0 < number <= len(owners)]
        owner = cited[0][0] if cited else tasks[0]
        own = [number for task, number in cited if task is owner]
        found[owner.parsed.excerpt_id].claims.append(claim.model_copy(update={"sentences": own}))
    return found


def _checked(ctx: Context, task: _Task, proposed: Claims | None) -> Reading:
    if proposed is None:
        return task.parsed
    page = task.page
    stated = filter(None, (_grounded(ctx, task, claim) for claim in proposed.claims))
    placed = map(page.placed, [*stated, *table_claims(page.document)])
    claims = {claim.id: claim for claim in placed if claim.evidence.start >= page.excerpt.start}
    return task.parsed.model_copy(update={"claims": list(claims.values())})


def _grounded(ctx: Context, task: _Task, proposed: ProposedClaim) -> Claim | None:
    verdict = ground(proposed, task.lines, task.page.source.language)
    if isinstance(verdict, Grounded):
        return grounded_claim(task.page.document, proposed, verdict, described=False)
    ctx.discarded.append({"reason": verdict} | proposed.model_dump())
    return None
