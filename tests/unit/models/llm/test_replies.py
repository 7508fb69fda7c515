import json
from typing import Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel, Field

from ayextractor.models.llm.errors import Fault, ProviderError
from ayextractor.models.llm.replies import read_reply
from ayextractor.models.llm.schema import reply_schema


class Fact(BaseModel):
    title: str
    sentences: list[int] = Field(min_length=1)
    kind: Literal["stated", "hedged"] = "stated"
    note: str | None = None


class Facts(BaseModel):
    facts: list[Fact] = []


class Batch(BaseModel):
    summary: str
    groups: list[Facts] = Field(description="One for each chunk.")


FACT = {"title": "7", "sentences": [1]}
WHOLE = json.dumps({"facts": [FACT]})
EXPECTED = Facts(facts=[Fact(**FACT)])

titles = st.lists(st.sampled_from(['"', "\\", "{", "}", "[", "```", "</think>", "\n", "é"])).map(
    "".join
)
answers = st.lists(st.builds(Fact, title=titles, sentences=st.just([1])), max_size=3).map(
    lambda facts: Facts(facts=facts)
)


@pytest.mark.parametrize(
    "wrapping",
    [
        "@",
        "```json\n@\n```",
        'Here is "the {JSON" you asked for [1]:\n@\nAnything else? }',
        '<think>{"facts": [</think>\n@',
        'Perhaps {"facts": []}?</think>@',
        f"Following {json.dumps(reply_schema(Facts))} I found @",
    ],
)
@given(answers)
def test_any_answer_survives_its_wrapping(wrapping, answer):
    assert read_reply(wrapping.replace("@", answer.model_dump_json()), Facts).value == answer


@given(answers, st.data())
def test_no_fragment_passes_for_a_whole_reply(answer, data):
    text = answer.model_dump_json()
    with pytest.raises(ProviderError):
        read_reply(text[: data.draw(st.integers(0, len(text) - 1))], Facts)


@given(
    st.recursive(
        st.none() | st.booleans() | st.floats() | st.text(max_size=3),
        lambda inner: (
            st.lists(inner, max_size=3)
            | st.dictionaries(st.sampled_from(["facts", "title", "sentences", "x"]), inner)
        ),
    )
)
def test_any_json_is_either_read_or_refused_as_malformed(value):
    try:
        assert isinstance(read_reply(json.dumps(value), Facts).value, Facts)
    except ProviderError as error:
        assert error.fault is Fault.MALFORMED


@pytest.mark.parametrize(
    "reply",
    [
        [FACT],
        [{"facts": [FACT]}],
        {"facts": FACT},
        {"results": [FACT]},
        {"answer": {"facts": [FACT]}},
        {"facts": json.dumps([FACT])},
        {"Facts": [{"Title": 7, "sentences": "1", "kind": "STATED", "extra": 1}]},
        {"facts": [FACT | {"kind": None, "note": None}]},
    ],
)
def test_unambiguous_slips_are_mended(reply):
    reading = read_reply(json.dumps(reply), Facts)
    assert (reading.value, reading.dropped) == (EXPECTED, 0)


@pytest.mark.parametrize(
    "reply",
    [
        '{"error": "I could not"}',
        '{"facts": null}',
        '{"facts": ""}',
        '{"facts": [{"title": "no sentences"}]}',
        '{"a": [], "b": []}',
        '{"entities": []}',
        f'{{"facts": [{json.dumps(FACT)}, oops, {json.dumps(FACT)}]}}',
        f"{WHOLE[:-1]}, {WHOLE}",
        "I found nothing in rows [] or [].",
        "[" * 100_000,
    ],
    ids=lambda reply: reply[:40],
)
def test_a_useless_reply_is_not_read_as_nothing_found(reply):
    with pytest.raises(ProviderError):
        read_reply(reply, Facts)


@pytest.mark.parametrize("reply", ['{"facts": []}', "[]", "```json\n[]\n```"])
def test_an_empty_list_is_an_answer(reply):
    assert read_reply(reply, Facts).value == Facts()


def test_the_smallest_record_around_a_fault_is_dropped():
    broken = {"title": "x", "sentences": [1, "two"]}
    reply = {"summary": "s", "groups": [{"facts": [broken, FACT, {}]}, {"facts": [FACT]}]}
    reading = read_reply(json.dumps(reply), Batch)
    assert (reading.value.groups, reading.dropped) == ([EXPECTED, EXPECTED], 2)
    assert reading.problem.startswith("groups.0.facts.0.sentences.1")


def test_the_schema_is_strict_flat_and_keeps_descriptions():
    schema = reply_schema(Batch)
    fact = schema["properties"]["groups"]["items"]["properties"]["facts"]["items"]
    assert fact["required"] == ["title", "sentences", "kind", "note"]
    assert fact["additionalProperties"] is False
    assert schema["properties"]["groups"]["description"] == "One for each chunk."
    assert not any(word in json.dumps(schema) for word in ("$ref", "$defs", "default"))


def test_a_shape_that_providers_cannot_enforce_is_refused():
    class Free(BaseModel):
        qualifiers: dict[str, str]

    class Tree(BaseModel):
        children: list["Tree"]

    with pytest.raises(TypeError, match="name and value pairs"):
        reply_schema(Free)
    with pytest.raises(TypeError, match="contains itself"):
        reply_schema(Tree)
