import json
from dataclasses import dataclass
from pathlib import Path

import pytest

from ayextractor import api
from ayextractor.config.settings import Settings
from tests.standins.reader import reader
from tests.standins.server import StandIn

HARBOUR = """# Harbour review

## The ferry

Norvane Marine built the Kittiwake in 2024. The Kittiwake carries 240 passengers. The Kittiwake serves Gannet Island. The Kittiwake does not serve Tarnmouth.

Norvane Marine employs Ingrid Halvorsen. She designed the Kittiwake. Norvane Marine maintains Port Selwick.

## The channel

Amara Okonjo governs Port Selwick. Amara Okonjo hired Brandt Dredging (see the report of Reyes et al). Brandt Dredging deepens the North Channel. The North Channel reaches Port Selwick.

Brandt Dredging owns dredging vessels. Amara Okonjo bought the dredging boats.
"""  # noqa: E501


@dataclass
class Bench:
    """A library, a reply cache and a stand-in model."""

    server: StandIn
    folder: Path

    @property
    def library(self):
        return self.folder / "library"

    def settings(self, provider="openai", **others):
        fields = {"cache_root": self.folder / "cache", "chunk_target_size": 80, **others}
        return Settings(**self.server.settings(provider, **fields))

    def file(self, content=HARBOUR, name="review.md"):
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def analyze(self, content=HARBOUR, name="review.md", *, force=False, **settings):
        metadata = api.Metadata(output_path=self.library)
        path = self.file(content, name)
        return api.analyze(path, metadata, settings=self.settings(**settings), force=force)

    def only(self, *agents, **others):
        """Settings that send these agents to the stand-in, and keep the others local."""
        routes = {f"llm_{agent}": "openai:gpt-4o-mini" for agent in agents}
        return {"llm_default_provider": "local", **routes, **others}

    def answer(self, **answers):
        self.server.answer = reader(**answers)

    def prompts(self, title):
        return [c.prompt.user for c in self.server.calls if c.prompt.schema["title"] == title]

    @staticmethod
    def load(result, name):
        (path,) = result.run_dir.rglob(name)
        text = path.read_text(encoding="utf-8")
        return list(map(json.loads, text.splitlines())) if name.endswith("l") else json.loads(text)


@pytest.fixture
def harbour():
    return HARBOUR


@pytest.fixture
def bench(tmp_path):
    with StandIn(reader()) as server:
        yield Bench(server, tmp_path)
