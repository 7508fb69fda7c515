"""`analyze`: files and folders in, one result each."""

from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path
from typing import Annotated, Any

import typer

from ayextractor.cli.costs import show_estimate
from ayextractor.cli.options import DEGRADED, FAILED, Budget, Common, Force, Password, explain
from ayextractor.cli.progress import progress_of
from ayextractor.cli.stepping import Breaks, Swaps, outcome_of, parse_swaps, session
from ayextractor.cli.summaries import input_line, report_skipped, show_result
from ayextractor.cli.terminal import complain, dollars, say, warn
from ayextractor.core.errors import (
    ConfigurationError,
    PictureWithoutText,
    RunStopped,
    UnreadableDocument,
)
from ayextractor.core.wording import counted


def analyze(
    common: Common,
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH", help="Files, or folders to search for them.")
    ],
    force: Force = False,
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
    budget: Budget = None,
    breaks: Breaks = None,
    swap: Swaps = None,
) -> int:
    """Turn documents into a summary, themes and a graph whose facts point at their words."""
    from ayextractor import api
    from ayextractor.models.llm.budget import one_budget
    from ayextractor.pipeline.inputs import Listed

    common.limit_spending(budget)
    unlisted: dict[Path, UnreadableDocument] = {}
    listed = [_documents(path, common, unlisted) for path in paths]
    inputs, named = list(dict.fromkeys(chain.from_iterable(listed))), set(paths)
    if len(inputs) > 1 and (document_id is not None or breaks or swap):
        raise ConfigurationError("--document-id, --break and --swap are for one document at a time")
    metadata = api.Metadata(
        output_path=common.output,
        language=language,
        document_id=document_id,
        document_type=document_type,
    )
    costs: list[float | None] = []

    def work(path: Path) -> str:
        if path in unlisted:
            raise unlisted[path]
        given = Listed(content=path, with_folder=path not in named), metadata
        if estimate:
            figures = api.estimate(*given, settings=common.settings, password=password)
            costs.append(figures.estimated_cost_usd)
            line = input_line(path, "estimated") | figures.model_dump(mode="json")
            common.show(line, lambda _: show_estimate(str(path), figures))
            return "estimated"
        how: dict[str, Any] = {"force": force, "password": password}
        if breaks or swap:
            how |= {"breakpoints": breaks or (), "swaps": parse_swaps(swap)}
            with session(common, str(path)) as terminal:
                result = outcome_of(terminal.debugger.analyze(*given, **how), terminal)
        else:
            with progress_of(str(path)) as report:
                result = api.analyze(*given, settings=common.settings, on_progress=report, **how)
        if not isinstance(result, api.AnalysisResult):
            return "degraded"  # it is left paused
        line = input_line(path, result.status) | result.model_dump(mode="json")
        common.show(line, lambda _: show_result(str(path), result))
        return result.status

    with one_budget():
        statuses = dict(_statuses(inputs, work, named, common))
    read = {path for path in inputs if statuses.get(path) != "skipped"}
    if len(costs) > 1 and not common.as_json:
        total = None if None in costs else sum(filter(None, costs))
        say(f"All {len(costs)} documents: {dollars(total)}", "bold")
    if "failed" in statuses.values() or any(map(read.isdisjoint, listed)):
        return FAILED
    return DEGRADED if "degraded" in statuses.values() else 0


def _statuses(
    inputs: list[Path], work: Callable[[Path], str], named: set[Path], common: Common
) -> Iterator[tuple[Path, str]]:
    """An input fails alone, unless the cause, such as a bad key, would stop the others too."""
    for done, path in enumerate(inputs, 1):
        try:
            yield path, work(path)
        except ConfigurationError:
            raise
        except Exception as error:
            if isinstance(error, PictureWithoutText) and path not in named:
                report_skipped([(path, str(error))], common)
                yield path, "skipped"
                continue
            complain(message := f"{path}: {explain(error)}", traceback=common.debug)
            common.emit(input_line(path, "failed", message))
            yield path, "failed"
            if isinstance(error, RunStopped) and (left := inputs[done:]):
                count = counted(len(left), "more input")
                warn(f"{count} not started; the same command takes them up")
                common.emit(*(input_line(p, "failed", f"{p}: not started: {error}") for p in left))
                return


def _documents(path: Path, common: Common, unlisted: dict[Path, UnreadableDocument]) -> list[Path]:
    """A path that cannot be listed is returned as it is, and its error is raised in its turn."""
    from ayextractor.pipeline.tasks.reading import read_options
    from ayextractor.readers.folders import documents_in_file, find_documents

    try:
        if path.is_dir():
            found, skipped = find_documents(path, common.output, read_options(common.settings))
        else:
            found, skipped = documents_in_file(path, read_options(common.settings))
        if not (found or skipped):
            raise UnreadableDocument("the folder is empty")
    except UnreadableDocument as error:
        unlisted[path] = error
        return [path]
    report_skipped(skipped, common)
    if not found:
        complain(f"{path}: nothing was read, as every file was skipped")
    return found
