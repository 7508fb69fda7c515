import asyncio
from dataclasses import dataclass

import pytest
from pydantic import SecretStr

from ayextractor.core.errors import ConfigurationError
from ayextractor.engine.catalog import Catalog, Option, Swap
from ayextractor.engine.context import Context
from ayextractor.engine.controls import (
    Controls,
    StoppedByUser,
    Suspended,
    UserPrompt,
    WrongMoment,
    saved_in,
    swaps_before,
    waiting_at,
)
from ayextractor.engine.journal import read_events
from ayextractor.engine.module import NoConfig, Step
from ayextractor.engine.registry import register
from tests.unit.engine.bench import STEPS, Asked, Joining, World, ask, join, plan_of


class Signing(Joining):
    key: SecretStr


@register("join.signed", step="bench", version="1.0.0", label="Signing")
def signed(data: Asked, config: Signing, ctx: Context) -> str:
    return f"{len(data.answers)} signed with {len(config.key.get_secret_value())}"


OPTIONS = {"answers": [ask], "joined": [join, signed]}
CATALOG = Catalog(list(OPTIONS), lambda stage: {m.id: Option(m, {}) for m in OPTIONS[stage]})


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.001)


async def paused(bench, stage, world=None, name="one", **options):
    controls = Controls(CATALOG, **options)
    task = asyncio.create_task(bench.run(name, world or World(), controls=controls))
    await until(lambda: controls.paused_at == stage)
    return controls, task


async def test_a_breakpoint_pauses_before_its_stage_and_a_swap_takes_effect_there(bench):
    controls, task = await paused(bench, "joined", breakpoints=["joined"])
    assert list(bench.recording("one").steps) == ["answers"]
    controls.swap(Swap(stage="joined", config={"separator": "|"}))
    controls.resume()
    outcome = await task
    assert outcome.values["joined"].count("|") == 4
    assert [record.swapped for record in outcome.records.values()] == [False, True]


async def test_a_step_runs_one_stage(bench):
    world = World()
    controls, task = await paused(bench, "answers", world, paused=True)
    assert world.asked == []
    controls.step()
    await until(lambda: controls.paused_at == "joined")
    assert len(world.asked) == 4
    controls.step()
    assert (await task).values["joined"]


async def test_breakpoints_and_swaps_outlast_the_process(bench):
    controls, task = await paused(bench, "joined", breakpoints=["joined"])
    controls.swap(Swap(stage="joined", config={"separator": "|"}))
    controls.request("suspend")
    with pytest.raises(Suspended, match="resume one"):
        await task
    assert waiting_at(read_events(bench.path("one"))) == "joined"

    controls, task = await paused(bench, "joined", world := World())
    controls.resume()
    assert (await task).values["joined"].count("|") == 4
    assert world.asked == []
    assert waiting_at(read_events(bench.path("one"))) is None


async def test_a_restart_does_the_steps_again_without_repeating_a_request(bench):
    controls, task = await paused(bench, "joined", world := World(), breakpoints=["joined"])
    controls.request("restart")
    await until(lambda: controls.paused_at == "answers")
    assert bench.recording("one").steps == {}
    controls.set_breakpoints([])
    controls.resume()
    await task
    started = [e["step"] for e in read_events(bench.path("one")) if e["event"] == "step_started"]
    assert started == ["answers", "answers", "joined"]
    assert len(world.asked) == 4
    assert await bench.differences("one") == {}


async def test_a_stop_lets_no_further_call_out(bench):
    controls, world = Controls(CATALOG), World()

    def watch(progress):
        if progress.done:
            controls.request("stop")

    with pytest.raises(StoppedByUser):
        await bench.run("one", world, controls=controls, on_progress=watch)
    assert len(world.asked) == 2


async def test_a_secret_comes_from_the_environment_and_reaches_no_journal(bench, monkeypatch):
    swap = Swap(stage="joined", module="join.signed", config={"key": "typed-into-a-form"})
    with pytest.raises(ConfigurationError, match="set JOIN_SIGNED_KEY"):
        Controls(CATALOG, swaps=[swap])
    monkeypatch.setenv("JOIN_SIGNED_KEY", "hunter2")
    outcome = await bench.run("one", World(), controls=Controls(CATALOG, swaps=[swap]))
    assert outcome.values["joined"] == "5 signed with 7"
    journal = bench.path("one").read_text()
    assert "hunter2" not in journal
    assert "typed-into" not in journal


async def test_a_modules_error_does_not_carry_its_secret_into_the_journal(bench, caplog):
    @register("join.leaky", step="bench", version="1.0.0", label="Signing")
    def leaky(data: Asked, config: Signing, ctx: Context) -> str:
        raise ValueError(f"refused: ?key={config.key.get_secret_value()}")

    steps = [STEPS[0], Step("joined", leaky, Signing(key="hunter2"), fallback=str)]
    await bench.run("one", World(), steps)
    assert "?key=[secret]" in bench.path("one").read_text()
    assert "hunter2" not in bench.path("one").read_text() + caplog.text


async def test_a_saved_state_is_a_place_to_fork_from_with_the_swaps_of_its_time(bench):
    controls, task = await paused(bench, "answers", paused=True)
    assert controls.save_state("  at the\tstart ").name == "at the start"
    controls.step()
    await until(lambda: controls.paused_at == "joined")
    swap = controls.swap(Swap(stage="joined", config={"separator": "|"}))
    controls.save_state()
    controls.resume()
    await task
    events = read_events(bench.path("one"))
    assert [(s.name, s.step) for s in saved_in(events)] == [
        ("at the start", "answers"),
        ("state-2", "joined"),
    ]
    assert swaps_before("answers", events) == []
    assert swaps_before("joined", events) == [swap]

    inheritance = plan_of(STEPS).fork("joined", bench.recording("one"))
    forked = await bench.run("two", World(), inheritance=inheritance, controls=Controls(CATALOG))
    assert forked.live_calls == 0
    assert "|" not in forked.values["joined"]


@pytest.mark.parametrize("attended", [True, False])
async def test_only_an_attended_run_waits_for_a_reply(bench, attended):
    controls = Controls(CATALOG, attended=attended)

    @dataclass
    class Nothing:
        pass

    @register("ask.user", step="bench", version="1.0.0", label="Asking")
    async def asking(data: Nothing, config: NoConfig, ctx: Context) -> str | None:
        return await controls.ask(UserPrompt(text="Which berth?"))

    with pytest.raises(WrongMoment):
        controls.reply("too early")
    steps = [Step("answers", asking, NoConfig())]
    task = asyncio.create_task(bench.run("one", World(), steps, controls=controls))
    if attended:
        await until(lambda: controls.prompt)
        controls.reply("the north one")
    assert (await task).values["answers"] == ("the north one" if attended else None)


@pytest.mark.parametrize(
    ("swap", "message"),
    [
        (Swap(stage="joind"), "no stage 'joind'; name one of answers, joined"),
        (Swap(stage="joined", module="ask.world"), "name one of join.plain, join.signed"),
        (Swap(stage="joined", config={"sep": "|"}), "no field 'sep'; it has separator"),
        (Swap(stage="joined", config={"separator": 3}), "separator is 3"),
    ],
)
def test_a_wrong_swap_is_refused_with_what_would_do(swap, message):
    with pytest.raises(ConfigurationError, match=message):
        Controls(CATALOG, swaps=[swap])
