"""The normalizers: a model judges the names and the verbs that the rules leave undecided."""

from dataclasses import dataclass

from ayextractor.core.models import ExtractionResult
from ayextractor.engine.context import Context
from ayextractor.engine.module import module
from ayextractor.graph import entities as naming
from ayextractor.graph.relations import Relations, normalize_relations, unmapped_verbs, verb_of
from ayextractor.graph.taxonomy import DEFAULT_RELATION_TAXONOMY, FALLBACK_RELATION
from ayextractor.pipeline.agents.normalizers import (
    Claims,
    EntityConfig,
    Mentioned,
    RelationConfig,
    similar_names,
)
from ayextractor.pipeline.model_agents.asking import ModelConfig
from ayextractor.pipeline.model_agents.prompting import Prompt, shortened
from ayextractor.pipeline.model_agents.small_jobs import JobAnswer, SmallJobs
from ayextractor.pipeline.steps.reading import Document

MOST_PAIRS, MOST_VERBS = 60, 180
"""The closest pairs and the commonest verbs are judged; the rest are left to the rules."""
USE_CHARACTERS = 50
END_TOKENS = 5
RELATIONS = [name for name in DEFAULT_RELATION_TAXONOMY if name != FALLBACK_RELATION]


class Sameness(JobAnswer):
    same: bool = False


class Mapping(JobAnswer):
    relation: str = ""
    inverse: bool = False


PAIRS = SmallJobs(Prompt("entity_normalizer", "entity_normalizer"), Sameness, answer_tokens=10)
VERBS = SmallJobs(
    Prompt("relation_normalizer", "relation_normalizer", {"relations": ", ".join(RELATIONS)}),
    Mapping,
    answer_tokens=16,
)


@dataclass(frozen=True)
class MentionedInText(Mentioned, Document):
    pass


class PairConfig(ModelConfig, EntityConfig):
    pass


@module("entities.model", "1.0.0", "Joining names")
async def join_names(data: MentionedInText, config: PairConfig, ctx: Context) -> naming.Entities:
    """Whatever the model says, names that differ in a number or in type stay apart."""
    entities = await data.entities()
    similar = await similar_names(entities, config, ctx)
    same = naming.confirm_pairs(similar, entities)
    undecided = [pair for pair in similar if pair not in same][:MOST_PAIRS]
    pairs = {
        " / ".join(_in_use(name, entities, data.document) for name in pair): pair
        for pair in undecided
    }
    names = {job: " = ".join(pair) for job, pair in pairs.items()}
    answers = await PAIRS.run(ctx, config.llm_max_tokens_per_agent, data.document.language, names)
    same += [pairs[job] for job, answer in answers.items() if answer.same]
    return await data.entities(same) if same else entities


def _in_use(name: str, entities: naming.Entities, document: ExtractionResult) -> str:
    entity = entities.named(name)
    assert entity
    at = entity.offsets[0]
    use = document.enriched_text[max(at - USE_CHARACTERS, 0) : at + len(name) + USE_CHARACTERS]
    return f'{name} ({entity.entity_type}; "…{use}…")'


@dataclass(frozen=True)
class ClaimsInText(Claims, Document):
    pass


class VerbConfig(ModelConfig, RelationConfig):
    pass


@module("relations.model", "1.0.0", "Naming relations")
async def name_relations(data: ClaimsInText, config: VerbConfig, ctx: Context) -> Relations:
    examples = {
        verb_of(c): c for c in reversed(data.claims) if c.subject_entity and c.object_entity
    }
    verbs = {}
    for verb in unmapped_verbs(data.claims)[:MOST_VERBS]:
        claim = examples[verb]
        subject, target = (shortened(end, END_TOKENS) for end in (claim.subject, claim.object))
        verbs[f"{verb}: {subject} {claim.predicate} {target}"] = verb
    answers = await VERBS.run(ctx, config.llm_max_tokens_per_agent, data.document.language, verbs)
    known = {
        verbs[job]: (relation, answer.inverse)
        for job, answer in answers.items()
        if (relation := "_".join(answer.relation.lower().split())) in RELATIONS
    }
    return normalize_relations(data.claims, config.relation_taxonomy_extensible, known)
