import base64
import hashlib

import lxml.html
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ayextractor.core.models import Mention, TemporalScope
from ayextractor.core.models.graph import Graph
from ayextractor.report import page as page_module
from tests.unit.report.sample import Sample, harbour, payload_of

HOSTILE = '</script><!--<script></style><img src=x onerror="alert(1)">{{ 7*7 }}'


@pytest.fixture(autouse=True, scope="module")
def bundle(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bundle")
    (folder / "report.js").write_text("draw('é')", encoding="utf-8")
    (folder / "report.css").write_text("svg{}", encoding="utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(page_module, "BUNDLE_DIR", folder)
        yield


def texts(page, path):
    return [element.text_content() for element in lxml.html.fromstring(page).xpath(path)]


def marked(sample):
    """The words that the only claim of a sample marks, by role."""
    payload = payload_of(sample.render())
    [[quote, *_]], [[*_, marks, _tags]] = payload["quotes"], payload["claims"]
    return {role: (start, quote[start:end]) for start, end, role in marks}


def test_summary_themes_and_warnings_read_without_a_script():
    page = harbour().render(warnings=["Page 4 could not be read."])

    assert texts(page, "//*[@class='summary']/p") == [
        "The first paragraph.",
        "The second paragraph.",
    ]
    assert texts(page, "//*[@class='theme']/h3") == ["01 Shipping", "02 Wildlife"]
    assert texts(page, "//*[@class='warnings']//li") == ["Page 4 could not be read."]


def test_without_the_bundle_the_page_has_quoted_facts_and_says_how_to_get_the_graph(
    monkeypatch, tmp_path
):
    monkeypatch.setattr(page_module, "BUNDLE_DIR", tmp_path)

    page = harbour().render()

    assert texts(page, "//script") == []
    assert "npm run build" in texts(page, "//*[@class='notice']")[0]
    [card] = [card for card in texts(page, "//article") if "seals" in card]
    assert " ".join(card.split()).endswith("does not harm seals. negated p. 7 Environment")


def test_an_empty_document_says_what_it_lacks():
    page = Sample().render(title="", summary="")

    assert texts(page, "//h1") == ["harbour.pdf"]
    assert len(texts(page, "//*[@class='empty']")) == 3


def test_hostile_text_stays_text_everywhere():
    def build(text):
        sample = Sample()
        sample.theme(text, text, "b")
        sample.section(text)
        sample.say(text, text, "b")
        fields = dict.fromkeys(["title", "filename", "language", "summary"], text)
        return sample.render(**fields, warnings=[text], facts={text: text})

    def structure(page):
        return [(node.tag, node.keys()) for node in lxml.html.fromstring(page).iter()]

    page = build(HOSTILE)

    assert structure(page) == structure(build("harmless"))
    assert texts(page, "//h1") == [HOSTILE]
    assert payload_of(page)["entities"][0][0] == HOSTILE


def test_the_policy_allows_only_the_script_and_style_of_the_page():
    root = lxml.html.fromstring(harbour().render())
    [policy] = root.xpath("//meta[@http-equiv='Content-Security-Policy']/@content")
    directives = dict(directive.split(" ", 1) for directive in policy.split("; "))

    assert directives["default-src"] == "'none'"
    for tag in ("script", "style"):
        [text] = root.xpath(f"//{tag}[not(@type)]/text()")
        digest = base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
        assert directives[f"{tag}-src"] == f"'sha256-{digest}'"


def test_a_file_name_that_is_not_unicode_can_still_be_saved():
    assert b"caf?.txt" in harbour().render(filename="caf\udce9.txt").encode()


def test_a_sentence_is_stored_once_for_all_of_its_claims():
    sample = Sample()
    for target in ("salt", "rope"):
        sample.offset = 0
        sample.say("Ada", "sells", target, quote="Ada sells salt and rope.")

    payload = payload_of(sample.render())

    assert len(payload["claims"]) == 2
    assert payload["quotes"] == [["Ada sells salt and rope.", None, None]]


def test_values_belong_to_their_entity_and_structure_is_left_out():
    sample = harbour()
    sample.edges[1].temporal_scope = TemporalScope(type="point", raw_expression="2024")
    sample.node("Fleet", layer=3)
    sample.node("Shipping", layer=1)
    for target in ("Fleet", "Shipping"):
        sample.edge("ferry", "part_of", target)

    payload = payload_of(sample.render())

    names = [name for name, *_ in payload["entities"]]
    assert names == ["Port Authority", "ferry", "Hélène Marchand", "dredging", "seals"]
    assert payload["values"] == [[names.index("ferry"), "42 metres", "length, 2024", False, [1]]]
    assert len(payload["relations"]) == 4


def test_the_page_does_not_depend_on_the_order_of_its_input():
    sample = harbour()
    backwards = Graph(nodes=[*sample.nodes.values()][::-1], edges=sample.edges[::-1])

    assert sample.render(graph=backwards, claims=sample.claims[::-1]) == sample.render()


def test_one_entity_does_not_fill_the_key_facts():
    sample = Sample()
    sample.theme("Crew", "Ada", "Bo")
    for number in range(20):
        sample.say("Ada", "owns", f"boat {number}")
    sample.say("Bo", "owns", "a raft")

    assert "Bo" in texts(sample.render(), "//article/p/b[1]")[:4]


def test_a_mention_picks_among_repeated_words():
    sample = Sample()
    mention = Mention(name="cat", start=21, end=24)
    quote = "the cat ran, and the cat ate fish"
    sample.say("the cat", "ate", "fish", quote=quote, subject_entity=mention)

    assert marked(sample) == {"subject": (17, "the cat"), "object": (29, "fish")}


def test_a_resolved_pronoun_is_marked_in_place_of_its_name():
    sample = Sample()
    mention = Mention(name="Ada", start=0, end=3)
    sample.say("Ada", "sells", "sea salt", quote="She sells sea\nsalt.", subject_entity=mention)

    assert marked(sample) == {"subject": (0, "She"), "object": (10, "sea\nsalt")}


def test_an_edited_phrase_is_marked_where_it_still_follows_the_quote():
    sample = Sample()
    sample.say(
        "Ada", "said", "that the tide took Ada's boat", quote="Ada said the tide took her boat."
    )

    assert marked(sample)["object"] == (9, "the tide took")


def test_a_mark_does_not_start_inside_a_word():
    sample = Sample()
    sample.say("he", "saw", "it", quote="Then with a start he saw it.")

    assert marked(sample) == {"subject": (18, "he"), "object": (25, "it")}


WORDS = st.text("ab <&🚢", min_size=1, max_size=4)


@given(st.lists(WORDS, min_size=1, max_size=6).map(" ".join), WORDS, WORDS)
def test_marking_never_changes_a_quote(quote, subject, target):
    sample = Sample()
    sample.say(subject, "is", target, quote=quote)

    assert texts(sample.render(), "//blockquote") == [quote]
