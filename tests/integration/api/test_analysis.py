import asyncio
import errno
import json
from pathlib import Path

import networkx as nx
import pytest
from pydantic import ValidationError

import ayextractor
from ayextractor import api
from ayextractor.api import ConfigOverrides, DocumentInput, Metadata
from ayextractor.config.settings import Settings
from ayextractor.core.errors import (
    ConfigurationError,
    DocumentTooLarge,
    StorageError,
    UnreadableDocument,
)
from ayextractor.pipeline.tasks import claims, digests
from tests.places import AWKWARD, EXAMPLES

REVIEW = EXAMPLES / "harbour-review.md"
NOTE = "Dr. Odile Varnack repaired the Saltwren. She owns Skerrow Ferries. Tobin Quarrel paid her."
LAYOUT = """
    run_manifest.json journal.jsonl 00_metadata/input_metadata.json 00_metadata/fingerprint.json
    00_metadata/cache_entry.json 00_metadata/language.txt 00_metadata/document_structure.json
    01_extraction/raw_text.txt 01_extraction/enriched_text.txt 01_extraction/references.json
    01_extraction/tables/table_001.md 01_extraction/tables/tables_index.json
    01_extraction/images/images_index.json 02_chunks/chunk_001.json
    02_chunks/chunk_001_original.txt 02_chunks/chunks_index.json 02_chunks/passages.jsonl
    02_chunks/refine_summary.txt 02_chunks/refine_summary.json 02_chunks/dense_summary.txt
    02_chunks/dense_summary.json 03_concepts/claims.jsonl
    03_concepts/triplets_raw/triplets_chunk_001.json 03_concepts/entity_normalization.json
    03_concepts/relation_taxonomy.json 03_concepts/triplets.json 04_synthesis/final_analysis.txt
    04_synthesis/final_analysis.json 04_synthesis/themes.json 04_synthesis/graph.json
    04_synthesis/graph.graphml 04_synthesis/communities.json
    04_synthesis/community_summaries.json 04_synthesis/entity_profiles.json
    04_synthesis/relation_profiles.json 04_synthesis/confidence.json
    04_synthesis/execution_stats.json 04_synthesis/calls_log.jsonl 04_synthesis/report.html
""".split()


def load(result, name):
    return json.loads((result.run_dir / name).read_bytes())


def origins(result):
    return [phase["origin"] for phase in load(result, "run_manifest.json")["steps"].values()]


def note(library, text=NOTE, settings=None, **metadata):
    document = DocumentInput(content=text, format="txt", filename="note.txt")
    return api.analyze(document, Metadata(output_path=library, **metadata), settings=settings)


@pytest.fixture(scope="module")
def review(tmp_path_factory):
    return api.analyze(REVIEW, Metadata(output_path=tmp_path_factory.mktemp("library")))


def test_a_run_has_every_file_of_the_layout(review):
    assert [name for name in LAYOUT if not (review.run_dir / name).is_file()] == []
    assert (review.output_dir / "source/original_document.md").read_bytes() == REVIEW.read_bytes()
    assert (review.output_dir / "latest").resolve() == review.run_dir.resolve()
    assert load(review, "run_manifest.json")["status"] == "completed"


def test_both_graph_files_hold_the_same_three_layers(review):
    graph = nx.node_link_graph(load(review, "04_synthesis/graph.json"))
    assert isinstance(graph, nx.MultiDiGraph)
    assert {layer for _, layer in graph.nodes(data="layer")} == {1, 2, 3}
    read_back = nx.read_graphml(review.run_dir / "04_synthesis/graph.graphml")
    assert (set(read_back), read_back.size()) == (set(graph), graph.size())


def test_a_chunk_reads_on_its_own_and_keeps_its_original(review):
    chunk = load(review, "02_chunks/chunk_001.json")
    assert "Ingrid Halvorsen designed the battery" in chunk["content"]
    assert "She designed the battery" in chunk["original_content"]
    assert chunk["acronyms_expanded"]["SHA"] == "Selwick Harbour Authority"
    assert chunk["global_summary"] == load(review, "02_chunks/dense_summary.json")["summary"] != ""


def test_a_plain_path_works_inside_a_running_event_loop(tmp_path, monkeypatch):
    async def notebook_cell():
        return ayextractor.analyze("note.txt"), await ayextractor.analyze_async("note.txt")

    monkeypatch.chdir(tmp_path)
    Path("note.txt").write_text(NOTE)
    first, second = asyncio.run(notebook_cell())
    assert (first.status, second.status) == ("analyzed", "cached")
    assert first.run_dir.is_relative_to(tmp_path / "output")
    assert second.model_copy(update={"status": "analyzed"}) == first


async def test_two_analyses_of_one_file_at_once_do_the_work_once(tmp_path):
    both = [api.analyze_async(REVIEW, Metadata(output_path=tmp_path)) for _ in range(2)]
    assert sorted(result.status for result in await asyncio.gather(*both)) == ["analyzed", "cached"]
    assert len(api.runs(tmp_path)) == 1


def test_a_changed_setting_makes_a_new_run_that_carries_what_it_leaves_alone(tmp_path):
    first = note(tmp_path)
    second = note(tmp_path, config_overrides=ConfigOverrides(decontextualization_enabled=False))
    assert second.document_id == first.document_id
    assert origins(second) == ["carried_from", "fresh", "fresh", "fresh"]
    manifest = load(second, "run_manifest.json")
    assert manifest["config_overrides_applied"] == {"decontextualization_enabled": False}
    assert not (second.run_dir / "02_chunks/chunk_001_original.txt").exists()
    difference = api.diff(first.run_id, second.run_id, tmp_path)
    assert [change.name for change in difference.manifest] == ["DECONTEXTUALIZATION_ENABLED"]
    assert difference.steps[0].name == "edits"
    assert "She owns Skerrow Ferries" in difference.claims_added
    assert "Dr. Odile Varnack owns Skerrow Ferries" in difference.claims_removed


def test_a_changed_file_is_a_new_version_and_the_old_run_still_replays(tmp_path):
    path, metadata = tmp_path / "note.txt", Metadata(output_path=tmp_path / "library")
    path.write_text(NOTE)
    first = api.analyze(path, metadata)
    path.write_text("Tobin Quarrel sold the Grey Tern.")
    second = api.analyze(path, metadata)
    assert second.document_id == first.document_id
    assert (second.output_dir / "source/original_document.txt").read_text() == path.read_text()
    path.unlink()
    assert api.replay(first.run_id, metadata.output_path).identical


def test_resuming_from_a_step_carries_the_earlier_ones_or_says_why_not(tmp_path):
    first = note(tmp_path)
    second = note(tmp_path, resume_from_run=first.run_id, resume_from_step=3)
    assert origins(second) == ["carried_from", "carried_from", "fresh", "fresh"]
    assert api.diff(first.run_id, second.run_id, tmp_path).identical
    with pytest.raises(ConfigurationError, match="CHUNK_TARGET_SIZE changed"):
        api.replay(first.run_id, tmp_path, from_step=3, changes={"CHUNK_TARGET_SIZE": 50})
    assert len(api.runs(tmp_path)) == 2


def test_a_replay_notices_a_changed_module(review, monkeypatch):
    library = review.output_dir.parent
    assert api.replay(review.run_id, library).identical
    real = claims.extract_claims
    monkeypatch.setattr(claims, "extract_claims", lambda *given: real(*given)[1:])
    outcome = api.replay(review.run_id, library)
    assert (outcome.identical, outcome.first_difference) == (False, "claims")
    assert [step.step for step in outcome.comparisons if not step.identical] == ["claims"]


def test_a_replay_needs_no_model_even_after_a_drawn_seed(tmp_path):
    settings = Settings(community_detection_seed=None, context_loop="sequential")
    result = api.analyze(REVIEW, Metadata(output_path=tmp_path), settings=settings)
    bare = Settings(models_dir=tmp_path / "no models")
    assert api.replay(result.run_id, tmp_path, settings=bare).identical
    assert not bare.models_dir.exists()


def test_a_failed_agent_degrades_the_run_and_a_rerun_repeats_only_that(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(digests, "profile_entities", lambda *given: 1 / 0)
        first = note(tmp_path)
    assert first.status == "degraded"
    assert first.missing[0].startswith("profiles: ")
    assert first.relations
    second = note(tmp_path)
    assert second.status == "analyzed"
    assert origins(second) == ["carried_from"] * 3 + ["fresh"]


def test_a_language_without_a_model_is_kept_unparsed_and_not_tried_again(tmp_path):
    first, second = (
        api.analyze(AWKWARD / "minato.txt", Metadata(output_path=tmp_path)) for _ in "12"
    )
    assert (first.status, first.language, first.claim_count) == ("degraded", "ja", 0)
    assert "no local model for the language 'ja'" in first.missing[0]
    assert "連絡船" in first.summary
    assert "連絡船" in (first.run_dir / "02_chunks/passages.jsonl").read_text(encoding="utf-8")
    assert (second.status, second.run_id) == ("degraded", first.run_id)


def test_an_unclear_description_is_looked_up_in_earlier_passages(tmp_path):
    filler = "\n\n".join(f"Rain fell for {days} days in a row." for days in range(2, 30))
    text = f"Norvane Marine Ltd builds ferries.\n\n{filler}\n\nThe company repairs ferries too."
    subjects = {
        use: note(tmp_path, text, Settings(decontextualizer_tool_use=use)).claims()[-1].subject
        for use in ("never", "auto")
    }
    assert subjects == {"never": "The company", "auto": "Norvane Marine Ltd"}


def test_a_document_over_a_limit_is_refused_or_cut_as_asked(tmp_path):
    with pytest.raises(DocumentTooLarge, match="MAX_DOCUMENT_TOKENS"):
        note(tmp_path, REVIEW.read_text(), Settings(max_document_tokens=100))
    assert not list(tmp_path.glob("*/runs"))
    cut = note(
        tmp_path,
        REVIEW.read_text(),
        Settings(max_document_tokens=100, oversize_strategy="truncate"),
    )
    assert cut.truncated
    assert any("truncated" in warning for warning in cut.warnings)


@pytest.mark.parametrize("document_id", ["../up", "/abs", "a/b", "a\\b", "..", "", "runs", "NUL"])
def test_an_id_that_is_no_plain_folder_name_is_refused(tmp_path, document_id):
    with pytest.raises(ConfigurationError, match="document_id"):
        note(tmp_path / "library", document_id=document_id)
    assert not list(tmp_path.iterdir())


def test_an_id_that_names_a_folder_of_the_users_own_is_refused(tmp_path):
    (tmp_path / "thesis").mkdir()
    (tmp_path / "thesis" / "draft.txt").write_text("Years of work.")
    with pytest.raises(ConfigurationError, match="no document of the library"):
        note(tmp_path, b"%PDF-1.4 and no more", document_id="thesis")
    assert [path.name for path in (tmp_path / "thesis").iterdir()] == ["draft.txt"]


def test_an_unknown_override_is_refused():
    with pytest.raises(ValidationError, match="chunk_size"):
        ConfigOverrides(chunk_size=5)


def test_an_unreadable_new_version_leaves_the_old_result_in_place(tmp_path):
    first = note(tmp_path, document_id="log")
    with pytest.raises(UnreadableDocument):
        note(tmp_path, b"%PDF-1.4 and no more", document_id="log")
    assert (first.output_dir / "latest").resolve() == first.run_dir.resolve()
    assert note(tmp_path).run_id == first.run_id


def test_a_full_disk_leaves_nothing_that_looks_finished_and_the_run_resumes(tmp_path, monkeypatch):
    touch = Path.touch

    def fill_up(path, *arguments, **options):
        if path.parent.name == "04_synthesis":
            raise OSError(errno.ENOSPC, "No space left on device")
        return touch(path, *arguments, **options)

    with monkeypatch.context() as patch, pytest.raises(StorageError, match="the disk is full"):
        patch.setattr(Path, "touch", fill_up)
        note(tmp_path)
    (stopped,) = api.runs(tmp_path)
    assert stopped.status == "paused"
    assert not list(tmp_path.glob("*/latest"))
    assert note(tmp_path).run_id == stopped.run_id


def test_latest_is_a_file_where_links_are_not_allowed(tmp_path, monkeypatch):
    def refuse(*arguments, **options):
        raise PermissionError

    monkeypatch.setattr(Path, "symlink_to", refuse)
    result = note(tmp_path)
    assert (result.output_dir / "latest").read_text().strip() == f"runs/{result.run_id}"
    assert note(tmp_path).status == "cached"


def test_a_run_of_a_newer_format_is_refused_by_name(tmp_path):
    result = note(tmp_path)
    manifest = load(result, "run_manifest.json") | {"format_version": 99}
    (result.run_dir / "run_manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(StorageError, match="format_version 99"):
        api.replay(result.run_id, tmp_path)
