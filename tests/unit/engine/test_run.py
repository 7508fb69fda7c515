import asyncio
import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ayextractor.core.errors import ConfigurationError, RunStopped, StepFailed, StorageError
from ayextractor.core.format_version import FileDamaged
from ayextractor.core.models.base import Frozen
from ayextractor.engine.blobs import Blobs
from ayextractor.engine.context import Context
from ayextractor.engine.journal import Journal, read_events
from ayextractor.engine.module import NoConfig, Step
from ayextractor.engine.plan import Inheritance
from ayextractor.engine.registry import register
from ayextractor.engine.run import Run
from tests.unit.engine.bench import (
    ASK,
    INPUTS,
    JOIN,
    STEPS,
    Given,
    Joining,
    Text,
    World,
    broken,
    join,
    join_backwards,
    plan_of,
)


async def test_equal_requests_are_performed_once(bench):
    world = World()
    outcome = await bench.run("one", world)
    assert sorted(world.asked) == ["a", "b", "c", "d"]
    assert outcome.values["answers"][0] == outcome.values["answers"][4]
    assert outcome.live_calls == 4


async def test_a_run_can_go_on_with_more_steps_and_repeats_none(bench):
    run = Run("one", Journal(bench.path("one")), bench.blobs, services=[World()])
    assert list((await run.execute([ASK], INPUTS)).records) == ["answers"]
    assert list((await run.execute(STEPS, INPUTS)).records) == ["answers", "joined"]
    events = [event["event"] for event in read_events(bench.path("one"))]
    assert (events.count("input"), events.count("step_started")) == (1, 2)


async def test_a_resumed_run_asks_only_what_was_never_answered(bench):
    first, second = World(stop_at="c"), World()
    with pytest.raises(RunStopped):
        await bench.run("one", first)
    await bench.run("one", second)
    assert first.asked
    assert sorted(first.asked + second.asked) == ["a", "b", "c", "d"]
    assert await bench.differences("one") == {}


async def test_a_journal_cut_at_any_byte_resumes_and_replays(bench):
    await bench.run("whole", World())
    journal = bench.path("whole").read_bytes()
    for size in range(0, len(journal), 97):
        name = f"cut{size}"
        bench.path(name).parent.mkdir()
        bench.path(name).write_bytes(journal[:size])
        answered, world = len(bench.recording(name).effects), World()
        await bench.run(name, world)
        assert len(world.asked) == 4 - answered
        assert await bench.differences(name) == {}


async def test_a_replay_needs_no_service_and_writes_nothing(bench):
    await bench.run("one", World())
    journal = bench.path("one").read_bytes()
    assert await bench.differences("one") == {}
    assert bench.path("one").read_bytes() == journal


async def test_a_replay_notices_changed_code_under_the_same_version(bench):
    await bench.run("one", World())
    changed = [ASK, replace(JOIN, module=join_backwards)]
    assert await bench.differences("one", changed) == {"joined": "its output differs"}


async def test_a_replay_blames_only_the_step_that_made_an_unrecorded_request(bench):
    await bench.run("one", World())
    differences = await bench.differences("one", inputs={"text": Text(words=["z"])})
    assert list(differences) == ["answers"]
    assert "did not make" in differences["answers"]


async def test_a_replay_notices_a_step_that_is_gone(bench):
    await bench.run("one", World())
    assert list(await bench.differences("one", [ASK])) == ["joined"]


async def test_a_failed_effect_fails_again_in_a_replay_but_is_retried_by_a_rerun(bench):
    outcome = await bench.run("one", World(refuse="b"))
    assert [part.message for part in outcome.records["answers"].missing] == ["b: refused"]
    assert await bench.differences("one") == {}
    world = World()
    again = await bench.run("two", world, inheritance=Inheritance([bench.recording("one")]))
    assert world.asked == ["b"]
    assert not again.records["answers"].missing


async def test_a_fork_carries_earlier_steps_and_replays_without_its_parent(bench):
    before = await bench.run("one", World())
    steps, world = [ASK, replace(JOIN, config=Joining(separator="+"))], World()
    inheritance = plan_of(steps).fork("joined", bench.recording("one"))
    after = await bench.run("two", world, steps, inheritance=inheritance)
    assert world.asked == []
    assert [record.carried_from for record in after.records.values()] == ["one", None]
    assert after.values["joined"] == before.values["joined"].replace(" ", "+")
    bench.path("one").unlink()
    assert await bench.differences("two", steps) == {}


async def test_a_fork_refuses_to_carry_a_step_whose_settings_changed(bench):
    last = Step("again", join, Joining())
    await bench.run("one", World(), [*STEPS, last])
    changed = [ASK, replace(JOIN, config=Joining(separator="+")), last]
    with pytest.raises(ConfigurationError, match="SEPARATOR changed"):
        plan_of(changed).check_fork("again", bench.recording("one"))


async def test_a_recorded_value_is_read_in_todays_type_and_a_lost_one_is_none(bench):
    class Later(Frozen):
        language: str = "en"

    outcome = await bench.run("one", World())
    recording = bench.recording("one")
    assert recording.output("answers", list[str]) == outcome.values["answers"]
    assert recording.effect("ask", "b", bytes).decode() == outcome.values["answers"][1]
    assert recording.input("text", Later) == Later()
    assert recording.output("unknown", str) is recording.effect("ask", "z", bytes) is None
    with pytest.raises(FileDamaged, match="run one"):
        recording.output("answers", Later)
    bench.blobs.delete(recording.steps["joined"].blob)
    assert recording.output("joined", str) is None


async def test_a_damaged_blob_is_made_again(bench):
    before = await bench.run("one", World())
    for path in bench.blobs.folder.rglob("*.gz"):
        path.write_bytes(b"rot")
    after = await bench.run("one", World())
    assert after.live_calls == before.live_calls
    assert await bench.differences("one") == {}


async def test_a_failing_step_names_itself_or_gives_its_fallback(bench):
    with pytest.raises(StepFailed, match=r"joined .*KeyError"):
        await bench.run("one", World(), [ASK, replace(JOIN, module=broken)])
    outcome = await bench.run("two", World(), [ASK, replace(JOIN, module=broken, fallback=str)])
    assert outcome.values["joined"] == ""
    assert outcome.records["joined"].failed


async def test_a_slow_step_holds_up_only_the_steps_that_read_it(bench):
    joined = asyncio.Event()

    @register("wait.long", step="bench", version="1.0.0", label="Waiting")
    async def wait(data: Given, config: NoConfig, ctx: Context) -> bool:
        return await joined.wait()

    def watch(progress):
        if (progress.step, progress.state) == ("joined", "done"):
            joined.set()

    steps = [Step("slow", wait, NoConfig()), *STEPS]
    outcome = await asyncio.wait_for(bench.run("one", World(), steps, on_progress=watch), 30)
    assert outcome.values["slow"] is True


async def test_unknown_inputs_and_cycles_are_refused(bench):
    with pytest.raises(ConfigurationError, match="no step makes"):
        await bench.run("one", World(), [JOIN])
    with pytest.raises(ConfigurationError, match="wait for each other"):
        await bench.run("two", World(), [replace(JOIN, name="answers")])


def test_a_journal_of_a_newer_format_is_refused_by_name(tmp_path):
    path = tmp_path / "journal.jsonl"
    path.write_text(json.dumps({"event": "run_started", "format_version": 99}) + "\n")
    with pytest.raises(StorageError, match="format_version 99"):
        read_events(path)


@given(content=st.binary())
def test_blobs_give_back_what_they_were_given(tmp_path_factory, content):
    blobs = Blobs(tmp_path_factory.getbasetemp() / "blobs")
    assert blobs.get(blobs.put(content)) == content


def as_format_1(journal):
    first, *rest = read_events(journal)
    lines = [first | {"format_version": 1}, *rest]
    journal.write_text("".join(json.dumps(event) + "\n" for event in lines), encoding="utf-8")


async def test_a_run_of_an_earlier_format_starts_again_when_taken_up_and_then_replays(bench):
    await bench.run("one", World())
    as_format_1(bench.path("one"))
    assert await bench.differences("one") == {}
    Journal(bench.path("one")).append("run_started")
    assert bench.recording("one").steps == {}
    await bench.run("one", world := World())
    assert sorted(world.asked) == list("abcd")
    assert await bench.differences("one") == {}


async def test_a_fork_takes_no_effect_whose_shape_may_have_changed_with_the_format(bench):
    await bench.run("one", World())
    as_format_1(bench.path("one"))
    inheritance = plan_of(STEPS).fork("answers", bench.recording("one"))
    await bench.run("two", world := World(), inheritance=inheritance)
    assert sorted(world.asked) == list("abcd")


async def test_a_replay_and_a_fork_name_the_module_that_has_changed(bench):
    await bench.run("one", World())
    newer = [replace(ASK, module=replace(ASK.module, version="2.0.0")), JOIN]
    change = "it ran ask.world 1.0.0, and now runs ask.world 2.0.0"
    other = {"text": Text(words=["z"])}
    assert change in (await bench.differences("one", newer, other))["answers"]
    with pytest.raises(ConfigurationError, match=change):
        plan_of(newer).check_fork("joined", bench.recording("one"))
