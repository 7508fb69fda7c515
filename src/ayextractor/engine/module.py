"""Modules, the stateless units of work, and steps, which put them to use in a run."""

import asyncio
import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, Generic, get_type_hints

from pydantic import BaseModel, TypeAdapter
from typing_extensions import TypeVar

from ayextractor.core.hashing import content_hash
from ayextractor.core.models.base import Frozen
from ayextractor.engine.context import Context

Result = TypeVar("Result", default=Any)


class NoConfig(Frozen):
    """The config of a module that has nothing to set."""


@dataclass(frozen=True)
class Module(Generic[Result]):
    """A function `(data, config, ctx)` under an id and a version.

    Its annotations are its contract. `data` is a dataclass whose fields name the steps or run
    inputs that it reads, `config` is a pydantic model, and the result is any type that pydantic
    can write as JSON. A function that is not `async` runs in a thread.
    """

    id: str
    version: str
    label: str
    function: Callable[..., Result]
    prepare: Callable[[Any, Context], None] | None = None
    """Called with the config before each run, to set up the services that it names."""
    step: str | None = None
    """The step of an analysis that it fills, if its category does not say."""

    def __call__(self, data: Any, config: Any, ctx: Context) -> Result:
        return self.function(data, config, ctx)

    @property
    def category(self) -> str:
        return self.id.partition(".")[0]

    @cached_property
    def needs(self) -> list[str]:
        return [entry.name for entry in fields(self._hints["data"])]

    @cached_property
    def config_model(self) -> type[BaseModel]:
        model: type[BaseModel] = self._hints["config"]
        return model

    @property
    def returns(self) -> Any:
        return self._hints["return"]

    @cached_property
    def output(self) -> TypeAdapter[Any]:
        return TypeAdapter(self.returns)

    @cached_property
    def _hints(self) -> dict[str, Any]:
        return get_type_hints(self.function)

    async def run(self, values: Mapping[str, Any], config: BaseModel, ctx: Context) -> Any:
        data = self._hints["data"](**{name: values.get(name) for name in self.needs})
        if self.prepare:
            self.prepare(config, ctx)
        if inspect.iscoroutinefunction(self.function):
            return await self.function(data, config, ctx)
        return await asyncio.to_thread(self.function, data, config, ctx)


@dataclass(frozen=True)
class Step:
    """A module with its config. Later steps read its output by the step's name."""

    name: str
    module: Module
    config: BaseModel
    fallback: Callable[[], Any] | None = None
    """Makes the output that the run goes on with if the module fails. None fails the run."""
    reads: Mapping[str, str | None] = field(default_factory=dict)
    """The step or input behind a field of the module's data, where their names differ. A field
    that has nothing behind it is None."""
    follows: str | None = None
    """A step to wait for, whether or not it is read."""
    repeats: str | None = None
    """The stage that it is one round of, in a run that loops."""
    optional: bool = False
    """Whether a whole run may lack it, as with a later loop or an agent installed since."""

    @property
    def stage(self) -> str:
        return self.repeats or self.name

    @property
    def inputs(self) -> dict[str, str]:
        """The step or input behind each field of the module's data."""
        behind = {name: self.reads.get(name, name) for name in self.module.needs}
        return {name: source for name, source in behind.items() if source}

    @property
    def needs(self) -> list[str]:
        return list(self.inputs.values())

    @property
    def signature(self) -> list[Any]:
        return [self.module.id, self.module.version, self.config.model_dump(mode="json")]

    def key(self, hashes: Mapping[str, str]) -> str:
        return content_hash([*self.signature, {name: hashes[name] for name in self.needs}])
