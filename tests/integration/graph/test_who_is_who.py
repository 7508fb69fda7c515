"""Documents as entities, the names that stay in them, and a user's ontology."""

import pytest

from ayextractor import api
from ayextractor.core.errors import ConfigurationError

PROPOSAL = """# Longer berths for the winter fleet at Port Selwick

- Reference: HP-0012
- Authors: Ingrid Halvorsen, Amara Okonjo
- Date: 4 March 2021
- Status: Accepted
- Supersedes: HP-0007

## Summary

We recommend two floating pontoons. This proposal amends the Harbour Rules.
"""
CONTRACT = """# {} Agreement

This Agreement is between Corvid Hosting Ltd ("Supplier") and {} ("Customer").

The Supplier maintains the server. The Agreement is governed by {} law.
"""
ONTOLOGY = """
[types.vessel]
nouns = ["ferry", "tug"]

[relations.berths_at]
verbs = ["moor at"]

[[names]]
name = "MV Kittiwake"
type = "vessel"
aliases = ["old faithful"]
"""


@pytest.fixture
def library(tmp_path):
    return api.Library(tmp_path / "library")


@pytest.fixture
def add(library, tmp_path):
    def add_text(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return library.add(tmp_path / name)

    return add_text


def statements(library):
    graph = library.graph()
    names = dict(graph.nodes(data="canonical_name"))
    return {(names[a], kind, names[b]) for a, b, kind in graph.edges(data="relation_type")}


def test_a_document_is_an_entity_that_others_name_by_its_identifier(library, add):
    add("proposal.md", PROPOSAL)
    identity = library.documents()[0].identity
    assert (identity.identifier, str(identity.published)) == ("HP-0012", "2021-03-04")
    assert identity.authors == ["Ingrid Halvorsen", "Amara Okonjo"]
    assert (identity.amends, identity.replaces) == (["Harbour Rules"], ["HP-0007"])
    add("minutes.md", "The council approved HP-0012.")
    assert {
        ("HP-0012", "authored_by", "Amara Okonjo"),
        ("HP-0012", "has_status", "Accepted"),
        ("HP-0012", "recommends", "two floating pontoons"),
        ("council", "approves", "HP-0012"),
    } <= statements(library)
    assert len(library.entities("HP-0012")) == 1


def test_contracts_share_their_vendor_and_none_of_their_terms(library, add):
    add("a.md", CONTRACT.format("Hosting", "Norvik Ltd", "Irish"))
    add("b.md", CONTRACT.format("Backup", "Calder Ltd", "Scottish"))
    assert sorted(sorted(d.identity.parties) for d in library.documents()) == [
        ["Calder Ltd", "Corvid Hosting Ltd"],
        ["Corvid Hosting Ltd", "Norvik Ltd"],
    ]
    assert ("Corvid Hosting Ltd", "maintains", "server") in statements(library)
    assert [each.entity.corroboration for each in library.entities("Corvid Hosting")] == [2]
    assert len(library.entities("server")) == 2
    library.merge("server")
    assert len(library.entities("server")) == 1


def test_an_ontology_gives_its_types_relations_and_names(library, add):
    library.path.mkdir()
    (library.path / "ontology.toml").write_text(ONTOLOGY, encoding="utf-8")
    add("a.md", "Norvik repaired old faithful. The Petrel is a tug. The Petrel moors at Tarnmouth.")
    assert {
        ("Norvik", "repairs", "MV Kittiwake"),
        ("Petrel", "berths_at", "Tarnmouth"),
    } <= statements(library)
    for name in ("MV Kittiwake", "Petrel"):
        assert library.entities(name)[0].entity.entity_type == "vessel"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[types.vessel", "line 1|end of document"),
        ('[[names]]\nname = "Tern"\ntype = "boat"', r"\[types.boat\]"),
        ("[relation.owns]", "relation"),
    ],
)
def test_a_faulty_ontology_is_refused_with_its_cause(library, add, text, cause):
    library.path.mkdir()
    (library.path / "ontology.toml").write_text(text, encoding="utf-8")
    with pytest.raises(ConfigurationError, match=rf"ontology.toml cannot be used.*({cause})"):
        add("a.md", "Norvik builds ferries.")


def test_a_roster_gives_each_person_a_role(library, add):
    add(
        "a.md",
        "Ada Byrne (Director of Finance)\n\nOmar Holt, Treasurer, Norvik\n\nPort Selwick (closed)",
    )
    assert {
        ("Ada Byrne", "is_a", "Director of Finance"),
        ("Omar Holt", "treasurer_of", "Norvik"),
    } <= statements(library)
    assert not any(source == "Port Selwick" for source, _, _ in statements(library))


@pytest.mark.parametrize(
    ("opening", "is_the_speaker"),
    [("Norvik Ltd builds ferries. We own a dock.", True), ("We own a dock.", False)],
)
def test_we_is_a_body_only_if_it_is_introduced_first(library, add, opening, is_the_speaker):
    about = "Norvik Ltd hires welders. Norvik Ltd sells tugs. Norvik Ltd pays well."
    add("a.md", f"# Winter at the yard\n\n{opening}\n\n{about}")
    assert (("dock", "owned_by", "Norvik Ltd") in statements(library)) is is_the_speaker


@pytest.mark.parametrize(
    "heading", ["Minutes of the Selwick Harbour Trust", "MINUTES OF SELWICK HARBOUR TRUST"]
)
def test_a_lone_noun_stands_for_the_body_that_the_heading_names(library, add, heading):
    add("a.md", f"# {heading} (a registered charity)\n\nThe Trust repaired the quay.")
    assert library.documents()[0].identity.organization == "Selwick Harbour Trust"
    assert {
        ("Selwick Harbour Trust", "is_a", "registered charity"),
        ("Selwick Harbour Trust", "repairs", "quay"),
    } <= statements(library)


def test_a_heading_with_two_bodies_gives_the_noun_to_neither(library, add):
    add("a.md", "# The Selwick Trust, the Tarnmouth Trust\n\nThe Trust repaired the quay.")
    assert library.documents()[0].identity.organization == ""
