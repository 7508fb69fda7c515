"""Whether one call is tried again after a fault, how soon, and with what changed."""

import random
from collections import Counter
from dataclasses import dataclass, field

from ayextractor.config.llm import LLMSettings
from ayextractor.models.llm.errors import Fault, ProviderError
from ayextractor.models.llm.schema import Schema, schema_instruction

RETRIES = {
    Fault.RATE_LIMIT: 8,
    Fault.SERVER: 5,
    Fault.UNREACHABLE: 4,
    Fault.TIMEOUT: 2,
    Fault.MALFORMED: 2,
    Fault.CUT_OFF: 1,
}
# Once a model has shown that it can answer, a streak of bad replies is most likely chance.
MALFORMED_RETRIES_OF_PROVEN_MODEL = 5
BACKED_OFF = (Fault.RATE_LIMIT, Fault.SERVER, Fault.UNREACHABLE, Fault.TIMEOUT)
LONGEST_BACKOFF_SECONDS = 60
OUTPUT_GROWTH = 2
# Splitting the input does nothing for a model that spent its whole limit on reasoning.
OUTPUT_GROWTH_FOR_REASONING = 4


@dataclass
class Retries:
    """One call's history, and the prompt and limit of its next attempt."""

    settings: LLMSettings
    schema: Schema | None = None
    max_tokens: int = 0
    attempts: int = 0
    correction: str = ""
    _waited: float = 0
    _answered: int = 0
    _faults: Counter[Fault] = field(default_factory=Counter)

    @property
    def raised_the_limit(self) -> bool:
        return self._faults[Fault.CUT_OFF] > 0

    def after(self, error: ProviderError, reply: str, answered: int) -> float | None:
        """Prepare the next attempt and return the wait before it; None to give up.

        `answered` counts the usable replies on this route so far, to any call.
        """
        if answered != self._answered:
            # The service is working through the calls, so this one was merely unlucky.
            self._answered = answered
            del self._faults[Fault.RATE_LIMIT]
        earlier = self._faults[error.fault]
        allowed = RETRIES.get(error.fault, 0)
        if error.fault is Fault.MALFORMED and answered:
            allowed = MALFORMED_RETRIES_OF_PROVEN_MODEL
        if earlier >= allowed:
            return None
        self._faults[error.fault] += 1
        if error.fault in BACKED_OFF:
            wait = self._wait(earlier, error.retry_after)
            self._waited += wait
            return wait if self._waited <= self.settings.llm_retry_seconds else None
        if error.fault is Fault.CUT_OFF:
            self.max_tokens *= OUTPUT_GROWTH if "{" in reply else OUTPUT_GROWTH_FOR_REASONING
        elif reply.strip() and self.schema:
            self.correction = (
                f"\n\nYour last reply could not be used: {error.detail}\n"
                f"{schema_instruction(self.schema)}"
            )
        return 0

    def _wait(self, earlier: int, asked: float | None) -> float:
        if asked and not earlier:
            return asked
        # A service that keeps asking for milliseconds would use up the retries at once.
        longest = min(self.settings.llm_backoff_seconds * 2.0**earlier, LONGEST_BACKOFF_SECONDS)
        return max(random.uniform(longest / 2, longest), asked or 0)
