"""One sentence that says who the people of a story are, made of its graph's edges."""

from collections import defaultdict

from ayextractor.core.models.graph import Edge, Graph
from ayextractor.graph.stories import MIN_MENTIONS_OF_A_FIGURE
from ayextractor.nlp.languages import LEXICONS

PEOPLE, ROLES_EACH = 8, 2
LABELS = {"en": "Who is who: ", "fr": "Qui est qui : "}


def who_is_who(graph: Graph) -> str:
    """Such as "Who is who: Holt (partner of Byrne, pilot)." Empty if the graph does not say."""
    if graph.language not in LABELS:
        return ""
    names = {node.id: node.canonical_name for node in graph.entities}
    roles: defaultdict[str, list[str]] = defaultdict(list)
    told: set[tuple[str, str, str]] = set()
    firm = (edge for edge in graph.edges if edge.modality == "asserted" and not edge.negated)
    for edge in sorted(firm, key=lambda edge: (edge.relation_type == "is_a", -edge.confidence)):
        is_mirrored = (edge.target, edge.relation_type, edge.source) in told
        if (
            edge.target in names
            and not is_mirrored
            and (role := _role(edge, names, graph.language))
        ):
            roles[edge.source].append(role)
            told.add((edge.source, edge.relation_type, edge.target))
    people = [
        node
        for node in sorted(graph.entities, key=lambda node: -node.occurrence_count)
        if node.id in roles
        and node.entity_type == "person"
        and node.occurrence_count >= MIN_MENTIONS_OF_A_FIGURE
    ]
    cast = (f"{n.canonical_name} ({', '.join(_fullest(roles[n.id]))})" for n in people[:PEOPLE])
    return f"{LABELS[graph.language]}{'; '.join(cast)}." if people else ""


def _fullest(roles: list[str]) -> list[str]:
    """Not "mate" beside "second mate"."""
    words = [word for role in roles if " " in role for word in role.split()]
    return [role for role in roles if role not in words][:ROLES_EACH]


def _role(edge: Edge, names: dict[str, str], language: str) -> str:
    if edge.relation_type == "is_a":
        return names[edge.target]
    noun, _, link = edge.relation_type.partition("_")
    is_role = noun in LEXICONS[language].person_nouns and link in ("de", "of", "to")
    return f"{noun} {link} {names[edge.target]}" if is_role else ""
