"""What a user can do about a fault that no retry mends."""

from ayextractor.models.llm.errors import Fault
from ayextractor.models.llm.providers import OLLAMA, Endpoint
from ayextractor.models.llm.routing import Route

_ADVICE = {
    Fault.NO_CREDIT: "add credit or raise the quota with the provider",
    Fault.RATE_LIMIT: "wait, lower LLM_MAX_CONCURRENCY or raise LLM_RETRY_SECONDS",
    Fault.TIMEOUT: "raise LLM_TIMEOUT_SECONDS or lower LLM_MAX_CONCURRENCY",
    Fault.OUTPUT_LIMIT: "lower LLM_MAX_TOKENS_PER_AGENT",
}


def next_step(fault: Fault, route: Route, endpoint: Endpoint, model_setting: str) -> str:
    is_ollama = route.provider == OLLAMA
    match fault:
        case Fault.BAD_KEY if is_ollama:
            return "run `ollama signin`, or set OLLAMA_API_KEY in the environment"
        case Fault.BAD_KEY:
            return f"check {endpoint.key_setting}, and that it may use this model"
        case Fault.NO_MODEL if is_ollama:
            return f"run `ollama pull {route.model}`, or change {model_setting}"
        case Fault.NO_MODEL if endpoint.base_url:
            return f"change {model_setting}, or check {endpoint.url_setting}"
        case Fault.NO_MODEL:
            return f"change {model_setting} to a model that the provider offers"
        case Fault.UNREACHABLE if is_ollama:
            return f"start Ollama, or check {endpoint.url_setting}"
        case Fault.UNREACHABLE:
            return f"check the network and {endpoint.url_setting}"
        case Fault.BARRED | Fault.REJECTED:
            return (
                f"check your account with the provider, {model_setting} and {endpoint.url_setting}"
            )
    return _ADVICE.get(fault, "wait until the service is back")
