"""A gateway on a real journal, for tests of the provider layer and of single agents."""

from contextlib import asynccontextmanager
from dataclasses import dataclass

from pydantic import BaseModel

from ayextractor.config.llm import LLMSettings
from ayextractor.core.models import LLMCallRecord
from ayextractor.engine.blobs import Blobs
from ayextractor.engine.context import Context
from ayextractor.engine.effects import LiveEffects, RecordedEffects
from ayextractor.engine.journal import Journal
from ayextractor.engine.recording import Recording
from ayextractor.models.llm.gateway import Gateway, Request
from ayextractor.models.llm.routing import routes
from ayextractor.models.llm.usage import spent_usd


class Person(BaseModel):
    name: str
    age: int


class People(BaseModel):
    people: list[Person] = []


def people_in(system, user, schema):
    """A stand-in's answer: one person, named by the prompt's first word."""
    return {"people": [{"name": user.split()[0], "age": 36}]}


def person(name="Ada"):
    return People(people=[Person(name=name, age=36)])


@dataclass
class Run:
    gateway: Gateway
    ctx: Context
    journal: Journal

    async def ask(self, user="Ada is 36.", returns=People, **others):
        fields = {"agent": "concept_extractor", "system": "List the people."} | others
        return await self.gateway.ask(self.ctx, Request(user=user, **fields), returns)

    @property
    def records(self):
        return call_records(self.journal)

    @property
    def missing(self):
        return [part.message for part in self.ctx.missing_parts]


def call_records(journal):
    return [
        LLMCallRecord(**{name: event[name] for name in LLMCallRecord.model_fields})
        for event in journal.events
        if event["event"] == "llm_call"
    ]


@asynccontextmanager
async def open_run(folder, fields, *, name="run", replay=False):
    """Start the run of this name, or resume or replay it. The runs of a folder share a cache."""
    settings = LLMSettings(**{"cache_root": folder / "cache", **fields})
    journal, blobs = Journal(folder / f"{name}.jsonl"), Blobs(folder / "blobs")
    recording = Recording(name, journal.events, blobs)
    effects = RecordedEffects(recording) if replay else LiveEffects(journal, recording, [])
    async with Gateway(settings, routes(settings), spent_usd(call_records(journal))) as gateway:
        yield Run(gateway, Context("claims", effects, [gateway]), journal)
