"""Reports of small made-up documents, built from sentences."""

import json
import re

from ayextractor.core.models import Claim, Evidence, Section, Theme
from ayextractor.core.models.graph import Edge, Entity, Graph
from ayextractor.report.page import render_report


class Sample:
    def __init__(self):
        self.nodes = {}
        self.edges = []
        self.claims = []
        self.themes = []
        self.sections = []
        self.offset = 0

    def theme(self, name, *members):
        """Add a theme and its entities. An earlier entity is more salient than a later one."""
        self.themes.append(
            Theme(name=name, description=f"On {name}.", relevance_score=1, community_id=name)
        )
        for member in members:
            self.node(member, layer=2, community_id=name, salience=1 / (1 + len(self.nodes)))

    def node(self, name, **attributes):
        self.nodes[name] = Entity(id=name, canonical_name=name, **attributes)

    def edge(self, source, relation, target, **attributes):
        self.edges.append(
            Edge(id="", source=source, relation_type=relation, target=target, **attributes)
        )

    def section(self, title):
        self.sections.append(
            Section(title=title, level=1, start_position=self.offset, end_position=10**9)
        )

    def say(self, subject, predicate, target, *, quote=None, page=None, **fields):
        """Add a claim, and an edge if both of its ends are nodes."""
        quote = quote or f"{subject} {predicate} {target}."
        start, self.offset = self.offset, self.offset + len(quote)
        claim = Claim.create(
            subject=subject,
            predicate=predicate,
            object=target,
            evidence=Evidence(start=start, end=self.offset, quote=quote, page=page),
            **{"confidence": 0.9, **fields},
        )
        self.claims.append(claim)
        ends = [end for end in (subject, target) if end in self.nodes]
        for end in ends:
            self.nodes[end].claim_ids.append(claim.id)
        if len(ends) == 2:
            relation = claim.verb or predicate
            self.edge(subject, relation, target, claim_ids=[claim.id], negated=claim.negated)
        return claim

    def render(self, **overrides):
        arguments = {
            "title": "The harbour",
            "filename": "harbour.pdf",
            "language": "en",
            "summary": "The first paragraph.\n\nThe second paragraph.",
            "themes": self.themes,
            "graph": Graph(nodes=[*self.nodes.values()], edges=self.edges),
            "claims": self.claims,
            "sections": self.sections,
            "warnings": [],
            "facts": {"pages": "9"},
        }
        return render_report(**arguments | overrides)


def harbour():
    sample = Sample()
    sample.theme("Shipping", "Port Authority", "ferry", "Hélène Marchand")
    sample.theme("Wildlife", "dredging", "seals")
    sample.nodes["Port Authority"].aliases = ["PA"]
    sample.node(
        "42 metres", layer=3, value={"attribute": "length", "number": 42, "text": "42 metres"}
    )
    sample.section("Fleet")
    sample.say("Port Authority", "operates", "ferry", page=2)
    sample.say("ferry", "measures", "42 metres", page=2)
    sample.say(
        "Hélène Marchand",
        "chairs",
        "Port Authority",
        quote="🚢 She chairs the Port Authority.",
        page=3,
        origin="resolved",
    )
    sample.section("Environment")
    sample.say("Port Authority", "may fund", "dredging", page=6, modality="possible", verb="fund")
    sample.say("dredging", "does not harm", "seals", page=7, negated=True, verb="harm")
    sample.say("Nobody", "expected", "that the fog would lift", page=9)
    return sample


def payload_of(page):
    return json.loads(re.search(r'id="payload">(.*?)</script>', page)[1])
