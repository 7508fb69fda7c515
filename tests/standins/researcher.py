"""A stand-in model for questions: it makes the moves that it is given, and then is done."""

from dataclasses import dataclass, field

from tests.standins import reader


@dataclass
class Researcher:
    """Says each of `sentences` that a line has the cue for, or with none repeats the first line."""

    plan: dict = field(default_factory=dict)
    sentences: list | None = None
    """Each is a text and its cue; a table's cell also has its subject and criterion."""
    moves: list = field(default_factory=list)
    """Each is an action and what it is about. For `read`, those are cues."""
    reply: dict = field(default_factory=dict)
    prompts: list = field(default_factory=list)
    """Those that asked for an answer."""

    def __call__(self, system, user, schema):
        if schema["title"] == "SearchPlan":
            question = reader.data(user, "question")
            return {"entities": reader.names(question), "queries": [question[5:]]} | self.plan
        if schema["title"] not in ("Written", "Compared"):
            return OTHERS(system, user, schema)
        self.prompts.append(user)
        lines = reader.items(reader.data(user, "sources"))

        def having(cue):
            return [number for number, text in lines if any(map(text.__contains__, cue.split("|")))]

        said = [
            {"text": text, "lines": having(cue)} | dict(zip(("subject", "criterion"), at))  # noqa: B905
            for text, cue, *at in ([lines[0][1:] * 2] if self.sentences is None else self.sentences)
            if having(cue)
        ]
        made = len(reader.data(user, "tried").splitlines())
        action, about = [*self.moves, ("done", [])][min(made, len(self.moves))]
        return {
            "sentences": [each for each in said if "subject" not in each],
            "cells": [each for each in said if "subject" in each],
            "answered": bool(said) and action == "done",
            "move": action,
            "about": [n for cue in about for n in having(cue)] if action == "read" else about,
        } | self.reply


def _with_an_invented_claim(user):
    invented = reader.claim(1, "Atlantis", "sank", "Lemuria")
    return {"claims": [*reader.claims(user)["claims"], invented]}


OTHERS = reader.reader(
    Claims=_with_an_invented_claim,
    SamenessList=reader.each(lambda text: {"same": True}),
    Ideas=lambda user: {"searches": [{"gap": 1, "queries": ["an idea of the model's"]}]},
)
