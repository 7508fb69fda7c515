"""Settings of the places where a research run looks."""

from typing import Annotated

from pydantic import BaseModel, Field, SecretStr, field_validator
from pydantic_settings import NoDecode

GITHUB_API = "https://api.github.com"
Trust = Annotated[float, Field(ge=0, le=1)]
WEB_ADDRESS = r"^https?://\S+$"


class SourceSettings(BaseModel):
    """How services are reached, what is taken from them, and how far each is trusted."""

    research_sources: Annotated[tuple[str, ...], NoDecode] = Field(
        default=("library",), description="Where a question is researched if no --source is given."
    )
    research_publish: bool = Field(
        default=True, description="Add the files and pages that an answer cites to the library."
    )
    source_trust: Annotated[dict[str, Trust], NoDecode] = Field(
        default={},
        description="From 0 (never read) to 1, by kind, host or file pattern, as "
        "web=0.4,nist.gov=1,*draft*=0.5.",
    )
    source_max_downloads: int = Field(
        default=40, ge=0, description="The most search results that one run fetches."
    )
    source_max_files: int = Field(
        default=1000, ge=1, description="The most files in a folder that is named as a source."
    )
    source_max_download_mb: float = Field(default=25, gt=0, description="The largest download.")
    source_timeout_seconds: float = Field(
        default=60, gt=0, description="The longest that a download, or a wait for one, may take."
    )
    source_private_hosts: Annotated[list[str], NoDecode] = Field(
        default=[], description="Hosts of a private network whose pages may be fetched when found."
    )
    source_contact: str | None = Field(
        default=None,
        pattern=r"^[ -~]{1,200}$",
        description="Your e-mail or web address, which sites see in the User-Agent.",
    )
    searxng_url: SecretStr | None = Field(
        default=None, description="The SearXNG instance behind --source web."
    )
    arxiv_api_url: str = Field(
        default="https://export.arxiv.org/api/query",
        pattern=WEB_ADDRESS,
        description="The arXiv API, or a mirror.",
    )
    github_api_url: str = Field(
        default=GITHUB_API, pattern=WEB_ADDRESS, description="The API of GitHub or of a server."
    )
    github_token: SecretStr | None = Field(
        default=None, description="For private repositories and higher rate limits."
    )

    @field_validator("research_sources", mode="before")
    @classmethod
    def _split_sources(cls, value: object) -> object:
        if isinstance(value, str):
            return [part.strip() for part in value.split(",") if part.strip()]
        return value

    @field_validator("source_trust", mode="before")
    @classmethod
    def _split_trust(cls, value: object) -> object:
        if not isinstance(value, str):
            return value
        pairs = [part.rpartition("=") for part in value.split(",") if part.strip()]
        if not all(name.strip() for name, _, _ in pairs):
            raise ValueError("write it as web=0.4,nist.gov=1")
        return {name.strip(): trust for name, _, trust in pairs}
