"""The stages of a question that the first release stored are read in today's types."""

import zipfile

from ayextractor import api
from tests.integration.server.serving import served
from tests.stored_library import FOLDER

RUN = "r_2026-12-25_001"


def test_each_stage_has_its_own_view_and_leads_to_its_words(tmp_path):
    with zipfile.ZipFile(FOLDER / "format-1.zip") as archive:
        archive.extractall(tmp_path)
    passage = api.Debugger(tmp_path).run(RUN).output("ingest").excerpts[0]
    assert passage.filename == "harbour-review.md" and "Kittiwake" in passage.text
    with served(tmp_path) as client:
        path = f"runs/{RUN}/values/iter1_"
        shown = {stage: client.read(path + stage) for stage in client.read("library")["stages"]}
        assert [value["kind"] for value in shown.values()] == [
            *("queries", "hits", "documents", "claims", "merges", "graph", "answer", "state")
        ]
        hit = shown["search"]["found"]["queries"][0]["hits"][0]
        assert client.read(f"runs/{RUN}/passage", id=hit["id"])["start"] == passage.start
        assert shown["extract"]["passages"][0]["facts"][0]["subject"] == "Norvane Marine"
        assert all(fact["places"] for fact in shown["merge"]["facts"])
        (first, second), *_ = (each["sides"] for each in shown["merge"]["disputes"])
        assert first["place"]["filename"] != second["place"]["filename"]
        ferry = next(e for e in shown["store"]["graph"]["entities"] if e["name"] == "Kittiwake")
        facts = client.read(f"{path}store/facts", entity=ferry["id"])["facts"]
        assert any("240 passengers" in fact["quote"] for fact in facts)
