"""`analyze`: files and folders in, one result each."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ayextractor.cli.costs import dollars, show_estimate
from ayextractor.cli.options import DEGRADED, FAILED, Common, Password, emit, explain
from ayextractor.cli.progress import progress_of
from ayextractor.cli.stepping import Breaks, Swaps, outcome_of, parse_swaps, session
from ayextractor.cli.summaries import input_line, show_result, skipped_line, warn_skipped
from ayextractor.cli.terminal import complain, say, warn
from ayextractor.core.errors import (
    ConfigurationError,
    PictureWithoutText,
    RunStopped,
    UnreadableDocument,
)
from ayextractor.core.wording import counted

if TYPE_CHECKING:
    from ayextractor.api.models import AnalysisResult
    from ayextractor.config.settings import Settings


def analyze(
    common: Common,
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH", help="Files, or folders to search for them.")
    ],
    force: Annotated[bool, typer.Option("--force", help="Reuse nothing of earlier runs.")] = False,
    language: Annotated[
        str | None, typer.Option(metavar="CODE", help="The language, such as fr, if not detected.")
    ] = None,
    document_id: Annotated[
        str | None, typer.Option(metavar="ID", help="The name of the document's folder.")
    ] = None,
    document_type: Annotated[
        str, typer.Option(metavar="TYPE", help="A category of your own, such as report.")
    ] = "document",
    password: Password = None,
    estimate: Annotated[
        bool, typer.Option("--estimate", help="Only say what it would cost. No model is called.")
    ] = False,
    budget: Annotated[
        float | None,
        typer.Option(metavar="USD", help="The most to spend on models, on all inputs."),
    ] = None,
    breaks: Breaks = None,
    swap: Swaps = None,
) -> int:
    """Turn documents into a summary, themes and a graph whose facts point at their words."""
    from ayextractor import api
    from ayextractor.api.inputs import Listed
    from ayextractor.models.llm.budget import one_budget

    settings = common.within(budget)
    refused: dict[Path, UnreadableDocument] = {}
    listed = [_documents(path, settings, common, refused) for path in paths]
    inputs = list(dict.fromkeys(chain.from_iterable(listed)))
    if len(inputs) > 1 and (document_id is not None or breaks or swap):
        raise ConfigurationError("--document-id, --break and --swap are for one document at a time")
    metadata = api.Metadata(
        output_path=common.output,
        language=language,
        document_id=document_id,
        document_type=document_type,
    )
    expected: list[float | None] = []
    named = set(paths)

    def given(path: Path) -> Listed:
        return Listed(content=path, with_folder=path not in named)

    def estimate_one(path: Path) -> str:
        figures = api.estimate(given(path), metadata, settings=settings, password=password)
        expected.append(figures.estimated_cost_usd)
        if common.as_json:
            emit(input_line(path, "estimated") | figures.model_dump(mode="json"))
        else:
            show_estimate(str(path), figures)
        return "estimated"

    def result_of(path: Path) -> "AnalysisResult | None":
        if not (breaks or swap):
            with progress_of(str(path)) as on_progress:
                return api.analyze(
                    given(path),
                    metadata,
                    settings=settings,
                    force=force,
                    password=password,
                    on_progress=on_progress,
                )
        with session(common, str(path)) as terminal:
            terminal.debugger.settings = settings
            run = terminal.debugger.analyze(
                given(path),
                metadata,
                force=force,
                password=password,
                breakpoints=breaks or (),
                swaps=parse_swaps(swap),
            )
            outcome = outcome_of(run, terminal)
        return outcome if isinstance(outcome, api.AnalysisResult) else None

    def analyze_one(path: Path) -> str:
        if (result := result_of(path)) is None:
            return "degraded"
        if common.as_json:
            emit(input_line(path, result.status) | result.model_dump(mode="json"))
        else:
            show_result(str(path), result)
        return result.status

    with one_budget():
        work = estimate_one if estimate else analyze_one
        statuses = dict(_each(inputs, work, named, refused, common))
    read = {path for path in inputs if statuses.get(path) != "skipped"}
    if len(expected) > 1 and not common.as_json:
        total = None if None in expected else sum(filter(None, expected))
        say(f"All {len(expected)} documents: {dollars(total)}", "bold")
    if "failed" in statuses.values() or any(map(read.isdisjoint, listed)):
        return FAILED
    return DEGRADED if "degraded" in statuses.values() else 0


def _each(
    inputs: list[Path],
    work: Callable[[Path], str],
    named: set[Path],
    refused: dict[Path, UnreadableDocument],
    common: Common,
) -> Iterator[tuple[Path, str]]:
    """One input's failure is its own. What stops a run, such as a bad key, would stop them all."""
    for done, path in enumerate(inputs, 1):
        try:
            if path in refused:
                raise refused[path]
            yield path, work(path)
        except ConfigurationError:
            raise
        except Exception as error:
            if isinstance(error, PictureWithoutText) and path not in named:
                _report_skipped([(path, str(error))], common)
                yield path, "skipped"
                continue
            _report_failure(path, error, common)
            yield path, "failed"
            if isinstance(error, RunStopped):
                _report_not_started(inputs[done:], error, common)
                return


def _documents(
    path: Path, settings: "Settings", common: Common, refused: dict[Path, UnreadableDocument]
) -> list[Path]:
    """What cannot be listed stands for itself, so that it fails in its turn."""
    from ayextractor.pipeline.tasks.reading import read_options
    from ayextractor.readers.folders import documents_in_file, find_documents

    try:
        if path.is_dir():
            found, skipped = find_documents(path, common.output, read_options(settings))
        else:
            found, skipped = documents_in_file(path, read_options(settings))
        if not (found or skipped):
            raise UnreadableDocument("the folder is empty")
    except UnreadableDocument as error:
        refused[path] = error
        return [path]
    _report_skipped(skipped, common)
    if not found:
        complain(f"{path}: nothing was read, as every file was skipped")
    return found


def _report_skipped(skipped: Sequence[tuple[Path, str]], common: Common) -> None:
    warn_skipped(skipped)
    for file, reason in skipped if common.as_json else ():
        emit(skipped_line(file, reason))


def _report_failure(path: Path, error: Exception, common: Common) -> None:
    message = f"{path}: {explain(error)}"
    complain(message, traceback=common.debug)
    if common.as_json:
        emit(input_line(path, "failed", message))


def _report_not_started(paths: list[Path], stop: RunStopped, common: Common) -> None:
    if paths:
        warn(f"{counted(len(paths), 'more input')} not started; the same command takes them up")
    for path in paths if common.as_json else ():
        emit(input_line(path, "failed", f"{path}: not started: {stop}"))
