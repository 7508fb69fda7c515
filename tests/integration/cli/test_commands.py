import json
import os
import signal
import subprocess
import sys
import time
from collections import Counter

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from ayextractor.cli.app import app
from ayextractor.cli.options import lines_of
from ayextractor.engine.journal import read_events
from tests.places import AWKWARD, EXAMPLES

PROGRAM = [sys.executable, "-m", "ayextractor"]
HEAVY = {
    *("spacy", "ctranslate2", "tokenizers", "py3langid", "networkx", "openai", "anthropic"),
    *("httpx", "fastapi", "mcp", "jinja2", "PIL", "pypdfium2", "openpyxl"),
    *("ayextractor.research.loop", "ayextractor.retrieval.search"),
}


def call(*arguments):
    return CliRunner().invoke(app, [str(argument) for argument in arguments])


def records(output):
    return [json.loads(line) for line in output.splitlines()]


def imported_by(*arguments):
    command = [sys.executable, "-X", "importtime", *PROGRAM[1:], *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    return imported


def test_help_imports_no_model_library():
    assert not imported_by("--help") & {*HEAVY, "numpy"}


def test_commands_that_only_read_the_library_import_nothing_heavy(tmp_path):
    file = EXAMPLES / "harbour-review.md"
    assert call("analyze", file, "-o", tmp_path).exit_code == 0
    assert not imported_by("analyze", file, "-o", tmp_path) & HEAVY
    for words in (["docs", "list"], ["entity", "Kittiwake"]):
        assert not imported_by(*words, "-o", tmp_path) & {*HEAVY, "numpy"}


def test_help_lists_every_command():
    listed = {line.split()[0] for line in call("--help").stdout.splitlines() if line.strip()}
    assert set(get_command(app).commands) <= listed


def test_a_shared_option_before_the_command_is_told_its_place():
    done = call("-o", "papers", "docs")
    assert (done.exit_code, "after the command's name" in done.stderr) == (2, True)


def test_a_file_of_queries_loses_its_colour_codes_and_an_empty_one_is_pointed_out(tmp_path, capsys):
    (file := tmp_path / "queries.txt").write_bytes(b"\x1b[32mferry\x1b[0m\r\n\r\nberth\r\n")
    assert lines_of(file) == ["ferry", "berth"]
    file.write_bytes(b"")
    assert (lines_of(file), "no lines" in capsys.readouterr().err) == ([], True)


def test_a_folder_ends_with_summaries_themes_and_reports(tmp_path):
    done = call("analyze", EXAMPLES, "-o", tmp_path)
    assert done.exit_code == 0
    assert "Selwick Harbour Authority" in " ".join(done.stdout.split())
    assert done.stdout.count("Themes") == done.stdout.count("04_synthesis") == 3
    assert [run["status"] for run in records(call("runs", "-o", tmp_path, "--json").stdout)] == [
        "completed"
    ] * 3


def test_bad_inputs_fail_alone_each_with_one_message(tmp_path):
    (tmp_path / "empty folder").mkdir()
    bad = [tmp_path / "gone.pdf", AWKWARD / "new-note.txt", AWKWARD / "payroll.pdf"]
    bad.append(tmp_path / "empty folder")
    done = call("analyze", *bad, AWKWARD / "notice.txt", "-o", tmp_path / "out", "--json")
    lines = records(done.stdout)
    assert done.exit_code == 1
    assert [line["status"] for line in lines] == ["failed"] * 4 + ["analyzed"]
    assert "--password" in lines[2]["error"]
    assert done.stderr.count("error: ") == 4
    assert "Traceback" not in done.stderr
    assert len(list(tmp_path.glob("out/*/runs"))) == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--set", "CHUNK_OVERLAPP=1"], "did you mean CHUNK_OVERLAP"),
        (["--set", "CHUNK_OVERLAP"], "KEY=VALUE"),
        (["--set", "CHUNKING_STRATEGY=random"], "use structural"),
        (["--set", "GRAPH_EXPORT_FORMATS=dot"], "graphml"),
        (["--document-id", "../out"], "document_id"),
    ],
)
def test_a_wrong_setting_exits_with_2_before_anything_is_written(tmp_path, arguments, message):
    done = call("analyze", AWKWARD / "notice.txt", "-o", tmp_path / "out", "--json", *arguments)
    assert (done.exit_code, done.stdout) == (2, "")
    assert message in done.stderr
    assert not list(tmp_path.iterdir())


def test_a_degraded_result_exits_with_3(tmp_path):
    done = call("analyze", AWKWARD / "minato.txt", "-o", tmp_path, "--json")
    assert (done.exit_code, records(done.stdout)[0]["status"]) == (3, "degraded")


def test_a_documents_text_is_not_terminal_markup(tmp_path):
    path = tmp_path / "[bold]note.md"
    path.write_text("# [red]Tides[/blue]\n\nOdile Varnack typed [/x] on the :smile: screen.")
    done = call("analyze", path, "-o", tmp_path / "out")
    assert done.exit_code == 0
    assert "[red]Tides[/blue]" in done.stdout
    assert ":smile:" in done.stdout


def test_replay_fork_and_diff_under_another_hash_seed(tmp_path):
    review = EXAMPLES / "harbour-review.md"
    run_id = records(call("analyze", review, "-o", tmp_path, "--json").stdout)[0]["run_id"]
    for seed in "12":
        done = subprocess.run(
            [*PROGRAM, "replay", run_id, "-o", tmp_path, "--json"],
            env=os.environ | {"PYTHONHASHSEED": seed},
            capture_output=True,
            check=True,
        )
        (replayed,) = records(done.stdout)
        assert (replayed["identical"], replayed["live_calls"]) == (True, 0)
    change = ["--set", "RELATION_TAXONOMY_EXTENSIBLE=false", "-o", tmp_path, "--json"]
    assert call("replay", run_id, *change).exit_code == 1
    (fork,) = records(call("replay", run_id, "--from-step", "relations", *change).stdout)
    assert (fork["first_difference"], fork["live_calls"]) == ("relations", 0)
    shown = call("diff", run_id, fork["run_id"], "-o", tmp_path).stdout
    assert "RELATION_TAXONOMY_EXTENSIBLE: True -> False" in shown
    assert "has no run" in call("replay", "../*", "-o", tmp_path).stderr


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
@pytest.mark.parametrize(("name", "status"), [("SIGKILL", "interrupted"), ("SIGINT", "paused")])
def test_a_stopped_run_loses_no_finished_step_and_resumes_by_itself(tmp_path, name, status):
    path, library = tmp_path / "log.txt", tmp_path / "out"
    path.write_text(
        "\n\n".join(f"Odile Varnack weighed {n} crates of herring." for n in range(300))
    )
    arguments = ["analyze", path, "-o", library, "--set", "CHUNK_TARGET_SIZE=100", "--json"]
    process = subprocess.Popen(
        [*PROGRAM, *arguments],
        stderr=subprocess.PIPE,
        text=True,
        # A shell that runs the tests in the background has Ctrl-C ignored, and children inherit it.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )

    def events():
        return [
            e for journal in library.glob("*/runs/*/journal.jsonl") for e in read_events(journal)
        ]

    while process.poll() is None and not any(e.get("kind") == "parse" for e in events()):
        time.sleep(0.05)
    process.send_signal(getattr(signal, name))
    assert "Traceback" not in process.communicate()[1]
    (stopped,) = records(call("runs", "-o", library, "--json").stdout)
    assert stopped["status"] == status
    assert not list(library.glob("*/latest"))

    (result,) = records(call(*arguments).stdout)
    assert (result["status"], result["run_id"]) == ("analyzed", stopped["run_id"])
    work = Counter((e["event"], e["step"], e["key"]) for e in events() if "key" in e)
    assert set(work.values()) == {1}
    assert call("replay", result["run_id"], "-o", library).exit_code == 0
