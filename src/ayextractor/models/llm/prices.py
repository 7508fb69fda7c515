"""What tokens cost, in US dollars. An unknown price is None, never zero."""

from dataclasses import dataclass, field
from typing import Any, Self

from pydantic import ConfigDict, Field, TypeAdapter

from ayextractor.config.llm import LLMSettings
from ayextractor.core.errors import ConfigurationError
from ayextractor.core.models.base import Frozen
from ayextractor.core.validation import first_problem
from ayextractor.models.llm.providers import OLLAMA, endpoint, is_ollama_cloud
from ayextractor.models.llm.routing import Route

MILLION = 1_000_000
COST_DIGITS = 10


class ModelPricing(Frozen):
    """A user's price for `model` or `provider:model`. Cache prices default to that of input."""

    model_config = ConfigDict(allow_inf_nan=False)

    model: str
    input_price_per_1m: float = Field(ge=0)
    output_price_per_1m: float = Field(ge=0)
    cache_read_per_1m: float | None = Field(default=None, ge=0)
    cache_write_per_1m: float | None = Field(default=None, ge=0)


@dataclass(frozen=True)
class Prices:
    """The user's prices, over those that ship with genai-prices."""

    overrides: dict[str, ModelPricing] = field(default_factory=dict)
    openai_base_url: str | None = field(default=None, repr=False)
    ollama_base_url: str | None = field(default=None, repr=False)

    @classmethod
    def load(cls, settings: LLMSettings) -> Self:
        listed = []
        if path := settings.llm_prices_file:
            try:
                text = path.read_text(encoding="utf-8-sig")
                listed = TypeAdapter(list[ModelPricing]).validate_json(text)
            except (OSError, ValueError) as error:
                raise ConfigurationError(
                    f"LLM_PRICES_FILE cannot be read ({first_problem(error)})",
                    fix=f"make {path} a JSON list of objects with model, input_price_per_1m and "
                    "output_price_per_1m",
                ) from error
        addresses = (endpoint(provider, settings).base_url for provider in ("openai", OLLAMA))
        return cls({each.model: each for each in listed}, *addresses)

    def cost(
        self,
        route: Route,
        input_tokens: int,
        output_tokens: int,
        cache_read_tokens: int = 0,
        cache_write_tokens: int = 0,
    ) -> float | None:
        """Price one call. `input_tokens` includes both kinds of cache token."""
        read = min(cache_read_tokens, input_tokens)
        written = min(cache_write_tokens, input_tokens - read)
        if own := self.overrides.get(str(route)) or self.overrides.get(route.model):
            rates = (
                (input_tokens - read - written, own.input_price_per_1m),
                (output_tokens, own.output_price_per_1m),
                (read, own.cache_read_per_1m),
                (written, own.cache_write_per_1m),
            )
            total = sum(n * (own.input_price_per_1m if r is None else r) for n, r in rates)
            return round(total / MILLION, COST_DIGITS)
        if route.provider == OLLAMA:
            return None if is_ollama_cloud(route.model, self.ollama_base_url) else 0.0
        if route.is_local:
            return 0.0
        return self._published(route, input_tokens, output_tokens, read, written)

    def require(self, route: Route) -> None:
        """Refuse a route whose spending could not be held to a budget."""
        if self.cost(route, 1, 1) is None:
            raise ConfigurationError(
                f"a budget cannot be kept, because the price of {route} is unknown",
                fix="add the model to the file that LLM_PRICES_FILE names, or set no budget",
            )

    def _published(
        self, route: Route, input_tokens: int, output_tokens: int, read: int, written: int
    ) -> float | None:
        from genai_prices import Usage, calc_price

        usage = Usage(
            input_tokens=input_tokens,
            output_tokens=output_tokens,
            cache_read_tokens=read,
            cache_write_tokens=written,
        )
        # The address tells DeepSeek from OpenAI; behind an unknown one, a model keeps its price.
        sellers: list[dict[str, Any]] = [{"provider_id": route.provider}]
        if route.provider == "openai" and self.openai_base_url:
            sellers.insert(0, {"provider_api_url": self.openai_base_url})
        for seller in sellers:
            try:
                return round(
                    float(calc_price(usage, route.model, **seller).total_price), COST_DIGITS
                )
            except LookupError:
                continue
        return None
