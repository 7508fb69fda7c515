import json

import pytest

from ayextractor.core.errors import UnreadableDocument
from ayextractor.readers.readers import read_file
from tests.places import AWKWARD

CASES = json.loads((AWKWARD / "cases.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", CASES, ids=[case["kind"] for case in CASES])
def test_an_awkward_file_is_read_right_or_refused_with_its_reason(case, models_dir):
    path = AWKWARD / case["file"]
    if case["expect"] == "error":
        with pytest.raises(UnreadableDocument) as refusal:
            read_file(path, models_dir=models_dir)
        assert any(word in str(refusal.value).lower() for word in case["error_mentions"])
        return

    document = read_file(path, models_dir=models_dir)

    text = " ".join(document.enriched_text.split())
    rest = text
    for phrase in case["contains"]:
        assert phrase in rest
        rest = rest[rest.index(phrase) + 1 :]
    assert [phrase for phrase in case["absent"] if phrase in text] == []
    assert [phrase for phrase in case.get("once", []) if text.count(phrase) != 1] == []
    if "headings" in case:
        assert [section.title for section in document.structure.sections] == case["headings"]
