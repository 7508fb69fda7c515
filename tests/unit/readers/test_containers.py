import pytest

from ayextractor.core.errors import DocumentTooLarge, UnreadableDocument
from ayextractor.readers.containers import MAX_DEPTH
from ayextractor.readers.folders import documents_in_file, find_documents
from ayextractor.readers.readers import detect_format, read
from ayextractor.readers.reading import ReadOptions
from ayextractor.readers.source import load_source
from tests.documents import png, zipped
from tests.office_files import eml, mbox

OPTIONS = ReadOptions()


def names(paths, root):
    return [path.relative_to(root).as_posix() for path in paths]


def test_a_zip_file_is_read_as_the_folder_that_it_packs(tmp_path):
    members = {
        "notes/quay.md": b"The quay floods. ![Map](map.png)",
        "notes/map.png": png(),
        "ppt/plan.txt": b"Dues rise.",
        "scans/1.png": png(),
        "scans/2.png": png(90),
        "mail.eml": eml("See it.", attachments={"in.zip": zipped({"deep.txt": "Tides turn."})}),
        "tool.bin": b"\0",
        ".hidden.txt": b"No.",
    }
    folder, packed = tmp_path / "folder", tmp_path / "packed" / "a.zip"
    for name, content in members.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    packed.parent.mkdir()
    packed.write_bytes(zipped(members))
    loose, passed_over = find_documents(folder, tmp_path / "library")
    inside, skipped = find_documents(packed.parent, tmp_path / "library")
    assert names(inside, packed) == names(loose, folder)
    assert names(loose, folder)[:2] == ["mail.eml", "mail.eml/in.zip/deep.txt"]
    assert [each.reason for each in skipped] == [each.reason for each in passed_over]
    sources = [load_source(path, OPTIONS) for path in inside]
    assert sources == [load_source(path, OPTIONS) for path in loose]
    assert list(map(detect_format, sources)) == ["eml", "txt", "md", "txt", "image"]
    assert sources[2].attachments == {"map.png": png()}


def test_no_name_leads_out_of_its_container_or_hides_another(tmp_path):
    members = {"../../a.txt": "1", "/a.txt": "2", "A.TXT": "3", "C:\\b.txt": "4"}
    (path := tmp_path / "a.zip").write_bytes(zipped(members))
    found, _ = documents_in_file(path, OPTIONS)
    assert all(member.resolve().is_relative_to(path.resolve()) for member in found)
    assert sorted(load_source(member, OPTIONS).content for member in found) == [
        b"1",
        b"2",
        b"3",
        b"4",
    ]


def test_a_message_keeps_its_path_and_bytes_as_its_mailbox_changes(tmp_path):
    path, kept = tmp_path / "a.mbox", eml("They came.", day=5)
    path.write_bytes(mbox(eml("They are due."), kept))
    member = documents_in_file(path, OPTIONS)[0][1]
    before = load_source(member, OPTIONS)
    path.write_bytes(mbox(kept, eml("They are paid for.", day=6)))
    assert load_source(member, OPTIONS) == before and before.content == kept


def test_a_container_past_a_limit_or_damaged_says_why(tmp_path):
    encrypted = bytearray(zipped({"a.txt": "Tides."}))
    encrypted[encrypted.index(b"PK\1\2") + 8] |= 1
    cases = {
        "unpacks to more": zipped({"a.txt": bytes(2_000_000)}),
        "encrypted": bytes(encrypted),
        "damaged": zipped({"a.txt": "Tides."})[:-30],
    }
    options = ReadOptions(max_archive_mb=1)
    for cause, content in cases.items():
        (path := tmp_path / f"{len(cause)}.zip").write_bytes(content)
        assert documents_in_file(path, options) == ([path], [])
        with pytest.raises(UnreadableDocument, match=cause):
            load_source(path, options)


def test_archives_in_an_archive_share_its_limit(tmp_path):
    inner = zipped({"a.txt": bytes(400_000)})
    (path := tmp_path / "a.zip").write_bytes(zipped({f"{n}.zip": inner for n in range(5)}))
    found, skipped = documents_in_file(path, ReadOptions(max_archive_mb=1))
    assert (found, [each.path for each in skipped]) == ([], [path])
    assert "MAX_ARCHIVE_SIZE_MB" in skipped[0].reason


def test_listing_stops_at_the_time_limit(tmp_path):
    (tmp_path / "a.zip").write_bytes(zipped({"in.mbox": mbox(eml("Tides."))}))
    (tmp_path / "b.mbox").write_bytes(mbox(eml("Tides.")))
    found, skipped = find_documents(tmp_path, tmp_path / "library", OPTIONS)
    assert len(found) == 2 and not skipped
    no_time = OPTIONS.model_copy(update={"timeout_seconds": -1})
    found, skipped = find_documents(tmp_path, tmp_path / "library", no_time)
    assert not found and ["READ_TIMEOUT" in each.reason for each in skipped] == [True, True]


def test_a_message_that_ends_in_an_attachment_says_so_and_does_not_give_half_of_it(tmp_path):
    content = eml("Tides.", attachments={"a.txt": b"Whole.", "b.txt": b"The fee is 10000 euros."})
    (path := tmp_path / "a.eml").write_bytes(content[: content.rindex(b"\n--") - 12])
    assert "cut short" in read(load_source(path, OPTIONS), OPTIONS).warnings[0]
    assert load_source(path / "a.txt", OPTIONS).content == b"Whole."
    with pytest.raises(UnreadableDocument, match="cut short"):
        load_source(path / "b.txt", OPTIONS)


def test_nesting_stops_at_its_limit(tmp_path):
    content = zipped({"a.txt": "Tides."})
    for _ in range(MAX_DEPTH + 3):
        content = zipped({"in.zip": content})
    (path := tmp_path / "a.zip").write_bytes(content)
    ((deepest,), _) = documents_in_file(path, OPTIONS)
    with pytest.raises(DocumentTooLarge, match="nested more than"):
        load_source(deepest, OPTIONS)


def test_a_member_over_the_size_limit_fails_alone(tmp_path):
    (path := tmp_path / "a.zip").write_bytes(zipped({"a.txt": "x" * 2_000_000, "b.txt": "Tides."}))
    options = ReadOptions(max_size_mb=1)
    large, small = documents_in_file(path, options)[0]
    with pytest.raises(DocumentTooLarge, match="MAX_DOCUMENT_SIZE_MB"):
        load_source(large, options)
    assert load_source(small, options).content == b"Tides."
