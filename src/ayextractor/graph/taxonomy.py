"""The canonical relations, and the English and French verbs that mean just the same."""

from dataclasses import dataclass

FALLBACK_RELATION = "related_to"


@dataclass(frozen=True)
class RelationType:
    category: str
    forms: tuple[str, ...]
    """Verbs whose subject is the relation's source. Their passives are found by rule."""
    inverse_forms: tuple[str, ...] = ()
    """Verbs whose subject is the relation's target."""
    is_directional: bool = True


def _relation(
    category: str, forms: str, inverse: str = "", *, mutual: bool = False
) -> RelationType:
    def split(verbs: str) -> tuple[str, ...]:
        return tuple(verb.strip() for verb in verbs.split(",") if verb)

    return RelationType(category, split(forms), split(inverse), not mutual)


DEFAULT_RELATION_TAXONOMY: dict[str, RelationType] = {
    "is_a": _relation("hierarchical", "be, be a, be example of, être, être exemple de"),
    "part_of": _relation(
        "hierarchical", "be part of, form part of, faire partie de, être partie de"
    ),
    "contains": _relation(
        "hierarchical", "contain, contenir, renfermer", "be contained in, être contenu dans"
    ),
    "subclass_of": _relation(
        "hierarchical",
        "be kind of, be type of, be form of, be subclass of, be subtype of, être sorte de, "
        "être type de",
    ),
    "has_component": _relation(
        "composition",
        "be equipped with, be fitted with, comporter, être équipé de, être muni de",
        "be component of, être composant de",
    ),
    "composed_of": _relation(
        "composition",
        "consist of, comprise, be composed of, be comprised of, be made of, be made up of, "
        "se composer de, être composé de, être constitué de",
    ),
    "member_of": _relation("composition", "be member of, être membre de"),
    "causes": _relation(
        "causality",
        "cause, induce, trigger, bring about, give rise to, be cause of, causer, provoquer, "
        "déclencher",
        "be due to, stem from, être dû à",
    ),
    "enables": _relation("causality", "enable, facilitate, make possible, faciliter"),
    "prevents": _relation("causality", "prevent, avert, preclude, empêcher"),
    "leads_to": _relation(
        "causality", "lead to, result in, aboutir à", "result from, résulter de, découler de"
    ),
    "regulates": _relation(
        "governance", "regulate, govern, réglementer, réguler, régir", "être régi par"
    ),
    "requires": _relation(
        "governance",
        "require, need, necessitate, mandate, exiger, nécessiter, requérir, avoir besoin de",
        "be required for, be needed for, be necessary for, être requis par, être nécessaire à",
    ),
    "complies_with": _relation(
        "governance",
        "comply with, conform to, abide by, be compliant with, se conformer à, être conforme à",
    ),
    "enforces": _relation("governance", "enforce, faire respecter, faire appliquer"),
    "precedes": _relation("temporal", "precede, predate, come before, précéder"),
    "follows": _relation("temporal", "come after, occur after, succéder à"),
    "concurrent_with": _relation(
        "temporal", "coincide with, be concurrent with, coïncider avec", mutual=True
    ),
    "created_by": _relation(
        "attribution", "", "create, invent, be creator of, be inventor of, créer, inventer"
    ),
    "authored_by": _relation(
        "attribution",
        "be written by, être écrit par",
        "author, be author of, rédiger, être auteur de",
    ),
    "owned_by": _relation(
        "attribution", "be property of", "own, be owner of, être propriétaire de"
    ),
    "employs": _relation(
        "attribution",
        "hire, embaucher",
        "work for, work at, be employed by, be employed at, be employee of, travailler pour, "
        "travailler chez",
    ),
    "located_in": _relation(
        "location",
        "be located in, be located at, be situated in, be based in, be headquartered in, "
        "se situer à, se situer dans, se situer en, être situé à, être situé dans, être situé en, "
        "être basé à",
    ),
    "applies_to": _relation(
        "location", "apply to, be applicable to, s'appliquer à, être applicable à"
    ),
    "operates_in": _relation("location", "operate in, be active in, opérer en, opérer dans"),
    FALLBACK_RELATION: _relation(
        "association",
        "relate to, be related to, be linked to, être lié à, être relatif à",
        mutual=True,
    ),
    "similar_to": _relation(
        "association",
        "resemble, be similar to, be comparable to, ressembler à, être semblable à, "
        "être similaire à",
        mutual=True,
    ),
    "contrasts_with": _relation(
        "association",
        "contrast with, differ from, be different from, contraster avec, différer de",
        mutual=True,
    ),
    "references": _relation(
        "association",
        "reference, refer to, cite, mention, citer, mentionner, faire référence à, se référer à",
    ),
    "produces": _relation(
        "production", "produce, manufacture, produire, fabriquer", "être produit par"
    ),
    "generates": _relation("production", "generate, générer"),
    "implements": _relation(
        "production", "implement, be implementation of, implémenter, mettre en œuvre"
    ),
    "defines": _relation(
        "production", "define, définir", "be defined in, être défini par, être défini dans"
    ),
    "includes": _relation(
        "composition", "include, encompass, incorporate, feature, inclure", "be included in"
    ),
    "has": _relation("composition", "have, possess, exhibit, boast, posséder"),
    "same_as": _relation(
        "association",
        "be known as, be called, be named, be termed, be referred to as, s'appeler",
        mutual=True,
    ),
    "means": _relation("association", "mean, denote, signify, stand for, be defined as, signifier"),
    "associated_with": _relation(
        "association",
        "be associated with, be correlated with, correlate with, be connected to, be tied to, "
        "être associé à",
        mutual=True,
    ),
    "affects": _relation(
        "causality",
        "affect, influence, impact, shape, have effect on, have impact on, have influence on, "
        "affecter, influencer",
    ),
    "changes": _relation(
        "causality",
        "change, alter, transform, reshape, revolutionize, modify, modifier, transformer",
    ),
    "increases": _relation("causality", "increase, boost, elevate, heighten, amplify, augmenter"),
    "reduces": _relation(
        "causality",
        "reduce, decrease, lower, lessen, diminish, alleviate, mitigate, réduire, diminuer",
    ),
    "improves": _relation("causality", "improve, enhance, strengthen, refine, améliorer"),
    "promotes": _relation("causality", "promote, foster, encourage, stimulate, favoriser"),
    "contributes_to": _relation(
        "causality", "contribute to, play role in, play part in, have role in, contribuer à"
    ),
    "depends_on": _relation(
        "causality", "depend on, depend upon, rely on, rely upon, be dependent on, dépendre de"
    ),
    "uses": _relation("production", "use, utilize, utilise, make use of, leverage, utiliser"),
    "provides": _relation(
        "production", "provide, offer, supply, furnish, deliver, fournir, offrir"
    ),
    "obtains": _relation("production", "obtain, receive, gain, obtenir, recevoir"),
    "shows": _relation(
        "evidence", "show, demonstrate, reveal, indicate, illustrate, display, montrer, démontrer"
    ),
    "examines": _relation(
        "evidence", "examine, investigate, analyze, analyse, evaluate, assess, examiner, évaluer"
    ),
    "describes": _relation("evidence", "describe, outline, detail, depict, portray, décrire"),
    "says": _relation("evidence", "say, state, note, remark, assert, dire, affirmer"),
    "allows": _relation("governance", "allow, permit, authorize, authorise, allow for, autoriser"),
    "prohibits": _relation("governance", "prohibit, forbid, ban, interdire"),
    "obliges": _relation("governance", "oblige, obligate, obliger"),
    "amends": _relation("governance", "amend, supplement, amender"),
    "replaces": _relation("governance", "replace, supersede, obsolete, remplacer"),
    "has_party": _relation("governance", "have party, avoir pour partie", "be party to"),
    "founded_by": _relation("attribution", "", "found, co-found, be founder of, fonder"),
}
