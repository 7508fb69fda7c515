import asyncio
import logging
import os
from pathlib import Path

import pytest

from ayextractor.batch.pool import Pool
from ayextractor.batch.processes import ProcessLink
from ayextractor.batch.worker import WorkerDied
from ayextractor.core.errors import BudgetReached
from ayextractor.models.llm.budget import Budget
from ayextractor.models.llm.limits import Bill, CallLimits, sharing
from ayextractor.models.llm.routing import Route

ROUTE = Route("openai", "model")


async def work(owner, item):
    """Dies in a model call on "always", and on the name of a file that is not yet there."""
    print("chatter on standard output")
    logging.getLogger("ayextractor.test").warning("working on %s", item)
    async with owner.admitted(ROUTE, bill := Bill(worst=1)):
        if item == "always":
            os._exit(7)
        if isinstance(item, Path) and not item.exists():
            item.touch()
            os._exit(1)
        bill.usd = 0.25
    return os.getpid()


def test_a_worker_is_kept_until_it_dies_and_then_its_call_counts_at_its_worst(tmp_path, caplog):
    items = ["first", "second", tmp_path / "once", "always", "last"]
    limits = CallLimits(1, Budget(100))
    with Pool([ProcessLink()], limits) as pool:
        results = dict(pool.map(lambda item, worker: worker.call(work, item), items))
    assert results["first"] == results["second"] != os.getpid()
    assert isinstance(results["always"], WorkerDied) and "status 7" in str(results["always"])
    assert len({results[items[0]], results[items[2]], results[items[4]]}) == 3
    assert limits.budget.spent == 4 * 0.25 + 3 * 1
    assert "working on last" in caplog.messages


class Idle:
    """A link to a worker that is never called on."""

    def __init__(self, *, has_room=True):
        self.has_room = has_room

    async def ready(self):
        if not self.has_room:
            await asyncio.Event().wait()

    def close(self):
        pass


def test_work_in_hand_is_bounded_and_none_waits_for_a_worker_that_never_comes():
    started = []

    async def note(item, worker):
        started.append(item)

    with Pool([Idle(has_room=False), Idle()], CallLimits(1, Budget(None))) as pool:
        for taken, _ in enumerate(pool.map(note, range(200)), start=1):
            assert len(started) <= taken + 3
    assert started == list(range(200))


async def test_a_shared_budget_stops_a_run_that_has_spent_nothing_itself():
    class Shared:
        def admitted(self, route, bill):
            raise BudgetReached("all is spent")

    own = CallLimits(1, Budget(5))
    with sharing(Shared()), pytest.raises(BudgetReached, match="all is spent"):
        async with own.admitted(ROUTE, Bill(worst=1)):
            pass
    with pytest.raises(BudgetReached):
        await own.pause(0)
    assert own.budget.spent == 0
