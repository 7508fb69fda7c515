"""A stand-in model that answers every agent from its prompt alone, at a real model's length.

It understands nothing: a claim is the first capitalized name of a clause, the next word, and the
words after it. That is enough to give a graph of a realistic size, with every claim grounded.
"""

import re
from collections import Counter

NAME = r"[A-ZÀ-Ý][\w-]+(?: [A-ZÀ-Ý][\w-]+)*"
CLAUSE = re.compile(rf"({NAME}|\b[Tt]he [a-z]+) ([a-zß-ÿ]+) ((?:the |a |an )?(?:{NAME}|[\w,]*\w))")
NOT_NAMES = {"The", "It", "He", "She", "They", "In", "And", "But", "You", "What", "There", "If"}
PRONOUN = re.compile(r"\b(?:He|She|he|she)\b")
NEGATOR = re.compile(r"\b(?:not|never|nicht)\b")


def data(user, name):
    found = re.search(rf'<data name="{name}">\n(.*?)\n</data>', user, re.DOTALL)
    return found[1] if found else ""


def items(user):
    return [(int(number), text) for number, text in re.findall(r"^\[(\d+)\] (.*)", user, re.M)]


def opening(text, words):
    return " ".join(text.split()[:words])


def names(text):
    found = Counter(re.findall(rf"(?<=[a-z,] ){NAME}", text))
    return [name for name, _ in found.most_common() if name not in NOT_NAMES]


def claim(sentence, subject, predicate, target, *extras, verb=""):
    return "|".join([str(sentence), subject, predicate, target, verb or predicate, *extras])


def claims(user):
    """With a name for each pronoun, and a note: the reply keeps what its schema asks for."""
    found, edits, unclear, last = [], [], [], None
    for number, text in items(user):
        if (pronoun := PRONOUN.search(text)) and last:
            edits.append(f"{number}|{pronoun[0]}|{last}")
            text = text.replace(pronoun[0], last, 1) if pronoun[0] == pronoun[0].title() else text
        elif pronoun:
            unclear.append(f"{number}|{pronoun[0]}|{opening(text, 8)}")
        last = [*names(text), last][0]
        for match in CLAUSE.finditer(text):
            if match[1] not in NOT_NAMES:
                rest = opening(text[match.end() :].partition("|")[0], 6)
                extras = ["not"] * bool(NEGATOR.search(match[0])) + [f"detail:{rest}"]
                found.append(claim(number, *match.groups(), *extras))
    passage = " ".join(text for _, text in items(user)) or data(user, "other_lines")
    so_far = opening(data(user, "summary_so_far"), 140)
    return {
        "names": [f"{name}|concept" for name in names(passage)[:12]],
        "edits": edits,
        "claims": found,
        "summary": f"{so_far} {opening(passage, 60)}",
        "chunk_lookup": unclear[:2],
    }


def merged(user):
    notes = [text for _, text in items(user)]
    return {
        "summary": " ".join(opening(text, 200 // len(notes) + 1) for text in notes),
        "key_points": [opening(text, 20) for text in notes[:7]],
    }


def denser(user):
    missing = [text.partition(": ")[0] for _, text in items(user)]
    return {"summary": opening(" ".join([*missing, data(user, "current_summary")]), 200)}


def analysis(user):
    return {
        "summary": opening(data(user, "summary"), 200),
        "themes": [],
        "key_facts": [number for number, _ in items(user)][:10],
    }


def each(answer):
    return lambda user: {"items": [{"id": id, **answer(text)} for id, text in items(user)]}


def facts(text, words):
    return opening(text.partition("Facts: ")[2], words) or "Nothing is known."


ANSWERS = {
    "Claims": claims,
    "Edits": claims,
    "Note": claims,
    "MergedNotes": merged,
    "Denser": denser,
    "Analysis": analysis,
    "CriticReply": lambda user: {"findings": []},
    "Description": lambda user: {
        "type": "diagram",
        "description": "Pump Alpha feeds Tank Beta.",
        "entities": ["Pump Alpha", "Tank Beta"],
        "table_markdown": "",
    },
    "ResolutionList": each(lambda text: {"replacement": [*names(text), ""][0]}),
    "PointersList": each(lambda text: {"references": []}),
    "SamenessList": each(lambda text: {"same": False}),
    "MappingList": each(lambda text: {"relation": "other", "inverse": False}),
    "TopicList": each(lambda text: {"title": opening(text, 4), "summary": facts(text, 70)}),
    "ProfileList": each(lambda text: {"summary": facts(text, 60)}),
}


def reader(**answers):
    """An `answer` for `StandIn`. A keyword replaces the answer to the reply class of that name."""

    def answer(system, user, schema):
        reply = (ANSWERS | answers)[schema["title"]](user)
        return {field: reply[field] for field in schema["properties"] if field in reply}

    return answer
