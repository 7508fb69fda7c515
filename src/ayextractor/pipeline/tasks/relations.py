"""The relation normalizer: which relation of the taxonomy each verb states."""

from dataclasses import dataclass, replace
from itertools import compress

from ayextractor.config.ontology import OntologyConfig
from ayextractor.config.settings import setting
from ayextractor.engine.context import Context, EffectFailed
from ayextractor.engine.registry import register
from ayextractor.graph.relations import Relations, normalize_relations, unmapped_verbs, verb_of
from ayextractor.graph.taxonomy import DEFAULT_RELATION_TAXONOMY, FALLBACK_RELATION
from ayextractor.pipeline.model_effects import Embed, compare_meanings
from ayextractor.pipeline.prompting.asking import ModelConfig
from ayextractor.pipeline.prompting.small_jobs import JobAnswer, SmallJobs
from ayextractor.pipeline.prompting.templates import Prompt, shortened
from ayextractor.pipeline.tasks.entities import ClaimsInput
from ayextractor.pipeline.tasks.reading import Document

MOST_VERBS = 180
"""A model maps the commonest verbs; the rest are left to the rules."""
NEAR_COSINE = 0.55
"""A verb that is further from every listed one means something else, and keeps its name."""
END_TOKENS = 10
RELATIONS = [name for name in DEFAULT_RELATION_TAXONOMY if name != FALLBACK_RELATION]


class RelationConfig(OntologyConfig):
    relation_taxonomy_extensible: bool = setting("relation_taxonomy_extensible")


@register("relations.local", step="relations", version="2.1.0", label="Naming relations")
def normalize(data: ClaimsInput, config: RelationConfig, ctx: Context) -> Relations:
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


@register("relations.model", step="relations", version="3.1.0", label="Naming relations")
async def with_model(data: ClaimsInText, config: VerbConfig, ctx: Context) -> Relations:
    examples = {
        verb_of(c): c for c in reversed(data.claims) if c.subject_entity and c.object_entity
    }
    unmapped, verbs = unmapped_verbs(data.claims)[:MOST_VERBS], {}
    is_open = config.relation_taxonomy_extensible and not config.own.relations
    if unmapped and is_open and data.document.language == "en":
        unmapped = await _near_the_taxonomy(unmapped, ctx)
    for verb in unmapped:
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


async def _near_the_taxonomy(verbs: list[str], ctx: Context) -> list[str]:
    listed = [v for r in DEFAULT_RELATION_TAXONOMY.values() for v in (*r.forms, *r.inverse_forms)]

    async def near(embed: Embed) -> list[str]:
        cosines = await embed(verbs) @ (await embed(listed)).T
        return list(compress(verbs, cosines.max(axis=1) >= NEAR_COSINE))

    try:
        return list(await compare_meanings(ctx, {"verbs": verbs, "listed": listed}, near))
    except EffectFailed:
        return verbs
