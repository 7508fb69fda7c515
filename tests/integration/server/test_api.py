import re
import subprocess
import sys
from itertools import takewhile

from ayextractor.server.app import PREFIX, schema
from tests.browsers import npm_packages
from tests.documents import zipped
from tests.integration.server.serving import ENGINEER, served
from tests.places import AWKWARD, EXAMPLES, ROOT
from tests.unit.readers.pdf.sheets import Sheet, prose


def steps_of(view):
    return [step for loop in view["loops"] for step in loop["steps"]]


def test_the_pages_types_are_those_of_the_api(monkeypatch):
    monkeypatch.setenv("PYTHON", sys.executable)
    subprocess.run(
        ["node", "scripts/api-types.js", "--check"], cwd=npm_packages().parent, check=True
    )


def test_the_manual_lists_exactly_the_routes():
    manual = (ROOT / "docs" / "http-api.md").read_text(encoding="utf-8")
    assert set(re.findall(r"^\| `([A-Z]+) (/\S*)`", manual, re.MULTILINE)) == {
        (method.upper(), path.removeprefix(PREFIX))
        for path, methods in schema()["paths"].items()
        for method in methods
    }


def test_every_value_of_both_kinds_of_run_can_be_shown(client, asked):
    analysis = client.read("documents")[0]["run_id"]
    kinds = {}
    for run in (asked, analysis):
        steps = steps_of(client.read(f"runs/{run}"))
        for name in {name for step in steps for name in (step["name"], *step["inputs"].values())}:
            kinds[name] = client.read(f"runs/{run}/values/{name}")["kind"]
        assert all(client.read(f"runs/{run}/modules/{step['stage']}") for step in steps[:8])
    assert [kinds[f"iter1_{stage}"] for stage in client.read("library")["stages"]] == [
        *("queries", "hits", "documents", "claims", "merges", "graph", "answer", "state")
    ]
    assert (kinds["claims"], kinds["graph"], kinds["edits"]) == ("claims", "graph", "sheet")


def test_an_entity_of_a_runs_graph_leads_to_its_words(client, asked):
    value = f"runs/{asked}/values/iter1_store"
    entity = client.read(value)["graph"]["entities"][0]
    fact = client.read(f"{value}/facts", entity=entity["id"])["facts"][0]
    place = fact["place"]
    text = client.read(
        f"documents/{place['document_id']}/text", run=asked, start=place["start"], end=place["end"]
    )
    (block,) = text["blocks"]
    assert block["text"][place["start"] - block["start"] :].startswith(fact["quote"])


def test_a_run_keeps_the_text_of_a_document_that_has_been_removed(client, asked):
    cited = client.read(f"runs/{asked}")["result"]["citations"][0]["document_id"]
    client.delete(f"documents/{cited}").raise_for_status()
    assert client.get(f"documents/{cited}/text").status_code == 404
    assert client.read(f"documents/{cited}/text", run=asked)["blocks"]


def test_a_lost_stream_goes_on_from_its_last_event(client):
    run = client.ask(ENGINEER, breakpoints=["merge"], max_iterations=1)
    first = client.messages(run)
    seen = list(takewhile(lambda m: m[0] != "run" or m[2]["status"] != "paused", first))
    first.close()
    ids = [id for _, id, _ in seen if id]
    client.post(f"runs/{run}/controls/resume")
    rest = list(client.messages(run, headers={"last-event-id": ids[-1]}))

    (_, _, view), (ending, _, _) = [message for message in rest if message[0]][-2:]
    assert (view["status"], ending) == ("completed", "end")
    assert ids + [id for _, id, _ in rest if id] == list(map(str, range(view["seq"])))


def test_a_loop_is_restarted_with_its_swap_and_a_stopped_run_keeps_its_answer(client):
    run = client.ask(ENGINEER, breakpoints=["reason"])
    assert client.settled(run)["paused_at"] == "iter1_reason"
    swap = {"stage": "search", "config": {"search_backends": ["keyword"]}}
    client.post(f"runs/{run}/swaps", json=swap).raise_for_status()
    assert client.work(run, "restart_loop")["paused_at"] == "iter1_query"
    client.work(run, "resume")
    found = client.read(f"runs/{run}/values/iter1_search")["found"]
    assert [each["backend"] for each in found["queries"][0]["backends"]] == ["keyword"]

    result = client.work(run, "stop")["result"]
    assert (result["convergence_reason"], bool(result["citations"])) == ("user_stop", True)
    assert client.post(f"runs/{run}/controls/resume").status_code == 409


def test_an_analysis_is_stepped_changed_and_forked_like_a_question(client):
    run = client.upload("..\\up/keeper.md", "Ada Quill keeps the Skerrow Light.", paused=True)
    assert client.settled(run)["paused_at"] == "reading"
    assert client.work(run, "step")["paused_at"] == "scans"
    client.put(f"runs/{run}/breakpoints", json={"stages": ["claims"]}).raise_for_status()
    assert client.work(run, "resume")["paused_at"] == "claims"
    view = client.work(run, "resume")
    assert (view["status"], view["title"]) == ("completed", "keeper.md")

    swap = {"stage": "edits", "config": {"decontextualization_enabled": False}}
    fork = client.start(f"runs/{run}/forks", json={"step": "edits", "swaps": [swap]})
    assert client.settled(fork)["forked_from"] == run
    changes = client.read(f"runs/{run}/diff/{fork}")["manifest"]
    assert [change["name"] for change in changes] == ["decontextualization_enabled of edits"]


def test_a_file_that_cannot_be_read_says_why_and_a_copy_gives_the_earlier_run(client):
    reply = client.post("analyses", files={"file": (AWKWARD / "payroll.pdf").read_bytes()})
    assert "password" in client.settled(reply.json()["run_id"])["cause"]
    copy = client.upload("again.md", (EXAMPLES / "harbour-review.md").read_bytes())
    assert client.settled(copy)["title"] == "harbour-review.md"
    assert len(client.read("documents")) == 3


def test_a_protected_pdfs_page_is_shown_only_by_a_server_that_has_its_password(client, library):
    sheet = Sheet(encrypt="quince")
    sheet.put(60, 100, prose(1))
    run = client.upload("locked.pdf", sheet.content(), password="quince")
    page = f"documents/{client.settled(run)['document_id']}/pages/1"
    assert client.get(page).content.startswith(b"\x89PNG")
    with served(library) as later:
        assert "--password" in later.get(page).json()["fix"]


def test_an_uploads_password_serves_its_replays_and_forks_and_is_not_stored(tmp_path):
    sheet = Sheet(encrypt="uploads-secret")
    sheet.put(60, 100, prose(1))
    with served(tmp_path, password="servers-secret") as client:
        run = client.upload("locked.pdf", sheet.content(), password="uploads-secret")
        first = client.settled(run)["loops"][0]["steps"][0]["name"]
        fork = client.start(f"runs/{run}/forks", json={"step": first})
        assert client.settled(fork).get("status") == "completed"
        assert client.post(f"runs/{fork}/replay").json()["identical"]
    stored = b"".join(file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())
    assert b"uploads-secret" not in stored
    assert b"servers-secret" not in stored


def test_an_exported_run_replays_in_another_library(client, asked, tmp_path):
    exported = client.get(f"runs/{asked}/export").content
    with served(tmp_path / "other") as other:
        run = other.start("imports", files={"file": ("run.zip", exported)})
        assert other.post(f"runs/{run}/replay").json()["identical"]
        refused = other.post("imports", files={"file": ("half.zip", exported[:500])})
    assert refused.json()["cause"] == "half.zip is no exported run, or is damaged"


def test_a_part_that_a_run_lacks_is_refused_by_name(client, asked):
    for path, named in {
        "values/iter9_query": "iter9_query",
        "values/iter1_query/facts?entity=a": "no graph",
        "passage?id=nowhere": "nowhere",
        "modules/nothing": "nothing",
        "diff/r_2000-01-01_001": "r_2000-01-01_001",
    }.items():
        assert named in client.get(f"runs/{asked}/{path}").json()["cause"]


def test_an_uploaded_zip_file_starts_a_run_for_each_document(tmp_path):
    members = {"a.txt": "Norvane built the Tern.", "b.txt": "Arden owns it.", "c.bin": b"\0"}
    with served(tmp_path) as client:
        reply = client.post("analyses", files={"file": ("files.zip", zipped(members))}).json()
        *started, skipped = reply["documents"]
        assert [client.settled(each["run_id"])["title"] for each in started] == ["a.txt", "b.txt"]
    assert skipped["name"].endswith("c.bin") and "extension" in skipped["error"]


def test_each_side_of_a_contradiction_has_its_sentence_and_its_claim(client):
    (pair,) = (each for each in client.read("contradictions") if each["subject"] == "Kittiwake")
    assert {side["object"] for side in pair["sides"]} == {"180 passengers", "240 passengers"}
    assert all(side["object"] in side["quote"] and side["marks"] for side in pair["sides"])
