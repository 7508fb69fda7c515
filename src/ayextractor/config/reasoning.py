"""Settings of the research loop's reasoner."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, field_validator
from pydantic_settings import NoDecode

CRITERIA = ["performance", "scale", "cost", "limitations"]


class ReasoningSettings(BaseModel):
    """How a question is read with no language model, and when it counts as answered."""

    research_reader: Literal["large", "small"] = Field(
        default="large",
        description="The local models that read passages for an answer: a download of 3.5 GB, "
        "or of under 1 GB for a faster reader that answers fewer questions.",
    )
    research_coverage_threshold: float = Field(
        default=0.9, gt=0, le=1, description="The share of a question's subtopics to cover."
    )
    research_confidence_threshold: float = Field(
        default=0.85, gt=0, le=1, description="The confidence to reach, from independent sources."
    )
    research_stale_after_days: int = Field(
        default=1095,
        ge=1,
        description="How old a source may be when the question is about how things are now.",
    )
    research_criteria: Annotated[list[str], NoDecode] = Field(
        default=CRITERIA, description="What things are compared by when the question does not say."
    )

    @field_validator("research_criteria", mode="before")
    @classmethod
    def _split_criteria(cls, value: object) -> object:
        if isinstance(value, str):
            return [part.strip() for part in value.split(",") if part.strip()]
        return value
