"""What lasts in a story reaches its graph and its summary, and what passes does not."""

import json

import pytest

from ayextractor import api

MOMENTS = (
    "I waited on the quay while the rain kept falling on the old slate roofs of the town, and the "
    "wind blew hard from the north until late in the evening of day {day}. "
    "She sighed and she went below. Mr. Holt looked at Mrs. Byrne. Mr. Holt walked to the wharf. "
    "Mrs. Byrne lifted a lantern, and for a long while afterwards nothing at all was to be heard "
    "but the slow creaking of the ropes, and the water lapping against the weedy old piles."
)
LASTING = [
    "Mr. Holt was the chief engineer of the Kittiwake for more than twenty years.",
    "Mrs. Byrne was a widow from the northern islands with a large family.",
    "Mr. Holt rescued Mrs. Byrne.",
]


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    days = [MOMENTS.format(day=day) for day in range(100)]
    text = "\n\n".join(["# The Quay", *days[:40], *LASTING[:2], *days[40:], LASTING[2]])
    library = tmp_path_factory.mktemp("story")
    document = api.DocumentInput(content=text, format="md")
    return api.analyze(document, api.Metadata(output_path=library))


def test_gestures_and_passing_things_make_no_edges(story):
    edges = json.loads(story.graph_path.read_bytes())["edges"]
    relations = {edge["relation_type"] for edge in edges if edge["claim_ids"]}
    assert "rescues" in relations
    assert relations.isdisjoint({"looks_at", "walks_to", "lifts"})


def test_the_summary_says_who_the_people_are(story):
    assert all(sentence in story.summary for sentence in LASTING[:2])
