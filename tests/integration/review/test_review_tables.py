import json
import re
import shutil

import pytest
from typer.testing import CliRunner

from ayextractor import api
from ayextractor.cli.app import app
from ayextractor.config.settings import Settings
from ayextractor.core.errors import BudgetReached, StorageError
from tests.standins.reader import data, items
from tests.standins.server import Fail, StandIn

RENT, DEPOSIT, PETS = "How much is the rent?", "How much is the deposit?", "Are pets allowed?"
TENANT, LAW = "Who is the tenant?", "Which law governs the lease?"
LEASES = {
    "mill.md": "# Mill Lane lease\n\nThe tenant is Osei Bakery.\n\nThe rent is $900 a month.\n\n"
    "The deposit is $1,800.\n\nThe lease is governed by the law of Oregon.\n",
    "quay.md": "# Quay Street lease\n\nThe tenant is Zorblatt Rope.\n\n"
    "The rent is $1,250 a month.\n",
}


@pytest.fixture(scope="module")
def analysed(tmp_path_factory):
    library = api.Library(tmp_path_factory.mktemp("leases"))
    for name, text in LEASES.items():
        add(library.path, name, text)
    return library.path


def add(library, name, text):
    metadata = api.Metadata(output_path=library, document_id=name.removesuffix(".md"))
    api.analyze(api.DocumentInput(content=text.encode(), filename=name), metadata)


@pytest.fixture
def library(analysed, tmp_path):
    return shutil.copytree(analysed, tmp_path / "library", symlinks=True)


def point_at_the_noun(system, user, schema):
    """Cites the sentence that has the question's last word, and gives its sum of money."""
    sentences = items(data(user, "document"))

    def cell(number, question):
        own = [(at, text) for at, text in sentences if question.strip("?").split()[-1] in text]
        money = [found for _, text in own for found in re.findall(r"\$[\d,]*\d", text)]
        return {
            "question": number,
            "sentences": [at for at, _ in own],
            "short_answer": "".join(money),
        }

    return {"cells": [cell(*each) for each in items(data(user, "questions"))]}


@pytest.fixture
def model():
    with StandIn(point_at_the_noun) as server:
        yield server


@pytest.fixture
def tables(library, model):
    return api.Tables(library, settings=Settings(**model.settings()))


def answers(table):
    return [[cell.short_answer for cell in row.cells] for row in table.rows]


def test_the_command_answers_from_each_document_alone_and_guesses_nothing(library, tmp_path):
    file = tmp_path / "leases.txt"
    file.write_text(f"1. {TENANT}\r\n\r\n2. {LAW}\r\n3. {PETS}", encoding="utf-16")
    command = ["table", "-o", str(library)]
    result = CliRunner().invoke(app, [*command, "--questions", str(file), "--json"])
    assert result.exit_code == 0
    mill, quay = map(json.loads, result.stdout.splitlines())
    assert [cell["question"] for cell in mill["cells"]] == [TENANT, LAW, PETS]
    assert mill["cells"][0]["short_answer"] == "Osei Bakery"
    assert [cell["short_answer"] for cell in quay["cells"]] == ["Zorblatt Rope", None, None]
    assert mill["cells"][1]["answered"] and "Oregon" in mill["cells"][1]["citations"][0]["quote"]
    assert not mill["cells"][2]["answered"]
    (cited,) = mill["cells"][0]["citations"]
    assert (cited["document_id"], cited["quote"]) == ("mill", "The tenant is Osei Bakery.")
    assert not (library / "runs").exists()
    again = CliRunner().invoke(app, [*command, "leases.txt", "--to", str(tmp_path / "out.csv")])
    assert "0 cells to read" in again.stderr and "Oregon" in again.stdout
    assert "Oregon" in (tmp_path / "out.csv").read_text("utf-8")


def test_a_model_gets_one_call_a_document_and_only_for_new_cells(tables, model):
    table = tables.define([RENT, DEPOSIT], name="Leases")
    estimate = tables.estimate(table)
    assert (estimate.cells, estimate.calls, model.calls) == (4, 2, [])
    filled = tables.fill(table)
    assert answers(filled) == [["$900", "$1,800"], ["$1,250", None]]
    assert len(model.calls) == 2 and 0.5 < estimate.cost_usd / filled.cost_usd < 2
    assert api.stats(tables.path).total_estimated_cost_usd == pytest.approx(filled.cost_usd)
    add(tables.path, "yard.md", "# Yard\n\nThe rent for the yard is $75 a week.\n")
    tables.fill(tables.define([PETS, RENT.lower(), DEPOSIT], name="Leases"))
    asked = [len(items(data(call.prompt.user, "questions"))) for call in model.calls[2:]]
    assert sorted(asked) == [1, 1, 3]
    local = api.Tables(tables.path)
    assert [local.view(each).pending for each in local.kept()] == [0]


@pytest.mark.parametrize(
    ("cell", "is_answered"),
    [
        ({"sentences": [2], "short_answer": "$5"}, True),
        ({"sentences": [2], "short_answer": "the rent"}, True),
        ({"sentences": [99], "short_answer": "$900"}, False),
        ({"sentences": [], "short_answer": "no"}, False),
    ],
)
def test_a_models_answer_that_its_quote_lacks_is_not_shown(tables, model, cell, is_answered):
    model.answer = lambda *_: {"cells": [{"question": 1, **cell}]}
    (row,) = tables.fill(tables.define([RENT], documents=["mill.md"])).rows
    assert (row.cells[0].short_answer, row.cells[0].answered) == (None, is_answered)


def test_a_long_document_is_searched_and_not_sent_whole(tables, model, monkeypatch):
    monkeypatch.setattr("ayextractor.review.reading.MODEL_TOKENS", 60)
    clauses = "".join(
        f"## Gate {n}\n\nGate {n} opens at dawn and shuts at dusk.\n\n" for n in range(12)
    )
    add(tables.path, "long.md", f"{clauses}## Money\n\nThe rent is $40 a day.\n")
    assert answers(tables.fill(tables.define([RENT], documents=["long.md"]))) == [["$40"]]
    assert model.calls[0].prompt.user.count("opens at dawn") < 6


def test_cells_of_a_lost_call_stay_pending_and_a_budget_holds(tables, model):
    table = tables.define([RENT])
    model.fault = lambda call: Fail(400) if "Quay" in call.prompt.user else None
    filled = tables.fill(table)
    assert filled.pending == 1 and filled.missing[0].startswith("quay.md")
    model.fault, calls = lambda call: None, len(model.calls)
    poor = api.Tables(tables.path, settings=tables.settings.changed({"llm_budget_usd": 1e-7}))
    with pytest.raises(BudgetReached):
        poor.fill(table)
    assert answers(tables.fill(table)) == [["$900"], ["$1,250"]]
    assert len(model.calls) == calls + 1


def test_a_persons_word_outlasts_another_reader_but_not_the_document(tables, model):
    table = tables.define([RENT, DEPOSIT], documents=["mill.md"])
    tables.fill(table)
    assert tables.confirm("mill.md", RENT).citations
    assert tables.correct("mill.md", DEPOSIT, "$2,000").citations == []
    other = api.Tables(tables.path, settings=Settings(**model.settings("anthropic")))
    assert answers(other.fill(table)) == [["$900", "$2,000"]] and len(model.calls) == 1
    add(tables.path, "mill.md", LEASES["mill.md"].replace("$900", "$950"))
    rent, deposit = tables.fill(table).rows[0].cells
    assert (rent.short_answer, rent.status, rent.outdated.short_answer) == ("$950", "read", "$900")
    assert deposit.outdated.kind == "corrected"
    assert tables.confirm("mill.md", RENT).outdated is None
    assert tables.reset("mill.md", RENT).status == "read"


def test_a_purge_reaches_cells_even_those_being_read(tables, model):
    both = tables.define([RENT, TENANT], documents=list(LEASES), name="Both")
    tables.define([RENT], documents=["quay.md"], name="Quay Street")
    tables.fill(both)

    def purge_then_answer(*prompt):
        api.Library(tables.path).remove("quay.md", purge=True)
        return point_at_the_noun(*prompt)

    model.answer = purge_then_answer
    tables.fill(tables.define(["What is Zorblatt?"], documents=["quay.md"]))
    kept = [path for path in (tables.path / "library.tables").rglob("*") if path.is_file()]
    assert not any(re.search("(?i)quay|zorblatt", f"{p} {p.read_text('utf-8')}") for p in kept)
    assert [answers(tables.view(each)) for each in tables.kept()] == [[["$900", None]]]


def test_a_table_of_a_newer_format_is_refused_by_name(tables):
    tables.define([RENT], name="Leases")
    (file,) = (tables.path / "library.tables").glob("*.json")
    file.write_text(json.dumps(json.loads(file.read_text("utf-8")) | {"format_version": 99}))
    with pytest.raises(StorageError, match="format_version 99"):
        tables.kept()
