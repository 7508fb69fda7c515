"""The parameters and bodies that several routes take or give."""

from typing import Annotated

from fastapi import Query
from pydantic import BaseModel, ConfigDict

Offset = Annotated[int, Query(ge=0)]
Limit = Annotated[int, Query(ge=1, le=500)]
Ends = Annotated[list[str], Query(min_length=1, max_length=2, description="One or two entity ids.")]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Started(BaseModel):
    run_id: str
