"""A person's hand on a live run."""

from typing import Literal

from ayextractor.core.models.base import Frozen


class Prompt(Frozen):
    """A question to the user. The reply is one of the options, or words of their own."""

    kind: Literal["question", "budget"] = "question"
    text: str
    options: list[str] = []
