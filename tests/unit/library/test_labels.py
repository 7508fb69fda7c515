from datetime import UTC, datetime

from hypothesis import given
from hypothesis import strategies as st

from ayextractor.library.contribution import DocumentRecord
from ayextractor.library.labels import labels_of


def labelled(*paths):
    """A bare name is an upload."""
    records = [
        DocumentRecord.model_construct(
            document_id=f"{number:03}",
            filename=path.replace("\\", "/").rpartition("/")[2],
            path=path if set(path) & set("/\\") else None,
            analyzed_at=datetime.now(UTC),
        )
        for number, path in enumerate(paths)
    ]
    labels = labels_of(records)
    return [labels[record.document_id] for record in records]


def test_only_equal_names_gain_their_folders_or_a_number():
    assert labelled("/a/2023/x/m.md", "C:\\a\\2024\\x\\m.md", "/a/n.md", "m.md", "m.md") == [
        *("2023/x/m.md", "2024/x/m.md", "n.md", "m.md", "m.md (2)")
    ]


@given(st.lists(st.from_regex(r"((/[ab]){0,3}/)?[mn]", fullmatch=True), max_size=6))
def test_no_two_documents_share_a_label(paths):
    assert len(set(labelled(*paths))) == len(paths)
