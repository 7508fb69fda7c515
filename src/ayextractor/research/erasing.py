"""Taking a purged document out of the saved questions.

A run that cites it is deleted. One that only read it keeps its answer and loses all its steps,
since what a stage derived from one passage cannot be separated from the rest.
"""

import json
import shutil
from collections.abc import Collection
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Any

import yaml

from ayextractor.core.errors import StorageError
from ayextractor.core.files import write_atomically, writing
from ayextractor.core.format_version import FileDamaged
from ayextractor.core.models import Citation
from ayextractor.engine.journal import salvage_events
from ayextractor.engine.recording import blobs_named
from ayextractor.engine.stored_run import JOURNAL, MANIFEST
from ayextractor.library.layout import DRAFTS, SAFE_ID, DocumentFolder
from ayextractor.library.purging import delete_cached
from ayextractor.library.run_reader import RunReader
from ayextractor.library.traces import Traces
from ayextractor.research.folder import ResearchFolder, research_blobs, research_in
from ayextractor.research.manifest import YAML_VIEW, read_view, write_view
from ayextractor.research.outputs import AskResult, read_result, write_result
from ayextractor.research.snapshots import ARTIFACTS

RESULT, ANSWER = ARTIFACTS["result"], ARTIFACTS["synthesis"]
KEPT_FILES = (MANIFEST, YAML_VIEW, JOURNAL, RESULT, ANSWER)
KEPT_EVENTS = ("run_started", "llm_call")
"""They hold times and costs, and no text."""
ERASED = "[erased]"
EXPLANATION = "Its steps were erased with a purged document, which it read and does not cite."


@dataclass
class Erasure:
    deleted: list[str] = field(default_factory=list)
    stripped: list[str] = field(default_factory=list)


def erase_from_questions(traces: Traces, cache_root: Path, also: Collection[str] = ()) -> Erasure:
    """A run's journal goes last, so that an attempt which is cut short can be made again.

    The runs in `also` are deleted, whatever they cite.
    """
    root = traces.document.root
    blobs = research_blobs(root)
    stored = blobs.digests()
    is_marked = cache(partial(traces.are_in_blob, blobs))
    needs = {run: blobs_named(salvage_events(run.journal)) for run in research_in(root)}
    citing = {run for run in needs if run.id in also or _cites(run, traces)}
    affected = [
        run
        for run in needs
        if run in citing or traces.are_in(_read(run.journal)) or any(map(is_marked, needs[run]))
    ]
    others = needs.keys() - affected
    is_idle = not any(run.is_busy() for run in others)
    kept = {blob for run in others for blob in blobs_named(salvage_events(run.journal))}
    erasure = Erasure()
    with ExitStack() as held, writing(blobs.folder):
        for run in affected:
            held.callback(run.acquire(fix="stop it, and purge again").release)
        for run in affected:
            events = salvage_events(run.journal)  # it may have gone on until its lock was taken
            delete_cached(events, cache_root)
            for digest in blobs_named(events) - kept:
                if not is_marked(digest):  # the marked ones are how a second attempt finds the run
                    blobs.delete(digest)
            if run in citing or _cites(run, traces) or not _strip(run, traces):
                shutil.rmtree(run.path)
                erasure.deleted.append(run.id)
            else:
                erasure.stripped.append(run.id)
            stored |= blobs_named(events)
        # A blob that no journal names was left by a crash, or a live run is about to name it.
        for digest in stored - kept:
            if is_idle or is_marked(digest):
                blobs.delete(digest)
        for draft in blobs.folder.rglob(DRAFTS) if is_idle else ():
            draft.unlink(missing_ok=True)
    return erasure


def _cites(run: ResearchFolder, traces: Traces) -> bool:
    """A file that was read as a source and never joined the library has an id of the run's own."""
    result = _result(run)
    return result is not None and any(
        each.document_id == traces.document.id
        or (_library_text(run, each.document_id) is None and traces.has(each.quote))
        for each in _citations(result)
    )


def _strip(run: ResearchFolder, traces: Traces) -> bool:
    """False if the run is too damaged to have anything to keep."""
    try:
        manifest, view = run.manifest(), read_view(run.path)
        asked = view["query"] | {"intent_parsed": None}
    except (StorageError, OSError, KeyError, TypeError, yaml.YAMLError):
        return False
    if result := _result(run):
        _strip_answer(run, result, traces)
    elif (run.path / RESULT).exists():
        return False
    lost: dict[str, Any] = {"modules": {}, "warnings": [], "missing": [], "error": None}
    asked["sources"] = [each for each in manifest.goal.sources if not traces.is_at(each)]
    goal = manifest.goal.model_copy(update={"sources": asked["sources"]})
    run.save(manifest.model_copy(update=lost | {"goal": goal, "steps_erased": True}))
    artifacts = {name: file for name, file in ARTIFACTS.items() if result and file in KEPT_FILES}
    write_view(
        run.path, view | {"query": asked, "iterations": [], "error": None, "artifacts": artifacts}
    )
    for path in sorted(run.path.rglob("*"), reverse=True):
        if path.is_dir():
            with suppress(OSError):
                path.rmdir()
        elif path.relative_to(run.path).as_posix() not in KEPT_FILES:
            path.unlink()
    events = (event for event in salvage_events(run.journal) if event["event"] in KEPT_EVENTS)
    lines = (json.dumps(event | {"seq": number}) + "\n" for number, event in enumerate(events))
    write_atomically(run.journal, "".join(lines))
    return True


def _strip_answer(run: ResearchFolder, result: AskResult, traces: Traces) -> None:
    """An answer may name what it does not cite, such as a namesake or a file that was read."""
    citations = _citations(result)
    texts = (_library_text(run, id) or "" for id in {each.document_id for each in citations})
    own = "\n".join([result.question, *(each.model_dump_json() for each in citations), *texts])
    erased = partial(traces.names_outside(own).sub, ERASED)
    result.gaps, result.explanation = [], EXPLANATION
    result.answer = erased(result.answer)
    result.short_answer = result.short_answer and erased(result.short_answer)
    result.warnings = list(map(erased, result.warnings))
    result.missing = list(map(erased, result.missing))
    result.files = [each for each in result.files if not traces.is_at(each.source)]
    result.added = [each for each in result.added if not traces.is_at(each)]
    write_result(run, result)
    write_atomically(run.path / ANSWER, erased(_read(run.path / ANSWER).decode()))


def _result(run: ResearchFolder) -> AskResult | None:
    with suppress(FileDamaged):
        return read_result(run)
    return None


def _citations(result: AskResult) -> list[Citation]:
    return [*result.citations, *(side for each in result.conflicts for side in each.sides)]


def _library_text(run: ResearchFolder, document_id: str) -> str | None:
    document = DocumentFolder(run.root, document_id)
    with suppress(StorageError):
        if SAFE_ID.fullmatch(document_id) and (latest := document.latest()):
            return RunReader(document.run(latest.run_id)).text()
    return None


def _read(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() else b""
