"""What a user can do about a fault that no retry mends."""

from ayextractor.models.llm.errors import Fault
from ayextractor.models.llm.providers import OLLAMA, Endpoint
from ayextractor.models.llm.routing import Route


def next_step(fault: Fault, route: Route, endpoint: Endpoint, model_setting: str) -> str:
    is_ollama = route.provider == OLLAMA
    match fault:
        case Fault.BAD_KEY:
            return f"check {endpoint.key_setting}, and that it may use this model"
        case Fault.NO_CREDIT:
            return "add credit or raise the quota with the provider"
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
        case Fault.RATE_LIMIT:
            return "wait, lower LLM_MAX_CONCURRENCY or raise LLM_RETRY_SECONDS"
        case Fault.TIMEOUT:
            return "raise LLM_TIMEOUT_SECONDS or lower LLM_MAX_CONCURRENCY"
        case Fault.OUTPUT_LIMIT:
            return "lower LLM_MAX_TOKENS_PER_AGENT"
        case Fault.REJECTED:
            return f"check {endpoint.url_setting} and {model_setting}"
    return "wait until the service is back"
