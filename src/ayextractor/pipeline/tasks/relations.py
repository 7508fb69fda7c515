"""The relation normalizer: which relation of the taxonomy each verb states."""

from dataclasses import dataclass, replace

from ayextractor.config.ontology import OntologyConfig
from ayextractor.engine.context import Context
from ayextractor.engine.registry import register
from ayextractor.graph.relations import Relations, normalize_relations, unmapped_verbs, verb_of
from ayextractor.graph.taxonomy import DEFAULT_RELATION_TAXONOMY, FALLBACK_RELATION
from ayextractor.pipeline.prompting.asking import ModelConfig
from ayextractor.pipeline.prompting.small_jobs import JobAnswer, SmallJobs
from ayextractor.pipeline.prompting.templates import Prompt, shortened
from ayextractor.pipeline.tasks.entities import ClaimsInput
from ayextractor.pipeline.tasks.reading import Document

MOST_VERBS = 180
"""A model maps the commonest verbs; the rest are left to the rules."""
END_TOKENS = 5
RELATIONS = [name for name in DEFAULT_RELATION_TAXONOMY if name != FALLBACK_RELATION]


class RelationConfig(OntologyConfig):
    relation_taxonomy_extensible: bool


@register("relations.local", step="relations", version="2.0.0", label="Naming relations")
def name_relations(data: ClaimsInput, config: RelationConfig, ctx: Context) -> Relations:
    return normalize_relations(data.claims, config.relation_taxonomy_extensible, {}, config.own)


class Mapping(JobAnswer):
    relation: str = ""
    inverse: bool = False


VERBS = SmallJobs(
    Prompt("relation_normalizer", "relation_normalizer", {"relations": ", ".join(RELATIONS)}),
    Mapping,
    answer_tokens=16,
)


@dataclass(frozen=True)
class ClaimsInText(ClaimsInput, Document):
    pass


class VerbConfig(ModelConfig, RelationConfig):
    pass


@register("relations.model", step="relations", version="2.0.0", label="Naming relations")
async def name_relations_with_model(
    data: ClaimsInText, config: VerbConfig, ctx: Context
) -> Relations:
    examples = {
        verb_of(c): c for c in reversed(data.claims) if c.subject_entity and c.object_entity
    }
    verbs = {}
    for verb in unmapped_verbs(data.claims)[:MOST_VERBS]:
        claim = examples[verb]
        subject, target = (shortened(end, END_TOKENS) for end in (claim.subject, claim.object))
        verbs[f"{verb}: {subject} {claim.predicate} {target}"] = verb
    names = [*config.own.relations, *RELATIONS]
    jobs = replace(VERBS, prompt=replace(VERBS.prompt, constants={"relations": ", ".join(names)}))
    answers = await jobs.run(ctx, config.llm_max_tokens_per_agent, data.document.language, verbs)
    known = {
        verbs[job]: (relation, answer.inverse)
        for job, answer in answers.items()
        if (relation := "_".join(answer.relation.lower().split())) in names
    }
    return normalize_relations(data.claims, config.relation_taxonomy_extensible, known, config.own)
