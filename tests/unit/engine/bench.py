"""Two small steps and a place to run them."""

import asyncio
import random
from dataclasses import dataclass

from ayextractor.core.errors import RunStopped
from ayextractor.core.models.base import Frozen
from ayextractor.engine.blobs import Blobs
from ayextractor.engine.catalog import Catalog
from ayextractor.engine.context import Context, EffectFailed
from ayextractor.engine.journal import Journal, read_events
from ayextractor.engine.module import NoConfig, Step
from ayextractor.engine.plan import Plan
from ayextractor.engine.recording import Recording
from ayextractor.engine.registry import register
from ayextractor.engine.replay import replay
from ayextractor.engine.run import Run


def plan_of(steps):
    return Plan({"all": steps}, Catalog([step.name for step in steps], lambda stage: {}))


class Text(Frozen):
    words: list[str]


class World:
    """A service that answers in any order, and never twice in the same way."""

    def __init__(self, stop_at=None, refuse=None):
        self.asked, self.stop_at, self.refuse = [], stop_at, refuse

    async def answer(self, word):
        if word == self.stop_at:
            raise RunStopped("out of credit")
        if word == self.refuse:
            raise EffectFailed("refused")
        self.asked.append(word)
        await asyncio.sleep(random.random() / 1000)
        return f"{word}-{random.random()}".encode()


@dataclass
class Given:
    text: Text


@dataclass
class Asked:
    answers: list[str]


class Joining(Frozen):
    separator: str = " "


@register("ask.world", step="bench", version="1.0.0", label="Asking")
async def ask(data: Given, config: NoConfig, ctx: Context) -> list[str]:
    async def one(word):
        try:
            return (await ctx.effect("ask", word, lambda: ctx.service(World).answer(word))).decode()
        except EffectFailed as error:
            ctx.missing(f"{word}: {error}")
            return ""

    return await ctx.map(one, data.text.words, limit=2)


@register("join.plain", step="bench", version="1.0.0", label="Joining")
def join(data: Asked, config: Joining, ctx: Context) -> str:
    return config.separator.join(data.answers)


@register("join.plain", step="bench", version="1.0.0", label="Joining")
def join_backwards(data: Asked, config: Joining, ctx: Context) -> str:
    return config.separator.join(reversed(data.answers))


@register("join.broken", step="bench", version="1.0.0", label="Joining")
def broken(data: Asked, config: Joining, ctx: Context) -> str:
    raise KeyError("berth")


ASK, JOIN = Step("answers", ask, NoConfig()), Step("joined", join, Joining())
STEPS = [ASK, JOIN]
INPUTS = {"text": Text(words=["a", "b", "c", "d", "a"])}


def bench_in(tmp_path):
    class Bench:
        blobs = Blobs(tmp_path / "blobs")

        def path(self, name):
            return tmp_path / name / "journal.jsonl"

        def recording(self, name):
            return Recording(name, read_events(self.path(name)), self.blobs)

        async def run(self, name, world, steps=STEPS, inputs=INPUTS, **options):
            run = Run(name, Journal(self.path(name)), self.blobs, services=[world], **options)
            return await run.execute(steps, inputs)

        async def differences(self, name, steps=STEPS, inputs=INPUTS):
            results = await replay(plan_of(steps), inputs, self.recording(name))
            return {result.step: result.reason for result in results if not result.identical}

    return Bench()
