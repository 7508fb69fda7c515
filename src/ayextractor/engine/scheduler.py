"""Starts each step as soon as the steps that it reads have finished."""

import asyncio
from collections.abc import Callable, Collection, Coroutine, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Any

from ayextractor.core.errors import ConfigurationError
from ayextractor.engine.module import Step


async def schedule(
    steps: Sequence[Step],
    given: Collection[str],
    execute: Callable[[Step], Coroutine[Any, Any, None]],
    on_error: Callable[[], None] = lambda: None,
) -> None:
    """After an error no step starts; those under way finish, and the first error is raised."""
    by_name = {step.name: step for step in steps}
    order = _sorter(steps, given)
    running: dict[asyncio.Task[None], str] = {}
    errors: list[BaseException] = []
    try:
        while True:
            for name in () if errors else order.get_ready():
                running[asyncio.create_task(execute(by_name[name]))] = name
            if not running:
                break
            finished, _ = await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
            for task in [task for task in running if task in finished]:
                order.done(running.pop(task))
                if error := task.exception():
                    errors.append(error)
                    on_error()
    finally:
        for task in running:
            task.cancel()
        await asyncio.gather(*running, return_exceptions=True)
    if errors:
        raise errors[0]


def with_dependencies(name: str, steps: Sequence[Step]) -> list[Step]:
    """A step and all that it needs, out of steps that are listed after what they need."""
    needed = {name}
    for step in reversed(steps):
        if step.name in needed:
            needed.update(step.needs)
    return [step for step in steps if step.name in needed]


def _sorter(steps: Sequence[Step], given: Collection[str]) -> TopologicalSorter[str]:
    needs = {
        step.name: [name for name in (*step.needs, step.follows) if name and name not in given]
        for step in steps
    }
    for name, needed in needs.items():
        if unknown := [other for other in needed if other not in needs]:
            raise ConfigurationError(f"step {name} reads {unknown[0]}, which no step makes")
    order = TopologicalSorter(needs)
    try:
        order.prepare()
    except CycleError as error:
        raise ConfigurationError(
            f"steps wait for each other: {' > '.join(error.args[1])}"
        ) from None
    return order
