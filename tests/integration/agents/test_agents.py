"""What each agent makes of its model's replies."""

import io
import re

import pytest
from PIL import Image

from ayextractor import api
from tests.standins import reader
from tests.standins.reader import claim, data, each, items

FERRY = (
    "Norvane Marine built the Kittiwake in May 2024. The Kittiwake carries 240 passengers. "
    "The Kittiwake does not serve Tarnmouth."
)


def sentences_of(result):
    return [found.sentence for found in result.claims()]


def test_invented_and_altered_claims_are_rejected_counted_and_not_asked_for_again(bench):
    proposed = [
        claim(1, "norvane marine", "built", "the Kittiwake", "time:in May 2024", verb="build"),
        claim(2, "The Kittiwake", "carries", "240 passengers"),
        claim(1, "Globex", "built", "the Kittiwake"),
        claim(9, "Norvane Marine", "sank", "the Kittiwake"),
        claim(2, "The Kittiwake", "carries", "420 passengers"),
        claim(3, "The Kittiwake", "serves", "Tarnmouth"),
    ]
    bench.answer(Claims=lambda user: {"claims": proposed})
    for critic in (False, True):  # the second run only carries the step
        result = bench.analyze(
            FERRY, **bench.only("concept_extractor", critic_agent_enabled=critic)
        )
        built, carries = result.claims()
        assert built.sentence == "Norvane Marine built the Kittiwake in May 2024"
        assert (built.temporal_scope.start, carries.value.number) == ("2024-05", 240)
        reasons = [entry["reason"] for entry in bench.load(result, "rejected_claims.jsonl")]
        assert reasons == [
            "invented_entity",
            "invented_quote",
            "changed_number",
            "changed_negation",
        ]
        assert any("4 of the model's 6 claims" in warning for warning in result.warnings)
    assert len(bench.server.calls) == 1


def test_a_reply_whose_claims_are_all_rejected_is_cached_and_no_failure(bench):
    bench.answer(Claims=lambda user: {"claims": [claim(1, "Globex", "built", "Atlantis")]})
    for _ in range(2):
        result = bench.analyze(FERRY, force=True, **bench.only("concept_extractor"))
        assert (result.status, result.claim_count) == ("analyzed", 0)
    assert len(bench.server.calls) == 1


def test_only_edits_that_the_document_supports_reach_the_claims(bench):
    edits = ["2|She|Ingrid Halvorsen", "3|It|Globex", "3|Tarnmouth|Norvane Marine"]
    proposed = [
        claim(2, "Ingrid Halvorsen", "designed", "Kittiwake"),
        claim(3, "Globex", "serves", "Tarnmouth"),
    ]
    bench.answer(Claims=lambda user: {"summary": "A ferry.", "edits": edits, "claims": proposed})
    text = "Norvane Marine employs Ingrid Halvorsen. She designed Kittiwake. It serves Tarnmouth."
    result = bench.analyze(text)
    (resolved,) = result.claims()
    assert (resolved.subject, resolved.origin) == ("Ingrid Halvorsen", "resolved")
    assert resolved.evidence.quote == "She designed Kittiwake."
    assert any("2 of the model's edits" in warning for warning in result.warnings)


def test_the_claims_model_is_shown_no_guess_of_the_parse_and_is_held_to_none(bench):
    proposed = [claim(2, "Ingrid Halvorsen", "designed", "Kittiwake")]
    bench.answer(Claims=lambda user: {"claims": proposed})
    text = "Mrs. Ingrid Halvorsen runs a yard. She designed Kittiwake."
    result = bench.analyze(text, **bench.only("concept_extractor"))
    assert "Halvorsen designed" in bench.load(result, "chunk_001.json")["content"]
    assert "[2] She designed Kittiwake." in bench.prompts("Claims")[0]
    assert not result.claims()


def test_no_guess_of_the_parse_is_given_to_a_writer_as_a_fact(bench):
    writers = bench.only("community_summarizer", "profile_generator", "synthesizer")
    assert "Ingrid Halvorsen designed the Kittiwake" in sentences_of(bench.analyze(**writers))
    assert bench.prompts("ProfileList")
    assert not any("Halvorsen designed" in call.prompt.user for call in bench.server.calls)


def test_a_name_goes_beside_a_kinship_and_not_in_its_place(bench):
    reply = {
        "summary": "A family.",
        "edits": ["2|His daughter|Martha", "2|His|Bob"],
        "claims": ["2|Martha|is the daughter of|Bob|be daughter of", "2|Martha|sews|hats|sew"],
    }
    bench.answer(Claims=lambda user: reply)
    result = bench.analyze("Bob greeted Martha. His daughter sews hats.")
    assert "Bob's daughter Martha sews" in bench.load(result, "chunk_001.json")["content"]
    assert {(r.source, r.relation_type, r.target) for r in result.relations} == {
        ("Martha", "daughter_of", "Bob"),
        ("Martha", "sews", "hats"),
    }


def test_a_chunk_is_given_only_the_glossary_terms_in_it(bench):
    filler = "Gulls circle above the quay all day long. " * 7
    text = (
        f"The Selwick Harbour Authority (SHA) met the Estuary Conservation Trust (ECT). {filler}"
        f"\n\n{filler}\n\n{filler}The SHA agreed."
    )
    result = bench.analyze(text, **bench.only("decontextualizer"))
    chunks = sorted(result.run_dir.rglob("chunk_???.json"))
    assert "The Selwick Harbour Authority (SHA) agreed" in chunks[-1].read_text(encoding="utf-8")
    (last,) = (prompt for prompt in bench.prompts("Edits") if "SHA agreed" in prompt)
    assert data(last, "glossary") == "Selwick Harbour Authority (SHA)"


@pytest.mark.parametrize(
    ("mode", "threshold", "served"),
    [("auto", 0.7, True), ("auto", 0, False), ("always", 0, True), ("never", 0.7, False)],
)
def test_chunk_lookup_finds_a_name_in_an_earlier_chunk(bench, harbour, mode, threshold, served):
    def edits(user):
        asked = [number for number, text in items(user) if "The builder" in text]
        return {
            "summary": "Notes.",
            "chunk_lookup": [f"{n}|The builder|who built the Kittiwake" for n in asked],
            "claims": [claim(n, "builder", "thanked", "Amara Okonjo") for n in asked],
        }

    bench.answer(Claims=edits, ResolutionList=each(lambda text: {"replacement": "Norvane Marine"}))
    how = {
        "decontextualizer_tool_use": mode,
        "decontextualizer_tool_confidence_threshold": threshold,
    }
    result = bench.analyze(f"{harbour}\n## Later\n\nThe builder thanked Amara Okonjo.\n", **how)
    assert ("Norvane Marine thanked Amara Okonjo" in sentences_of(result)) == served
    assert len(bench.prompts("ResolutionList")) == served


@pytest.mark.parametrize(
    ("agent", "title"), [("decontextualizer", "Edits"), ("summarizer", "Note")]
)
def test_the_sequential_loop_hands_each_chunk_the_summary_so_far(bench, agent, title):
    bench.answer(**{title: lambda user: {"summary": f"{data(user, 'summary_so_far')} more"}})
    result = bench.analyze(**bench.only(agent, "summarizer", context_loop="sequential"))
    given = [data(prompt, "summary_so_far").count("more") for prompt in bench.prompts(title)]
    assert given == list(range(len(given))) != [0]
    assert bench.load(result, "chunk_002.json")["context_summary"] == "more more"


def test_density_rounds_offer_what_the_source_has_and_the_summary_lacks(bench):
    names = ["Kittiwake", "Tarnmouth", "Gannet Island", "Norvane Marine", "Atlantis", "Selwick"]

    def note(user):
        return {"summary": "A port.", "names": names}

    def denser(user):
        first = items(user)[0][1].partition(":")[0]
        return {"summary": f"{data(user, 'current_summary')} {first}"}

    bench.answer(Note=note, Denser=denser)
    result = bench.analyze(**bench.only("summarizer", "densifier"))
    first, second = bench.prompts("Denser")
    assert "Kittiwake: Norvane Marine built the Kittiwake in 2024." in first
    assert "Atlantis" not in first + second
    added = [items(prompt)[0][1].partition(":")[0] for prompt in (first, second)]
    assert bench.load(result, "dense_summary.json")["summary"].endswith(" ".join(added))


def test_a_document_of_one_chunk_is_summarized_once_and_in_full(bench):
    bench.answer(Claims=lambda user: reader.claims(user) | {"summary": "All of it."})
    assert bench.analyze(FERRY).summary == "All of it."
    assert "at most 200 words" in bench.server.calls[0].prompt.system
    assert not [*bench.prompts("MergedNotes"), *bench.prompts("Denser"), *bench.prompts("Analysis")]


def test_hybrid_sends_only_the_sentences_that_the_parse_is_unsure_of(bench):
    unsure = "Hence Gannet Island northwards, whence Tarnmouth, then whatever."
    bench.answer(
        Claims=lambda user: {"claims": [claim(1, "Gannet Island", "precedes", "Tarnmouth")]}
    )
    hybrid = bench.only("concept_extractor", extraction_mode="hybrid")
    result = bench.analyze(f"Norvane Marine built the Kittiwake. {unsure}", **hybrid)
    assert [items(prompt) for prompt in bench.prompts("Claims")] == [[(1, unsure)]]
    assert sentences_of(result) == [
        "Norvane Marine built the Kittiwake",
        "Gannet Island precedes Tarnmouth",
    ]


def test_items_left_out_of_a_batch_are_asked_for_once_more_and_then_listed(bench):
    def profiles(user):
        answered = [id for id, text in items(user) if not text.startswith("Kittiwake")]
        return {"items": [{"id": id, "summary": "Written."} for id in answered]}

    bench.answer(ProfileList=profiles)
    result = bench.analyze()
    first, second = map(items, bench.prompts("ProfileList"))
    assert (len(first) > 2, len(second)) == (True, 1)
    assert "“The Kittiwake serves Gannet Island.”" in second[0][1]
    assert (result.status, len(result.missing)) == ("degraded", 1)
    assert "no answer for Kittiwake" in result.missing[0]

    bench.answer()
    bench.server.calls.clear()
    assert bench.analyze().status == "analyzed"
    assert [items(prompt) for prompt in bench.prompts("ProfileList")] == [second]


def test_the_normalizers_follow_the_model(bench):
    def same(text):
        return {"same": text.startswith("dredging boat") and "/ dredging vessel" in text}

    def mapped(text):
        return {"relation": "Part of" if text.startswith("deepen") else "made_up", "inverse": True}

    bench.answer(SamenessList=each(same), MappingList=each(mapped))
    normalizers = bench.only("entity_normalizer", "relation_normalizer")
    closed = {"relation_taxonomy_extensible": False}
    result = bench.analyze(**normalizers, **closed, entity_similarity_threshold=0.6)
    names = [{concept.name, *concept.aliases} for concept in result.concepts]
    assert any({"dredging boats", "dredging vessels"} <= own for own in names)
    edges = {(r.source, r.relation_type, r.target) for r in result.relations}
    assert ("North Channel", "part_of", "Brandt Dredging") in edges
    assert "made_up" not in {relation for _, relation, _ in edges}


def test_the_normalizers_ask_only_about_what_is_in_doubt(bench):
    text = (
        "Bob Cratchit smells the goose. Peter Cratchit restricts the gravy. Cratchit smells it. "
        "Participants smell the goose. The goose tempts participants. One participant smells gravy."
    )
    proposed = [
        claim(1, "Bob Cratchit", "smells", "the goose", verb="smell"),
        claim(2, "Peter Cratchit", "restricts", "the gravy", verb="restrict"),
        claim(4, "Participants", "smell", "the goose"),
        claim(6, "One participant", "smells", "gravy", verb="smell"),
    ]
    reply = {"summary": "A meal.", "names": ["Participants|person"], "claims": proposed}
    bench.answer(Claims=lambda user: reply, SamenessList=each(lambda text: {"same": True}))
    result = bench.analyze(text)
    jobs = items(*bench.prompts("SamenessList"))
    asked = [re.findall(r"(?:^|/ )([\w ]+) \(", job) for _, job in jobs]
    assert sorted(asked) == [["Cratchit", "Bob Cratchit"], ["Cratchit", "Peter Cratchit"]]
    assert {r.source for r in result.relations} == {"Bob Cratchit", "Peter Cratchit", "participant"}
    assert [job.split(":")[0] for _, job in items(*bench.prompts("MappingList"))] == ["restrict"]


def test_a_reference_counts_only_if_its_words_are_in_the_sentence(bench):
    found = [
        {"text": "Reyes et al", "type": "citation"},
        {"text": "Nobody 1999", "type": "citation"},
    ]
    bench.answer(PointersList=each(lambda text: {"references": found}))
    result = bench.analyze(**bench.only("reference_extractor"))
    assert [entry["text"] for entry in bench.load(result, "references.json")] == ["Reyes et al"]
    assert len(items(bench.prompts("PointersList")[0])) == 1


def picture(size, format="PNG"):
    content = io.BytesIO()
    Image.linear_gradient("L").resize(size).save(content, format)
    return content.getvalue()


def test_a_picture_file_is_described_and_its_claims_say_so(bench):
    result = bench.analyze(picture((2000, 300), "JPEG"), "plant.jpg")
    (image,) = bench.load(result, "images_index.json")
    assert (image["generated"], image["type"]) == (True, "diagram")
    assert [(c.sentence, c.origin) for c in result.claims()] == [
        ("Pump Alpha feeds Tank Beta", "described")
    ]
    (sent,) = bench.server.calls[0].prompt.images
    assert max(Image.open(io.BytesIO(sent)).size) <= 1568
    assert api.replay(result.run_id, bench.library).identical


def test_an_embedded_picture_of_a_table_becomes_a_table(bench):
    from docx import Document

    document, content = Document(), io.BytesIO()
    document.add_paragraph(FERRY)
    document.add_picture(io.BytesIO(picture((300, 200))))
    document.save(content)
    table = "```\nPort | Berths\n---|---\nTarnmouth | 12\nSelwick | 7\n```"
    bench.answer(Description=lambda user: {"type": "Table image", "table_markdown": table})
    result = bench.analyze(content.getvalue(), "ports.docx", **bench.only("image_analyzer"))
    assert [entry["origin"] for entry in bench.load(result, "tables_index.json")] == ["image"]
    described = {c.subject: c.object for c in result.claims() if c.origin == "described"}
    assert described == {"Tarnmouth": "12", "Selwick": "7"}


INVENTED = "Globex paid 900 crowns."
REVERSED = "Norvane Marine never built the Kittiwake."


def careless(user):
    summary = "A review." if data(user, "findings") else f"A review. {INVENTED} {REVERSED}"
    return reader.analysis(user) | {"summary": summary}


def test_the_critics_strictness_decides_what_follows_from_its_findings(bench):
    bench.answer(Analysis=careless)
    low, medium, high = (
        bench.analyze(llm_critic="local", critic_agent_enabled=True, critic_strictness=strictness)
        for strictness in ("low", "medium", "high")
    )
    for result in (low, medium, high):
        report = bench.load(result, "critic_report.json")
        found = {(finding["check"], finding["quote"]) for finding in report["findings"]}
        assert {("hallucination", INVENTED), ("consistency", REVERSED)} <= found
        assert (report["critical"], report["rewritten"]) == (True, result is high)
        assert (INVENTED in result.summary) == (result is not high)
    assert medium.confidence_scores["synthesizer"] < low.confidence_scores["synthesizer"]
    assert len(bench.prompts("Analysis")) == 2


def test_the_model_critic_must_quote_and_a_local_rewrite_strikes_what_it_quotes(bench):
    def review(user):
        quotes = (reader.opening(data(user, "analysis"), 5), "Words that are nowhere")
        return {
            "findings": [{"check": "hallucination", "quote": q, "problem": "No."} for q in quotes]
        }

    bench.answer(CriticReply=review)
    result = bench.analyze(
        **bench.only("critic", critic_agent_enabled=True, critic_strictness="high")
    )
    findings = bench.load(result, "critic_report.json")["findings"]
    (struck,) = (finding["quote"] for finding in findings if finding["check"] == "hallucination")
    assert struck in bench.load(result, "dense_summary.json")["summary"]
    assert not result.summary.startswith(struck)


def test_every_claim_of_a_model_reaches_the_graph_under_short_names(bench):
    text = (
        "Norvik repairs the old steel ferries that sail from Tarnmouth in the winter months. "
        "Norvik said that fares will rise. Prices fell. Norvik pays its welders. "
        "Fares would have a substantial direct effect on trade. Check the valve."
    )
    long_phrase = "the old steel ferries that sail from Tarnmouth in the winter months"
    proposed = [
        claim(1, "Norvik", "repairs", long_phrase, verb="repair"),
        claim(2, "Norvik", "said", "that fares will rise", "clause", verb="say"),
        claim(3, "Prices", "fell", "", verb="fall"),
        claim(4, "Norvik", "pays", "its welders", verb="pay"),
        claim(5, "Fares", "would have a substantial direct effect on", "trade", "conditional"),
        claim(6, "", "Check", "the valve"),
    ]
    bench.answer(Claims=lambda user: {"claims": proposed})
    settings = bench.only("concept_extractor", decontextualization_enabled=False)
    result = bench.analyze(text, **settings)
    assert {(r.source, r.relation_type, r.target) for r in result.relations} == {
        ("Norvik", "repairs", "old steel ferries"),
        ("Norvik", "says", "that fares will rise"),
        ("prices", "does", "fall"),
        ("Norvik", "pays", "welders"),
        ("fares", "affects", "trade"),
        ("reader", "checks", "valve"),
    }


def test_a_model_is_told_of_the_ontology_and_may_use_its_types(bench):
    ontology = '[types.vessel]\n[[names]]\nname = "Kittiwake"\n[[names]]\nname = "Unseen"'
    proposed = [claim(1, "Norvane Marine", "built", "the Kittiwake")]
    bench.answer(Claims=lambda user: {"names": ["Kittiwake|vessel"], "claims": proposed})
    result = bench.analyze(FERRY, **bench.only("concept_extractor", ontology=ontology))
    assert [each.object_entity.entity_type for each in result.claims()] == ["vessel"]
    asked = str(bench.server.calls[0].body["messages"])
    assert "vessel" in asked
    assert "Unseen" not in asked
