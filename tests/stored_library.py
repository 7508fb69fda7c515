"""`python -m tests.stored_library` writes the library that stands for the present format."""

import json
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

from ayextractor import api
from ayextractor.core.format_version import FORMAT_VERSION
from ayextractor.library.locations import LOCATIONS
from tests.places import EXAMPLES, ROOT

FOLDER = ROOT / "tests" / "data" / "libraries"


def fill(library):
    for file in sorted(EXAMPLES.iterdir()):
        # As bytes, so that no path of this machine is stored.
        document = api.DocumentInput(content=file.read_bytes(), filename=file.name)
        library.add(document, tags=["island"] if "island" in file.name else [])
    library.classify("Kittiwake", "Transport > Ferries")
    conversations, tables = api.Conversations(library.path), api.Tables(library.path)
    conversations.open("ferry")
    conversations.ask("ferry", "Who built the Kittiwake?")
    tables.fill(tables.define(["Who built the Kittiwake?"], name="Builders"))
    tables.correct("tidal-power-note.md", "Who built the Kittiwake?", "Ask the yard")
    with api.Debugger(library.path) as debugger:
        debugger.ask("Who founded Arden Tidal Energy?", breakpoints=["extract"]).wait()


def pack(root, archive):
    """A link becomes the one-line file that stands for it on Windows."""
    for path in sorted(root.rglob("*")):
        name = path.relative_to(root).as_posix()
        if path.is_symlink():
            archive.writestr(name, f"{path.readlink().as_posix()}\n")
        elif name == LOCATIONS:
            archive.writestr(name, json.dumps(json.loads(path.read_bytes()) | {"library": "/old"}))
        elif path.is_file() and path.suffix != ".lock":
            archive.writestr(name, path.read_bytes())


if __name__ == "__main__":
    file = FOLDER / f"format-{FORMAT_VERSION}.zip"
    with TemporaryDirectory() as root, zipfile.ZipFile(file, "x", zipfile.ZIP_DEFLATED) as archive:
        fill(api.Library(root))
        pack(Path(root), archive)
