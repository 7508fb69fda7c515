"""Running one step, in the same way for a live run and a replay."""

import logging
from collections.abc import Mapping
from typing import Any

from ayextractor.core.errors import (
    AyExtractorError,
    ConfigurationError,
    RunStopped,
    StepFailed,
    StorageError,
)
from ayextractor.core.hashing import content_hash
from ayextractor.core.redaction import redacted, secrets_in
from ayextractor.engine.context import Context
from ayextractor.engine.module import Step

log = logging.getLogger(__name__)


async def execute(step: Step, values: Mapping[str, Any], ctx: Context) -> tuple[Any, bool]:
    """Return the step's output, and whether that is its fallback."""
    data = {name: values[source] for name, source in step.inputs.items()}
    try:
        return await step.module.run(data, step.config, ctx), False
    except (RunStopped, StorageError, ConfigurationError):
        raise
    except Exception as error:
        failure = _explained(step, error)
        if step.fallback is None:
            if failure is error:
                raise
            raise failure from error
        ctx.missing(str(failure))
        return step.fallback(), True


def output_hash(step: Step, output: Any) -> str:
    return content_hash(step.module.output.dump_python(output))


def volume_of(output: Any) -> int | None:
    """How many items an output holds: its own `volume`, or else the length of its longest list."""
    if isinstance(own := getattr(output, "volume", None), int):
        return own
    parts = [output, *getattr(output, "__dict__", {}).values()]
    return max((len(part) for part in parts if isinstance(part, list | dict)), default=None)


def _explained(step: Step, error: Exception) -> AyExtractorError:
    """Secrets are redacted, since a plugin's error may quote a request."""
    if isinstance(error, AyExtractorError):
        return error
    secrets = secrets_in(step.config)
    log.error("Step %s failed", step.name, exc_info=None if secrets else error)
    what = f"{type(error).__name__}: {redacted(str(error), secrets)}"
    return StepFailed(
        f"the step {step.name} ({step.module.id}) failed with {what}",
        fix="--debug shows the traceback to report",
    )
