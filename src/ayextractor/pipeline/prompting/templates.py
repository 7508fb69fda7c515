"""Prompts: instructions from versioned files, and a document's words fenced off as data."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from string import Template

from ayextractor.core.hashing import content_hash
from ayextractor.core.languages import LANGUAGE_NAMES
from ayextractor.models.llm.request import Request
from ayextractor.readers.chunking.cuts import cut

PACKAGE = "ayextractor.pipeline.prompting"
COMMON = "common"
UNKNOWN_LANGUAGE = "the language of that material"

_FENCE = re.compile(r"[<＜](?=[\s/]{0,20}data)", re.IGNORECASE)


@dataclass(frozen=True)
class Prompt:
    agent: str
    """The component whose route answers it."""
    name: str
    """Of its file in `prompts/`, whose first line gives its version."""
    constants: Mapping[str, str] = field(default_factory=dict)
    package: str = PACKAGE
    """The one that holds that folder."""
    additions: tuple[str, ...] = ()
    """Further files, which follow the first."""

    @property
    def hash(self) -> str:
        return content_hash([*self._texts, dict(self.constants)])

    @property
    def _texts(self) -> list[str]:
        own = (_file(self.package, name) for name in (self.name, *self.additions))
        return [*own, _file(PACKAGE, COMMON)]

    def request(self, language: str, label: str = "", **data: str) -> Request:
        """The instructions hold no word of the document, so that providers can cache them."""
        bodies = (text.partition("\n")[2].strip() for text in self._texts)
        system = Template("\n\n".join(bodies)).substitute(
            self.constants, language=LANGUAGE_NAMES.get(language, UNKNOWN_LANGUAGE)
        )
        user = "\n".join(_fenced(name, text) for name, text in data.items() if text)
        return Request(agent=self.agent, label=label, system=system, user=user)


CORPUS_CONTEXT = Prompt("", "corpus_context")


def with_corpus_context(request: Request, known: str) -> Request:
    rule = _file(PACKAGE, CORPUS_CONTEXT.name).partition("\n")[2].strip()
    return request.model_copy(
        update={
            "system": f"{request.system}\n\n{rule}",
            "user": f"{_fenced(CORPUS_CONTEXT.name, known)}\n{request.user}",
        }
    )


def numbered(items: Iterable[str]) -> str:
    """One item a line, with its own line breaks removed so that it cannot look like two."""
    return "\n".join(f"[{number}] {one_line(item)}" for number, item in enumerate(items, 1))


def parts_of(item: str, least: int) -> list[str]:
    """The parts of a reply's "a|b|c", which costs a third of what a JSON object does."""
    parts = [one_line(part) for part in item.split("|")]
    return parts + [""] * (least - len(parts))


def one_line(text: str) -> str:
    return " ".join(text.split())


def shortened(text: str, tokens: int) -> str:
    """Cut to a number of tokens. Use it for examples, never for the text to be analysed."""
    pieces = cut(text, 0, len(text), tokens)
    return f"{one_line(text[: pieces[0].end])}…" if pieces[1:] else one_line(text)


def _fenced(name: str, text: str) -> str:
    return f'<data name="{name}">\n{_FENCE.sub("‹", text)}\n</data>'


@cache
def _file(package: str, name: str) -> str:
    return (files(package) / "prompts" / f"{name}.txt").read_text(encoding="utf-8")
