from ayextractor.config.settings import Settings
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


class Unreranked(PassageSet):
    """It needs no model."""

    def search(self, query, limit=10, **settings):
        chosen = Settings.model_construct(search_rerank_depth=0, **settings)
        return super().search(query, None, limit, chosen)


def indexed(*texts):
    index = Unreranked()
    index.add("d", "notes.md", passages(*texts))
    return index


def numbers(index, query, limit=10, **settings):
    hits = index.search(query, limit, **settings).hits
    return [int(hit.id.removeprefix("d:p")) for hit in hits]


def marked(hit):
    return [hit.text[start:end] for start, end in hit.highlights]
