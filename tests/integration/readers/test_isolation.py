import io
import os
import subprocess
import sys
import tarfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import psutil
import pytest
from PIL import Image

from ayextractor.core.errors import DocumentTooLarge, UnreadableDocument
from ayextractor.readers.isolation import run_isolated
from ayextractor.readers.readers import read, read_file, scan_picture
from ayextractor.readers.reading import ReadOptions
from ayextractor.readers.source import Source
from tests.documents import docx, png
from tests.places import AWKWARD

HANGING_PARENT = """
import functools, pathlib, sys
from ayextractor.readers.isolation import run_isolated
task = "import pathlib, time; pathlib.Path('started').touch(); time.sleep(600)"
run_isolated(functools.partial(exec, task), 600)
"""


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_reader_that_hangs_is_stopped_at_the_time_limit():
    with pytest.raises(UnreadableDocument, match="READ_TIMEOUT_SECONDS"):
        run_isolated(partial(time.sleep, 600), timeout=1)


def test_a_reader_that_dies_fails_alone():
    with pytest.raises(UnreadableDocument, match="crashed its reader"):
        run_isolated(partial(os._exit, 139), timeout=60)


def test_an_unexpected_error_in_a_reader_is_named_without_a_traceback():
    with pytest.raises(UnreadableDocument, match=r"probably damaged \(ValueError"):
        run_isolated(partial(int, "tide"), timeout=60)


def test_what_a_reader_prints_does_not_spoil_its_answer():
    assert run_isolated(partial(os.write, 1, b"noise"), timeout=60) == 5


def test_a_limit_met_in_the_child_keeps_its_class_and_its_fix():
    source = Source(filename="big.docx", content=docx("<w:p/>" * 5000))
    with pytest.raises(DocumentTooLarge, match="MAX_ARCHIVE_SIZE_MB"):
        read(source, ReadOptions(max_archive_mb=0.01))


def test_python_files_in_the_working_folder_are_not_imported(tmp_path, monkeypatch):
    (tmp_path / "pickle.py").write_text("raise SystemExit(1)", encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    assert "twelve years" in read_file(AWKWARD / "lease.docx").enriched_text


@pytest.mark.skipif(os.name != "posix", reason="on Windows the child ends at its time limit")
def test_a_child_ends_when_its_parent_is_killed(tmp_path):
    with subprocess.Popen([sys.executable, "-c", HANGING_PARENT], cwd=tmp_path) as parent:
        try:
            wait_until((tmp_path / "started").exists)
            (child,) = psutil.Process(parent.pid).children()
        finally:
            parent.kill()
    wait_until(lambda: has_ended(child))


def test_the_pages_of_an_archive_come_in_natural_order_from_several_threads():
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, picture in {"p10.png": png(900, 300), "p2.png": png(300, 900)}.items():
            member = tarfile.TarInfo(f"./scans/{name}")
            member.size = len(picture)
            archive.addfile(member, io.BytesIO(picture))
    source = Source(filename="scans.tgz", content=buffer.getvalue())

    with ThreadPoolExecutor(2) as threads:
        pages = list(threads.map(lambda page: scan_picture(source, page, ReadOptions()), [1, 2]))

    first, second = (Image.open(io.BytesIO(page)) for page in pages)
    assert first.width < first.height
    assert second.width > second.height


def test_a_markdown_file_shows_its_local_picture(tmp_path):
    (tmp_path / "the quay.png").write_bytes(png())
    page = tmp_path / "notes.md"
    page.write_text("![A map of the quay](the%20quay.png)\n\nFigure 1: The quay", encoding="utf-8")

    (image,) = read_file(page).images

    assert (image.type, image.description) == ("diagram", "A map of the quay")
    assert image.caption == "Figure 1: The quay"
