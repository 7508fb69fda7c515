"""Scores on real documents and traps, by the scorers that come with them, with the small reader."""

import json
import shutil
import subprocess
import sys

import pytest

from tests.places import SHARED_DATA

TOOLS = SHARED_DATA.parent / "tools"

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not TOOLS.is_dir(), reason="the folder of real documents is absent"),
]


def scored(script, *arguments):
    command = [sys.executable, "-B", TOOLS / script, *arguments]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True).stdout.splitlines()


def test_answers_and_key_facts_of_one_library_keep_their_floors(tmp_path):
    library = shutil.copytree(
        SHARED_DATA / "work" / "contracts",
        tmp_path / "contracts",
        ignore=shutil.ignore_patterns("questions.jsonl"),
    )
    library.chmod(0o700)
    questions = (SHARED_DATA / "work" / "contracts" / "questions.jsonl").read_bytes().splitlines()
    (library / "questions.jsonl").write_bytes(b"\n".join(questions[::2]))
    (line,) = scored("scoreboard.py", library, "--only", "answers,graph")
    figures = json.loads(line)
    assert figures["right"] >= 45 and figures["wrong"] <= 20, figures
    assert figures["evidence"] >= 70 and figures["missed"] <= 25, figures
    assert figures["declined"] >= 60 and figures["key_facts"] >= 64, figures


def test_the_traps_hold():
    """But for those that need a further model: the large reader, or the multilingual embedder."""
    cases = json.loads((SHARED_DATA / "traps" / "cases.json").read_bytes())
    kinds = {case["kind"] for case in cases}
    kinds -= {"other-role", "amended-value", "cross-language-search"}
    *faults, summary = scored("try_traps.py", SHARED_DATA / "traps", *kinds)
    assert not faults
    assert summary.startswith(f"{sum(case['kind'] in kinds for case in cases)} of ")
