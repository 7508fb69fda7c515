"""Answers to outside requests: journalled as they arrive, or played back."""

import asyncio
import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from ayextractor.core.errors import RunStopped
from ayextractor.engine.blobs import BlobLost
from ayextractor.engine.context import EffectFailed, Perform, performing
from ayextractor.engine.journal import Journal
from ayextractor.engine.recording import PORTABLE_EFFECTS, EffectRecord, Recording, effect_key


class EffectNotRecorded(RunStopped):
    """A replay made a request that the run did not."""


class LiveEffects:
    """Performs each request once, unless this run or an earlier one holds its answer."""

    def __init__(
        self,
        journal: Journal,
        own: Recording,
        earlier: Sequence[Recording],
        check: Callable[[], None] = lambda: None,
    ) -> None:
        """`check` is called before each live call, and may raise to prevent it."""
        self._check = check
        self.live_calls = 0
        self._journal = journal
        self._blobs = own.blobs
        self._stopped = False
        self._locks: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._journalled = {
            (step, key): effect.blob
            for step, effects in own.effects_of.items()
            for key, effect in effects.items()
        }
        self._answers = {
            key: effect.blob
            for recording in reversed([own, *earlier])
            for key, effect in recording.effects.items()
            if effect.blob and (recording.is_current or effect.kind in PORTABLE_EFFECTS)
        }

    async def obtain(
        self, step: str, kind: str, request: Any, perform: Perform, shown: Any = None
    ) -> bytes:
        key = effect_key(kind, request)

        def record(**outcome: Any) -> None:
            if shown is not None:
                outcome["shown"] = self._blobs.put(json.dumps(shown).encode())
            self.record("effect", step=step, kind=kind, key=key, **outcome)

        async with self._locks[key]:
            value = self._known(key)
            if value is None:
                self._check()
                if self._stopped:
                    raise RunStopped("another step has failed")
                self.live_calls += kind != "user"  # a fork puts such a question again
                token = performing.set(key)
                try:
                    value = await perform()
                except EffectFailed as error:
                    record(failure={"cause": error.cause, "kind": error.kind})
                    raise
                finally:
                    performing.reset(token)
                self._answers[key] = self._blobs.put(value)
            if self._journalled.get((step, key)) != self._answers[key]:
                record(blob=self._answers[key])
                self._journalled[step, key] = self._answers[key]
            return value

    def record(self, event: str, /, **fields: Any) -> None:
        self._journal.append(event, **fields)

    def adopt(self, effect: EffectRecord) -> None:
        """Copy an earlier run's effect, so that this run replays without that run's journal."""
        self.record("effect", **effect.model_dump(exclude_none=True))

    def stop(self) -> None:
        self._stopped = True

    def resume(self) -> None:
        self._stopped = False

    def _known(self, key: str) -> bytes | None:
        try:
            return self._blobs.get(self._answers[key])
        except (KeyError, BlobLost):
            return None


class RecordedEffects:
    """Answers from a recording alone, and writes nothing."""

    def __init__(self, recording: Recording) -> None:
        self._recording = recording

    async def obtain(
        self, step: str, kind: str, request: Any, perform: Perform, shown: Any = None
    ) -> bytes:
        key = effect_key(kind, request)
        effect = self._recording.effects_of[step].get(key) or self._recording.effects.get(key)
        if effect is None:
            raise EffectNotRecorded(f"it made a request ({kind}) that the run did not make")
        if failure := effect.failure:
            raise EffectFailed(failure["cause"], kind=failure["kind"])
        return self._recording.blobs.get(effect.blob or "")

    def record(self, event: str, /, **fields: Any) -> None:
        pass
