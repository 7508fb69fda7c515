"""Settings of the library as a whole. None of them changes a document's own analysis."""

from pydantic import BaseModel


class CorpusSettings(BaseModel):
    pass
