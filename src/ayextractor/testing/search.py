"""The contract of search back ends."""

from pathlib import Path

import pytest

from ayextractor.api import DocumentInput, Library, Metadata, analyze
from ayextractor.config.settings import Settings
from ayextractor.testing.base import MANY, ODD_IDS, ODD_NAMES

FERRY = "The ferry Kittiwake sails to Gannet Island every morning."
BREAD = "Bakers knead the dough and leave the bread to rise overnight."
COMET = "Astronomers watched the comet through a telescope."


class SearchBackendContract:
    """Needs the fixture `settings`, whose SEARCH_BACKENDS names only the back end.

    The documents are really analysed, so this needs the local models. A back end that keeps an
    index of its own brings it up to date from `request.library`.
    """

    @pytest.fixture
    def library(self, settings: Settings, tmp_path: Path) -> Library:
        return Library(tmp_path / "library", settings=settings.changed({"search_max_hops": 0}))

    def test_a_document_is_found_replaced_and_removed(self, library: Library) -> None:
        _add(library, "one", FERRY)
        _add(library, "two", BREAD)
        assert _found(library, "ferry")[0] == ("one", FERRY)
        assert _found(library, "bread dough")[0] == ("two", BREAD)
        _add(library, "one", COMET)
        assert _found(library, "comet")[0] == ("one", COMET)
        assert ("one", FERRY) not in _found(library, "ferry")
        library.remove("one")
        # The library drops a match that it does not know, which would leave this one empty.
        query = f"{COMET} Bakers knead the dough."
        assert _found(library, query, k=1) == [("two", BREAD)]

    def test_a_whole_question_finds_its_answer(self, library: Library) -> None:
        for name, text in {"ferry": FERRY, "bread": BREAD, "comet": COMET}.items():
            _add(library, name, text)
        questions = {
            "Who built the Kittiwake?": "ferry",
            "Remind me, how long do bakers leave their dough?": "bread",
            "Could somebody please explain in plain simple words which instrument people use on "
            "clear winter nights for looking at a comet?": "comet",
        }
        for question, name in questions.items():
            assert [key for key, _ in _found(library, question, k=1)] == [name]

    def test_odd_names_and_queries_are_only_text(self, library: Library) -> None:
        names = ODD_IDS[1:4]
        for number, name in enumerate(names):
            _add(library, name, f"{FERRY} It has {number + 2} decks.")
        for name in names:
            assert [key for key, _ in _found(library, "ferry", 1, name)] == [name]
        for odd in ODD_NAMES:
            assert {key for key, _ in _found(library, f"ferry {odd}")} <= {*names}

    def test_more_than_one_page(self, library: Library) -> None:
        _add(library, "long", "".join(f"# {n}\n\nFerry {n}.\n\n" for n in range(MANY)))
        assert len(set(_found(library, "ferry", MANY + 1))) == MANY


def _add(library: Library, document_id: str, text: str) -> None:
    document = DocumentInput(content=text, format="md", filename=f"{document_id}.md")
    place = Metadata(output_path=library.path, document_id=document_id, language="en")
    assert analyze(document, place, settings=library.settings).status == "analyzed"


def _found(library: Library, query: str, k: int = 10, *documents: str) -> list[tuple[str, str]]:
    response = library.search(query, k=k, documents=documents)
    assert response.warnings == []
    return [(hit.document_id, hit.text.strip()) for hit in response.hits]
