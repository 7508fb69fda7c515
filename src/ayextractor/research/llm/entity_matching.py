"""A model judges the names from different documents that the rules leave apart."""

from collections import defaultdict
from itertools import combinations, islice

from ayextractor.core.models.graph import Entity
from ayextractor.engine.context import Context
from ayextractor.nlp.words import content_terms, numbers_in
from ayextractor.pipeline.prompting.small_jobs import SmallJobs
from ayextractor.pipeline.prompting.templates import Prompt
from ayextractor.pipeline.tasks.entities import Sameness
from ayextractor.research.stage_outputs import Knowledge, Merge

PAIRS = SmallJobs(Prompt("merge", "entity_normalizer"), Sameness, answer_tokens=10)
JUDGED_SAME = "the model judged them to be one thing"
MOST_PAIRS = 30
MOST_NAMESAKES = 6
"""A word that more names than this have says little about any two of them."""
USE_CHARACTERS = 60


async def judge_pairs(ctx: Context, knowledge: Knowledge, output_tokens: int) -> list[Merge]:
    pairs = {
        " / ".join(_in_context(entity, knowledge) for entity in pair): pair
        for pair in islice(_candidates(knowledge), MOST_PAIRS)
    }
    names = {
        job: f"{short.canonical_name} = {full.canonical_name}"
        for job, (short, full) in pairs.items()
    }
    answers = await PAIRS.run(ctx, output_tokens, "en", names)
    same = (pairs[job] for job, answer in answers.items() if answer.same)
    return [
        Merge(kind="entity", merged=a.canonical_name, into=b.canonical_name, reason=JUDGED_SAME)
        for a, b in same
    ]


def _candidates(knowledge: Knowledge) -> list[tuple[Entity, Entity]]:
    """Pairs in which the second name has all the words of the first."""
    holders = defaultdict(list)
    for entity in knowledge.graph.nodes:
        for term in sorted(content_terms(entity.canonical_name)) if entity.proper else ():
            holders[term].append(entity)
    pairs = {
        (short.canonical_name, full.canonical_name): (short, full)
        for group in holders.values()
        if len(group) <= MOST_NAMESAKES
        for short, full in combinations(sorted(group, key=lambda each: len(each.canonical_name)), 2)
        if content_terms(short.canonical_name) <= content_terms(full.canonical_name)
        and numbers_in(short.canonical_name) == numbers_in(full.canonical_name)
        and len({short.entity_type, full.entity_type} - {"concept"}) <= 1
        and short.canonical_name != full.canonical_name
    }
    return list(pairs.values())


def _in_context(entity: Entity, knowledge: Knowledge) -> str:
    own = (each.text for each in knowledge.passages)
    text = next((text for text in own if entity.canonical_name in text), "")
    at = text.find(entity.canonical_name)
    use = text[max(at - USE_CHARACTERS, 0) : at + len(entity.canonical_name) + USE_CHARACTERS]
    return f'{entity.canonical_name} ({entity.entity_type}; "…{use}…")'
