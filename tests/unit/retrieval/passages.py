from ayextractor.config.search import SearchSettings
from ayextractor.core.models import Passage
from ayextractor.retrieval.memory import PassageSet


def passages(*texts):
    """A text may be a pair of a heading and what stands under it."""
    made, start = [], 0
    for number, item in enumerate(texts):
        section, text = (item[0], "\n\n".join(item)) if isinstance(item, tuple) else (None, item)
        span = {"start": start, "end": start + len(text)}
        made.append(Passage(id=f"p{number}", chunk_id="c", text=text, section=section, **span))
        start += len(text) + 2
    return made


def indexed(*texts):
    index = PassageSet()
    index.add("d", "notes.md", passages(*texts))
    return index


def numbers(index, query, limit=10, **settings):
    hits = index.search(query, None, limit, SearchSettings(**settings)).hits
    return [int(hit.id.removeprefix("d:p")) for hit in hits]


def marked(hit):
    return [hit.text[start:end] for start, end in hit.highlights]
