import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ayextractor.core.errors import UnreadableDocument
from tests.documents import document, texts


def timed(*cues, mark="."):
    """Each cue is its second and its text, and lasts two seconds."""

    def clock(second):
        return f"00:{second // 60:02}:{second % 60:02}{mark}000"

    return "".join(
        f"{number}\n{clock(at)} --> {clock(at + 2)}\n{text}\n\n"
        for number, (at, text) in enumerate(cues, 1)
    )


def vtt(*cues):
    return document("WEBVTT\n\nNOTE Made by hand.\n\n" + timed(*cues), "a.txt")


def test_a_sentence_is_whole_past_an_interjection_and_is_cited_by_its_time():
    result = vtt(
        (4, "<v Mira Holt>The board chose <i>Aldous</i>"),
        (6, "<v Jon>Mm."),
        (7, "<v Mira Holt>for slates &amp; lead."),
        (95, "<v Jon>Work starts in May."),
    )
    assert texts(result, kind="paragraph") == [
        "Mira Holt: The board chose Aldous for slates & lead.",
        "Jon: Mm.",
        "Jon: Work starts in May.",
    ]
    assert result.section_at(result.enriched_text.index("May")).title == "00:01:35–00:01:37"
    assert result.title == ""


def test_subrip_speakers_are_named_or_dashed():
    cues = (1, "MIRA: We chose Dr.\nAldous."), (3, "{\\an8}He is cheap."), (5, "- Why?\n- Price.")
    result = document(timed(*cues, mark=",").replace("\n", " \r\n").encode("utf-16"), "a.srt")
    assert texts(result)[1:] == ["MIRA: We chose Dr. Aldous. He is cheap.", "Why?", "Price."]


def test_rolling_captions_say_each_line_once():
    result = vtt(
        (0, " \nthe tide"), (2, "the tide\nturns<00:00:03.000><c> at</c>"), (4, "turns at\nsix")
    )
    assert texts(result)[1:] == ["the tide turns at six"]


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 40), st.sampled_from(["", "<v A>", "<v B>", "- "]))))
def test_no_word_is_lost_or_repeated(steps):
    cues, second = [(0, "w.")], 0
    for number, (pause, voice) in enumerate(steps[:60]):
        cues.append((second := second + pause, f"{voice}w{number}{'.' * (pause % 2)}"))
    said = [word.strip(".") for word in vtt(*cues).enriched_text.split() if word[0] == "w"]
    assert sorted(said) == sorted(["w", *(f"w{n}" for n in range(len(cues) - 1))])


@pytest.mark.parametrize("name", ["a.vtt", "a.srt", "a.eml", "a.mbox", "a.msg"])
def test_other_text_under_such_a_name_is_refused(name):
    with pytest.raises(UnreadableDocument, match="plain text, and not the"):
        document("The tide turns at six.", name)
