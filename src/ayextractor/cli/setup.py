"""`setup`, `models`, `doctor` and `plugins`: making this machine ready, and checking it."""

import os
from typing import TYPE_CHECKING, Annotated

import typer
from rich.text import Text

from ayextractor.cli.options import FAILED, Common
from ayextractor.cli.progress import progress_of
from ayextractor.cli.terminal import out, plain, read_line, show_table, warn
from ayextractor.core.errors import ConfigurationError, ModelUnavailable

if TYPE_CHECKING:
    from ayextractor.config.settings import Settings
    from ayextractor.models.llm.providers import ProviderAddress

MODELS_SHOWN = 20
STATUS_STYLES = {"ok": "green", "note": "cyan", "problem": "red"}


def setup(
    common: Common,
    provider: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="ollama, anthropic, openai or google, without asking."),
    ] = None,
    model: Annotated[
        str | None, typer.Option(metavar="NAME", help="Its model, without asking.")
    ] = None,
) -> None:
    """Find a running Ollama or a key, ask before using it, try it, and write .env."""
    import asyncio

    from ayextractor.config.env_file import ENV_FILE, update_env_file
    from ayextractor.models.llm import health
    from ayextractor.models.llm.providers import endpoint
    from ayextractor.models.llm.routing import default_route

    if common.as_json and not (provider and model):
        raise ConfigurationError("with --json nothing is asked", fix="give --provider and --model")
    # A provider that is named without a model would be refused before one can be chosen.
    settings = common.settings.changed({"llm_default_provider": "local"})
    if not settings.google_api_key:
        settings = settings.changed({"google_api_key": os.environ.get("GEMINI_API_KEY")})
    provider = provider or _agreed(asyncio.run(health.within_reach(settings)))
    if provider is None:
        out.print("Nothing was changed.")
        return
    choice = {"llm_default_provider": provider, "llm_default_model": model or "?"}
    if (route := default_route(settings.changed(choice))).is_local:
        raise ConfigurationError("local needs no setup", fix="set LLM_DEFAULT_PROVIDER=local")
    choice["llm_default_model"] = model or _chosen_model(route.provider, settings)
    route = default_route(settings := settings.changed(choice))
    asyncio.run(health.try_route(route, settings))

    where = endpoint(route.provider, settings)
    values = {"LLM_DEFAULT_PROVIDER": route.provider, "LLM_DEFAULT_MODEL": route.model}
    reach = {where.key_setting: where.api_key, where.url_setting: where.base_url}
    values |= {name: value for name, value in reach.items() if value}
    update_env_file(values)
    for name, value in values.items():
        if (own := os.environ.get(name)) and own.strip().rstrip("/") != value:
            warn(f"the environment gives {name} another value, which overrides .env; unset it")
    done = f"{route} answers. Commands in this folder now use it: .env has {', '.join(values)}."
    line = {"route": str(route), "env_file": str(ENV_FILE.resolve()), "written": list(values)}
    common.show(line, done + " Keep that file out of git." * bool(where.api_key))


def _agreed(found: "list[ProviderAddress]") -> str | None:
    if not found:
        raise ModelUnavailable(
            "no Ollama is running, and no key is set",
            fix="start Ollama, or set ANTHROPIC_API_KEY, OPENAI_API_KEY, GOOGLE_API_KEY or "
            "OPENAI_BASE_URL; without any, all work is done by the local models",
        )
    out.print(f"Found: {', '.join(each.provider for each in found)}.")
    for each in found:
        cost = ", at your cost, and your key is copied to .env" * bool(each.api_key)
        question = f"Use {each.provider}? Your documents' text will go to {each.host}{cost} [y/N]"
        if _ask(question).lower() in ("y", "yes"):
            return each.provider
    return None


def _chosen_model(provider: str, settings: "Settings") -> str:
    import asyncio

    from ayextractor.models.llm.health import chat_models
    from ayextractor.models.llm.prices import Prices
    from ayextractor.models.llm.routing import Route

    if not (names := asyncio.run(chat_models(provider, settings))[:MODELS_SHOWN]):
        fix = "fetch one with `ollama pull`" if provider == "ollama" else "name one with --model"
        raise ModelUnavailable(f"{provider} lists no model to chat with", fix=fix)
    prices = Prices.load(settings)
    for number, name in enumerate(names, 1):
        read, written = (prices.cost(Route(provider, name), *n) for n in ((1000, 0), (0, 1000)))
        if read is None or written is None:
            price = "runs at ollama.com" if provider == "ollama" else "price unknown"
        else:
            price = f"${1000 * read:.2f} in, ${1000 * written:.2f} out, a million tokens"
        out.print(plain(f"{number:3}. {name}"), plain(price if read != 0 else "free", "dim"))
    while not (answer := _ask("Which model? Its number, or any name")):
        pass
    return {str(number): name for number, name in enumerate(names, 1)}.get(answer, answer)


def _ask(question: str) -> str:
    if (answer := read_line(f"{question}: ")) is None:
        raise ConfigurationError("there is nobody to ask", fix="give --provider and --model")
    return answer


def models(
    common: Common,
    language: Annotated[
        list[str] | None,
        typer.Option(metavar="CODE", help="A language to parse: en (default) or fr. Repeatable."),
    ] = None,
    ocr: Annotated[bool, typer.Option("--ocr", help="Also Tesseract, for scans.")] = False,
) -> None:
    """Fetch the local models ahead of time, so that later runs need no network."""
    from ayextractor import api

    folder = api.fetch_models(language or ["en"], ocr=ocr, settings=common.settings)
    common.show({"models_dir": str(folder)}, f"The models are ready in {folder}.")


def doctor(common: Common) -> int:
    """Check keys, models, OCR and stores, and say what to fix. No call is paid for."""
    from ayextractor import api

    with progress_of("Loading each model and store"):
        checks = api.doctor(common.output, settings=common.settings)
    common.emit(*checks)
    for check in () if common.as_json else checks:
        status = Text(check.status.ljust(len("problem")), STATUS_STYLES[check.status])
        out.print(status, plain(f"{check.name}:", "bold"), plain(check.detail), soft_wrap=True)
    return FAILED if any(check.status == "problem" for check in checks) else 0


def plugins(common: Common) -> None:
    """List the modules, back ends and agents that can be named, and which come from plugins."""
    from ayextractor import api

    common.emit(*(found := api.plugins(common.settings)))
    rows = ((p.id, p.version or "", "built in" if p.built_in else "plugin", p.label) for p in found)
    if not common.as_json:
        show_table(("Id", "Version", "From", "What it is"), rows)
