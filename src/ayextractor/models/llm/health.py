"""Whether a route will work, found out without a paid call."""

import asyncio
from contextlib import aclosing

from ayextractor.config.llm import LLMSettings
from ayextractor.core.errors import ConfigurationError
from ayextractor.models.llm.advice import next_step
from ayextractor.models.llm.errors import Fault, ProviderError
from ayextractor.models.llm.prices import Prices
from ayextractor.models.llm.providers import endpoint
from ayextractor.models.llm.routing import Route, model_setting, routes

CHECK_SECONDS = 15.0


async def check_route(route: Route, settings: LLMSettings) -> str | None:
    """Check the key, the server, the model and any budget. Return what to fix, or None."""
    if route.is_local:
        return None
    where = endpoint(route.provider, settings)
    deadline = min(CHECK_SECONDS, settings.llm_timeout_seconds)
    try:
        prices = Prices.load(settings)
        if settings.llm_budget_usd is not None:
            prices.require(route)
        async with aclosing(where.connect(route.model, deadline)) as client:
            async with asyncio.timeout(deadline):
                await client.check()
    except ConfigurationError as error:
        return str(error)
    except TimeoutError:
        failure = ProviderError(Fault.TIMEOUT)
    except ProviderError as error:
        failure = error
    else:
        return None
    # A look-up takes no time, so a server that is silent is as good as absent.
    fault = Fault.UNREACHABLE if failure.fault is Fault.TIMEOUT else failure.fault
    component = next((name for name, own in routes(settings).items() if own == route), "")
    fix = next_step(fault, route, where, model_setting(component, route, settings))
    return f"{where.describe(route.model, failure)}; {fix}"
