"""Parsers in processes of their own, for a long text: spaCy holds the interpreter's lock."""

import os
import pickle
import subprocess
from collections import deque
from contextlib import suppress
from pathlib import Path

from pydantic import TypeAdapter

from ayextractor.core.child_processes import start_child, take_pipes, usable_cores
from ayextractor.core.process_tuning import tune_process
from ayextractor.nlp.parse import ParsedText
from ayextractor.nlp.parser import load_parser, locate_model

PARSED_TEXTS = TypeAdapter(list[ParsedText])
CHARACTERS_A_PROCESS = 150_000
"""These take about as long to parse as a process takes to start."""
MOST_PROCESSES = 4


def parse_here(texts: list[str], language: str, models_dir: Path) -> bytes:
    return PARSED_TEXTS.dump_json(load_parser(language, models_dir).parse(texts))


class ParserPool:
    """A process starts only when all the others are busy, so an edit costs just one."""

    def __init__(self, characters: int) -> None:
        has_one_thread = os.environ.get("OMP_NUM_THREADS") == "1"  # as a batch's workers have
        cores = 1 if has_one_thread else usable_cores()
        self.size = min(cores, characters // CHARACTERS_A_PROCESS, MOST_PROCESSES)
        self._started: list[subprocess.Popen[bytes]] = []
        self._idle: deque[subprocess.Popen[bytes]] = deque()

    def parse(self, texts: list[str], language: str, models_dir: Path) -> bytes:
        """This blocks, and up to `size` threads may call it. The parses are JSON."""
        if self.size > 1:
            locate_model(language, models_dir)  # here, where a download is shown
            # If a child dies, the same work here gives either the parse or the cause.
            with suppress(OSError, EOFError, pickle.UnpicklingError):
                return self._in_a_child(texts, language, models_dir)
            self.size = 1
        return parse_here(texts, language, models_dir)

    def close(self) -> None:
        for child in self._started:
            with suppress(OSError), child:
                child.kill()

    def _in_a_child(self, *order: object) -> bytes:
        try:
            child = self._idle.pop()
        except IndexError:
            self._started.append(child := start_child(__name__, is_quiet=True))
        assert child.stdin and child.stdout
        pickle.dump(order, child.stdin)
        child.stdin.flush()
        parsed: bytes = pickle.load(child.stdout)
        self._idle.append(child)
        return parsed


def _serve() -> None:
    """Until the parent closes the pipe, or is gone."""
    tune_process()
    orders, replies = take_pipes()
    with suppress(EOFError):
        while True:
            pickle.dump(parse_here(*pickle.load(orders)), replies)
            replies.flush()


if __name__ == "__main__":
    _serve()
