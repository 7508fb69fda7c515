"""Settings of the back ends."""

from pydantic import BaseModel


class StoreSettings(BaseModel):
    """Where vectors, the graph, fingerprints and files are kept besides the library folder."""
