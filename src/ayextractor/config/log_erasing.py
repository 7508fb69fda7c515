"""Taking a purged document out of the log."""

import glob
import json
import re
from collections.abc import Collection
from itertools import pairwise
from pathlib import Path

from ayextractor.core.files import writing

ENTRY_START = re.compile(rb'^(?=(?:\{"timestamp": ")?\d{4}-\d\d-\d\dT|\{\} *$)', re.MULTILINE)


def erase_entries(log_file: Path, names: Collection[str]) -> None:
    """Blank each entry that holds one of the names, in the log and in its rotated files.

    It is done in place, as other processes may be appending.
    """
    spellings = {form for name in names for form in (name, json.dumps(name)[1:-1])}
    named = re.compile(
        b"|".join(rb"(?<!\w)%b(?!\w)" % re.escape(form.encode()) for form in sorted(spellings))
    )
    rotated = log_file.parent.glob(f"{glob.escape(log_file.name)}.[0-9]*")
    for path in filter(Path.is_file, (log_file, *rotated)):
        with writing(path), path.open("r+b") as file:
            content = file.read()
            starts = [match.start() for match in ENTRY_START.finditer(content)]
            for start, end in pairwise([*starts, len(content)]):
                if named.search(content, start, end):
                    file.seek(start)
                    file.write(b"{}".ljust(end - start - 1) + b"\n")
