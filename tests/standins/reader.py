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


def claim(sentence, subject, predicate, target, **others):
    return {
        "sentences": [sentence],
        "subject": subject,
        "subject_type": "concept",
        "predicate": predicate,
        "verb": predicate,
        "object": target,
        "object_type": "concept",
        "negated": False,
        "modality": "asserted",
        "qualifiers": [],
    } | others


def claims(user):
    found = []
    for number, text in items(user):
        for match in CLAUSE.finditer(text):
            if match[1] not in NOT_NAMES:
                rest = [{"name": "detail", "text": opening(text[match.end() :], 6)}]
                negated = bool(NEGATOR.search(match[0]))
                found.append(claim(number, *match.groups(), negated=negated, qualifiers=rest))
    return {"claims": found}


def note(user):
    passage = " ".join(text for _, text in items(user))
    if so_far := data(user, "summary_so_far"):
        return {"summary": f"{opening(so_far, 90)} {opening(passage, 60)}"}
    return {"summary": opening(passage, 60)}


def edits(user):
    found, unclear, last = [], [], None
    for number, text in items(user):
        if pronoun := PRONOUN.search(text):
            place = {"sentence": number, "original": pronoun[0]}
            if last:
                found.append(place | {"replacement": last})
            else:
                unclear.append(place | {"query": opening(text, 8), "max_results": 2})
        last = [*names(text), last][0]
    return note(user) | {"edits": found, "chunk_lookup": unclear[:2]}


def merged(user):
    notes = [text for _, text in items(user)]
    return {
        "summary": " ".join(opening(text, 250 // len(notes) + 1) for text in notes),
        "key_points": [opening(text, 20) for text in notes[:7]],
        "entities": names(" ".join(notes))[:15],
    }


def denser(user):
    source, current = data(user, "source"), data(user, "current_summary")
    missing = [name for name in names(source) if name not in current][:2]
    return {
        "missing_entities": missing,
        "summary": opening(" ".join([*missing, current or source]), 120),
    }


def analysis(user):
    themes = [line.partition(": ") for line in data(user, "themes").splitlines()]
    return {
        "summary": opening(data(user, "summary"), 200),
        "themes": [{"name": name, "description": opening(text, 30)} for name, _, text in themes],
        "key_facts": [number for number, _ in items(user)][:10],
    }


def each(answer):
    return lambda user: {"items": [{"id": id, **answer(text)} for id, text in items(user)]}


def facts(text, words):
    return opening(text.partition("Facts: ")[2], words) or "Nothing is known."


ANSWERS = {
    "Claims": claims,
    "Edits": edits,
    "NoteReply": note,
    "Merged": merged,
    "Denser": denser,
    "Analysis": analysis,
    "Review": lambda user: {"findings": []},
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
    "ProfileList": each(lambda text: {"summary": facts(text, 40)}),
}


def reader(**answers):
    """An `answer` for `StandIn`. A keyword replaces the answer to the reply class of that name."""
    return lambda system, user, schema: (ANSWERS | answers)[schema["title"]](user)
