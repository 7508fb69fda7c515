import json

from ayextractor import api
from ayextractor.config.settings import Settings

SAILING = [
    "The ferry leaves the harbour at dawn and crosses the strait under a steady wind.",
    "Sailors coil the ropes on deck while the captain steers the ship past the lighthouse.",
]
BAKING = [
    "Knead the dough with flour, butter and yeast, then leave it to rise in a warm bowl.",
    "Bake the loaf in a hot oven until the crust of the bread is golden and crisp.",
    "Whisk eggs and sugar for the cake, and fold in the flour with a wooden spoon.",
    "Let the pastry cool on a rack before you spread the icing over the baked tart.",
]


def test_a_semantic_chunk_ends_where_the_subject_changes(tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text("\n\n".join(SAILING + BAKING), encoding="utf-8")
    settings = Settings(chunking_strategy="semantic", chunk_target_size=95)
    run = api.Library(tmp_path / "library", settings=settings).add(path).run_dir
    chunks = [json.loads(file.read_bytes()) for file in sorted(run.rglob("chunk_???.json"))]
    text = next(run.rglob("enriched_text.txt")).read_text(encoding="utf-8")
    parts = [text[c["byte_offset_start"] : c["byte_offset_end"]].split("\n\n") for c in chunks]
    assert parts == [SAILING, BAKING]
