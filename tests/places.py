import os
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES = ROOT / "examples"
AWKWARD = ROOT / "tests" / "data" / "awkward"
SHARED_DATA = ROOT.parent / "shared" / "data"
MODELS_DIR = Path(os.environ.get("MODELS_DIR", "~/.ayextractor/models")).expanduser()
