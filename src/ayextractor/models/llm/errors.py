"""How a model call fails: as a client reports it, and as an agent meets it."""

from enum import StrEnum

from ayextractor.core.errors import AyExtractorError


class Fault(StrEnum):
    """What went wrong with one attempt. The value completes the sentence "the call ..."."""

    RATE_LIMIT = "was rate limited"
    NO_CREDIT = "found the credit or quota spent"
    SERVER = "met a server error"
    UNREACHABLE = "could not reach the server"
    TIMEOUT = "timed out"
    BAD_KEY = "was denied access"
    BARRED = "is not allowed for this account"
    NO_MODEL = "found no such model"
    TOO_LONG = "was too long for the model's context"
    OUTPUT_LIMIT = "asked for more output than the model can give"
    REJECTED = "was rejected"
    REFUSED = "was refused"
    CUT_OFF = "was cut off at the output limit"
    MALFORMED = "got no usable reply"


class ProviderError(AyExtractorError):
    """One attempt failed. `detail` holds the provider's own words, which may be none."""

    def __init__(self, fault: Fault, detail: str = "", *, retry_after: float | None = None) -> None:
        super().__init__(f"the call {fault} ({detail})" if detail else f"the call {fault}")
        self.fault = fault
        self.detail = detail
        self.retry_after = retry_after


class CallFailed(AyExtractorError):
    """This call is lost, and others may still succeed: list it as missing and go on."""


class TooLong(CallFailed):
    """The prompt or its answer does not fit the model: split the input and ask again."""
