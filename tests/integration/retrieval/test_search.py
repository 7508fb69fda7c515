import asyncio
import json
import shutil
from datetime import date, timedelta

import pytest
from pydantic import BaseModel, SecretStr
from typer.testing import CliRunner

from ayextractor import api
from ayextractor.cli.app import app
from ayextractor.config.settings import Settings
from ayextractor.core.errors import ConfigurationError
from ayextractor.library.stores.search_backend import Match
from ayextractor.retrieval import external

BRIDGE = "Who directs the trust that monitors the work of Brandt Dredging?"


def call(library, *arguments, **options):
    return CliRunner().invoke(app, ["search", *arguments, "-o", str(library.path)], **options)


def files(response):
    return {hit.filename for hit in response.hits}


def test_both_passages_are_found_across_documents_and_point_at_their_words(library):
    hits = library.search(BRIDGE, k=3).hits
    assert {"Dredging", "WORRIES ABOUT THE EELGRASS"} <= {hit.section for hit in hits}
    assert "Estuary Conservation Trust" in {tie.name for hit in hits for tie in hit.connections}
    for hit in hits:
        path = next((library.path / hit.document_id / "runs").rglob("enriched_text.txt"))
        assert path.read_bytes().decode()[hit.start : hit.end] == hit.text


def test_a_query_that_shares_no_word_is_found_by_its_meaning(library):
    found = library.search("Are aquatic mammals harmed?")
    assert found.hits[0].section == "Wildlife"
    assert {each.backend for each in found.backends if each.hits} == {"vector"}


def test_no_link_leads_past_a_filter(library):
    assert files(library.search(BRIDGE, tags=["official"])) == {"harbour-review.md"}
    only_note = library.search(
        f"{BRIDGE} Who runs the tidal turbines?", documents=["tidal-power-note.md"]
    )
    assert files(only_note) == {"tidal-power-note.md"}
    assert {tie.filename for hit in only_note.hits for tie in hit.connections} <= files(only_note)
    assert library.search(BRIDGE, after=date.today() + timedelta(2)).hits == []
    assert library.search(BRIDGE, before=date.today() + timedelta(2)).hits


def test_a_period_goes_by_the_documents_own_date(library, tmp_path):
    copy = api.Library(shutil.copytree(library.path, tmp_path / "library", symlinks=True))
    (old := tmp_path / "old.md").write_text("---\ndate: 2001-05-04\n---\nA ferry ran.", "utf-8")
    copy.add(old)
    (hit,) = copy.search("ferry", before="2001-05-04").hits
    assert (hit.filename, hit.metadata["published"]) == ("old.md", "2001-05-04")
    assert "old.md" not in files(copy.search("ferry", after="2001-05-05"))
    copy.tag("old.md", ["published:2002"])
    assert files(copy.search("ferry", after="2002-01-01", before="2002-12-31")) == {"old.md"}


def test_a_warm_search_follows_what_is_added_and_removed(library, tmp_path):
    copy = api.Library(shutil.copytree(library.path, tmp_path / "library", symlinks=True))
    before = copy.search("Who keeps the lighthouse?").hits
    (tmp_path / "light.txt").write_text("Una Skerry keeps the lighthouse.", encoding="utf-8")
    copy.add(tmp_path / "light.txt")
    assert copy.search("Who keeps the lighthouse?").hits[0].filename == "light.txt"
    copy.remove("light.txt")
    assert copy.search("Who keeps the lighthouse?").hits == before


def test_a_search_writes_nothing(library):
    before = (library.path / "library.sqlite").read_bytes()
    assert call(library, BRIDGE).exit_code == 0
    assert (library.path / "library.sqlite").read_bytes() == before


def test_the_command_says_how_hits_connect_and_explains_the_ranking(library):
    shown = " ".join(call(library, BRIDGE, "-k", "3", "--explain").stdout.split())
    assert "harbour-review.md, Dredging" in shown
    assert "by “Estuary Conservation Trust”" in shown
    assert "keyword vector graph merged reranker final" in shown


def test_queries_from_a_file_give_a_line_each(library):
    queries = [BRIDGE, '"[/bold] AND (', "渡轮", "???"]
    result = call(library, "--queries", "-", "-k", "2", "--json", input="\n".join(queries))
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    assert [line["query"] for line in lines] == queries
    fields = {"document_id", "filename", "section", "page", "start", "end", "text", "score"}
    assert [fields <= hit.keys() for hit in lines[0]["hits"]] == [True, True]


@pytest.mark.parametrize(
    ("arguments", "fix"),
    [
        ([], "--queries"),
        (["ferry", "--after", "May"], "2026-01-31"),
        (["ferry", "--set", "SEARCH_BACKENDS=keywords"], "keyword, vector, graph"),
    ],
)
def test_wrong_usage_names_the_fix(library, arguments, fix):
    result = call(library, *arguments)
    assert (result.exit_code, fix in " ".join(result.stderr.split())) == (2, True)


def test_no_hits_cannot_be_asked_for(library):
    with pytest.raises(ConfigurationError, match="at least one"):
        library.search("ferry", k=0)


def test_an_outside_back_end_is_merged_and_one_that_fails_or_stalls_is_left_out(
    library, monkeypatch
):
    wanted = library.search("Sonar and grey seals").hits[0].id

    class Mine:
        async def search(self, request):
            return [Match("gone:passage_0001", 9), Match(wanted, 7, raw={"shard": 2})]

    class Broken:
        class Config(BaseModel):
            key: SecretStr

        async def search(self, request):
            raise RuntimeError(f"no route for {request.config.key.get_secret_value()}")

    class Slow:
        async def search(self, request):
            await asyncio.sleep(60)

    backends = {"mine": Mine, "broken": Broken, "slow": Slow}
    monkeypatch.setenv("SEARCH_BROKEN_KEY", "hunter22")
    monkeypatch.setattr(external, "BACKENDS", backends)
    settings = Settings(search_backends=list(backends), search_timeout_seconds=1)
    found = api.search("the ferry", library.path, settings=settings)
    assert (found.hits[0].id, found.hits[0].backend) == (wanted, "mine")
    assert found.backends[0].raw[1]["raw"] == {"shard": 2}
    assert [step.ranks for step in found.merge_log] == [{"mine": 1}]
    assert found.warnings == [
        "broken is left out: RuntimeError: no route for [secret]",
        "slow is left out: no answer within 1 seconds",
    ]


@pytest.fixture(scope="module")
def paper(tmp_path_factory):
    text = """# Anticoagulants

## Findings

Patients on warfarin need frequent tests. Among the risks of heparin is bleeding.

```sql
SELECT dose FROM heparin ORDER BY Total DESC LIMIT 5
```

## Billing

Invoices are listed by their amount.

```sql
SELECT amount FROM invoices ORDER BY Total DESC LIMIT 5
```

## References

1. Hirsh J, Warkentin T. Risks of heparin. Chest. 2001;119:64-94.
2. Warkentin T, Kelton J. Heparin risks and heparin dosing. Blood. 2003;101:12-19.
"""
    library = api.Library(tmp_path_factory.mktemp("paper"))
    library.add(api.DocumentInput(content=text, filename="paper.md"))
    return library


def test_a_list_of_references_comes_first_only_for_words_that_nothing_else_has(paper):
    assert paper.search("risks of heparin").hits[0].section == "Findings"
    assert paper.search("Warkentin").hits[0].section == "References"


def test_capitals_in_code_link_nothing(paper):
    hits = paper.search("Which amount is billed to the patients who take warfarin?").hits
    assert {tie.name for hit in hits for tie in hit.connections} <= {None}


def test_a_few_words_that_one_passage_has_lead_no_further(library):
    assert not any(hit.connections for hit in library.search("Brandt Dredging").hits)
