"""Typed settings, from arguments, the environment and `.env`, in that order of precedence."""

import difflib
import json
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import NoneType
from typing import Annotated, Any, Literal, Self, get_args, get_origin

from pydantic import (
    AfterValidator,
    BaseModel,
    ByteSize,
    Field,
    SecretStr,
    ValidationError,
    model_validator,
)
from pydantic_settings import (
    BaseSettings,
    InitSettingsSource,
    NoDecode,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
)

from ayextractor.config.compute import ComputeSettings
from ayextractor.config.corpus import CorpusSettings
from ayextractor.config.env_file import read_env_file
from ayextractor.config.llm import LLMSettings
from ayextractor.config.logs import open_log
from ayextractor.config.ontology import ONTOLOGY_FILE, parse_ontology
from ayextractor.config.reading import READ_TIMEOUT_SECONDS, ReadingSettings
from ayextractor.config.research import PluginSettings, ResearchSettings
from ayextractor.config.retrieval import RECORDED_RETRIEVAL_SETTINGS, RetrievalSettings
from ayextractor.config.search import SearchSettings
from ayextractor.config.sources import SourceSettings
from ayextractor.config.stores import StoreSettings
from ayextractor.core.errors import ConfigurationError
from ayextractor.core.validation import describe

ContextLoop = Literal["parallel", "sequential"]
ToolUse = Literal["auto", "always", "never"]
Strictness = Literal["low", "medium", "high"]


def _checked_ontology(text: str) -> str:
    parse_ontology(text)
    return text


class AnalysisSettings(BaseModel):
    """How text becomes a graph."""

    chunking_strategy: str = Field(default="structural", description="How chunks are cut.")
    chunk_target_size: int = Field(default=2000, ge=20, description="The most tokens in a chunk.")
    chunk_overlap: int = Field(
        default=0, ge=0, description="Tokens that a chunk repeats of the one before."
    )
    context_loop: ContextLoop = Field(
        default="parallel",
        description="Take notes on all chunks at once, or on each in the light of those before.",
    )
    decontextualization_enabled: bool = Field(
        default=True, description="Resolve pronouns, acronyms and other references."
    )
    decontextualizer_tool_use: ToolUse = Field(
        default="auto", description="When earlier passages are searched for an unclear reference."
    )
    decontextualizer_tool_confidence_threshold: float = Field(
        default=0.7,
        ge=0,
        le=1,
        description="With auto, search for chunks that have less than this share resolved.",
    )
    density_iterations: int = Field(
        default=5, ge=0, le=20, description="Rounds of packing missing entities into the summary."
    )
    extraction_mode: Literal["model", "hybrid"] = Field(
        default="model",
        description="With a model named for claims: hybrid sends it only the sentences that the "
        "local parse is unsure of.",
    )
    hybrid_confidence_threshold: float = Field(
        default=0.7, ge=0, le=1, description="The local confidence under which hybrid asks."
    )
    entity_similarity_threshold: float = Field(
        default=0.85,
        ge=0,
        le=1,
        description="How alike two names' vectors must be for the pair to be examined.",
    )
    relation_taxonomy_extensible: bool = Field(
        default=True, description="Keep a verb outside the taxonomy, rather than use related_to."
    )
    ontology: Annotated[str, AfterValidator(_checked_ontology)] = Field(
        default="",
        description="Your types, relations and names. Empty: the library's ontology.toml.",
    )
    triplet_confidence_boost: bool = Field(
        default=True, description="Trust an edge more when several sentences state it."
    )
    community_detection_resolution: float = Field(
        default=1.0, gt=0, description="Higher values give more and smaller communities."
    )
    community_detection_seed: int | None = Field(
        default=42, ge=0, lt=2**63, description="With null, each run draws a seed and records it."
    )
    community_min_size: int = Field(default=3, ge=1, description="The smallest community.")
    community_summary_enabled: bool = Field(default=True, description="Summarize communities.")
    profile_generation_enabled: bool = Field(
        default=True, description="Write profiles of entities and relations."
    )
    profile_min_relations: int = Field(
        default=2, ge=1, description="The relations that an entity needs to get a profile."
    )
    critic_agent_enabled: bool = Field(default=False, description="Check the final analysis.")
    critic_strictness: Strictness = Field(
        default="medium",
        description="low reports findings, medium also lowers scores, high also has it rewritten.",
    )
    confidence_threshold: float = Field(
        default=0.6, ge=0, le=1, description="An agent whose confidence is lower gets a warning."
    )

    @model_validator(mode="after")
    def _overlap_fits(self) -> Self:
        if self.chunk_overlap >= self.chunk_target_size:
            raise ValueError("CHUNK_OVERLAP must be < CHUNK_TARGET_SIZE")
        return self


class OutputSettings(BaseModel):
    """Which files a run writes."""

    output_format: Literal["markdown", "json", "both"] = Field(
        default="both", description="With json, the text forms of the summaries are left out."
    )
    graph_export_formats: Annotated[list[str], NoDecode] = Field(
        default=["graphml"], description="What to write beside graph.json: graphml, gexf, cypher."
    )


class MachineSettings(BaseModel):
    """What depends on this machine and has no bearing on a result."""

    models_dir: Path = Field(
        default=Path("~/.ayextractor/models"), description="Where fetched models are kept."
    )
    read_timeout_seconds: float = Field(
        default=READ_TIMEOUT_SECONDS,
        gt=0,
        description="The longest that reading a file or one scan may take.",
    )
    log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR"] = Field(
        default="INFO", description="The least severe messages to log."
    )
    log_format: Literal["json", "text"] = Field(default="json", description="The log's format.")
    log_file: Path = Field(
        default=Path("~/.ayextractor/logs/analyzer.log"), description="The log file."
    )
    log_rotation: ByteSize = Field(
        default=ByteSize(10_000_000), description="The size, such as 10MB, at which it is rotated."
    )
    log_retention: int = Field(default=30, ge=1, description="Days that rotated logs are kept.")
    log_remote_url: SecretStr | None = Field(
        default=None, description="An HTTP address that is also sent the log, as lines of JSON."
    )

    @model_validator(mode="after")
    def _log_goes_by_http(self) -> Self:
        url = self.log_remote_url
        if url and not url.get_secret_value().lower().startswith(("http://", "https://")):
            raise ValueError("LOG_REMOTE_URL must begin with http:// or https://")
        return self

    def open_log(self) -> None:
        open_log(
            self.log_file,
            level=self.log_level,
            as_json=self.log_format == "json",
            max_bytes=self.log_rotation,
            days=self.log_retention,
            url=self.log_remote_url.get_secret_value() if self.log_remote_url else None,
        )


MACHINE_ENDINGS = ("_url", "_key", "_token", "_password", "_hosts", "_dir", "_path", "_seconds")
RECORDED_LLM_SETTINGS = frozenset(
    name
    for name in LLMSettings.model_fields
    if name.startswith("llm_")
    and not name.endswith(("_seconds", "_concurrency", "_usd", "_prices_file"))
)


class Settings(
    MachineSettings,
    PluginSettings,
    ComputeSettings,
    StoreSettings,
    SourceSettings,
    ResearchSettings,
    RetrievalSettings,
    SearchSettings,
    CorpusSettings,
    LLMSettings,
    OutputSettings,
    AnalysisSettings,
    ReadingSettings,
    BaseSettings,
):
    """Every setting, under its `.env` name in lower case. A wrong one raises ConfigurationError."""

    model_config = SettingsConfigDict(extra="forbid", frozen=True, env_ignore_empty=True)

    def __init__(self, **values: Any) -> None:
        self._fill(super().__init__, values)

    def changed(self, values: Mapping[str, Any]) -> "Settings":
        # Every setting is given, so the slow reading of the environment is left out.
        other = Settings.__new__(Settings)
        other._fill(partial(BaseModel.__init__, other), {**dict(self), **values})
        return other

    def for_library(self, library: Path) -> "Settings":
        """With the library's ontology, unless these settings have one."""
        path = library / ONTOLOGY_FILE
        if self.ontology or not path.is_file():
            return self
        try:
            text = _checked_ontology(path.read_text("utf-8-sig"))
        except (OSError, ValueError) as error:
            raise ConfigurationError(
                f"{path} cannot be used: {error}", fix="correct or remove it"
            ) from None
        return self.changed({"ontology": text})

    def _fill(self, validate: Callable[..., None], given: Mapping[str, Any]) -> None:
        values = {name.strip().lower(): value for name, value in given.items()}
        for name in sorted(values.keys() - type(self).model_fields.keys()):
            close = closest_setting(name)
            raise ConfigurationError(
                f"there is no setting {name.upper()}",
                fix=f"did you mean {close}?" if close else f"{_example_file()} lists them all",
            )
        try:
            validate(**values)
        except ValidationError as error:
            raise ConfigurationError(describe(error, str.upper)) from None

    def recorded_for_research(self) -> dict[str, Any]:
        """Those that shape a research run. No secret, address, path or plugin is among them."""
        groups = (ResearchSettings, SourceSettings, SearchSettings)
        names = {
            name
            for group in groups
            for name in group.model_fields
            if not name.endswith(MACHINE_ENDINGS)
            and name not in ("research_sources", "source_contact")
        }
        return self.recorded() | self.model_dump(mode="json", include=names)

    def recorded(self, only: Iterable[str] | None = None) -> dict[str, Any]:
        """The settings that shape a result. No secret, address or path is among them."""
        groups = (ReadingSettings, AnalysisSettings, OutputSettings)
        names = {name for group in groups for name in group.model_fields} | RECORDED_LLM_SETTINGS
        names |= {*RECORDED_RETRIEVAL_SETTINGS, "networkx_backend"}
        if only is not None:
            names &= {name.lower() for name in only}
        return self.model_dump(mode="json", include=names)

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        # Other programs share `.env`, so a name that is not ours is no error there.
        ours = {name: value for name, value in read_env_file().items() if name in cls.model_fields}
        return init_settings, env_settings, InitSettingsSource(settings_cls, ours)

    @model_validator(mode="before")
    @classmethod
    def _as_people_type_them(cls, values: dict[str, Any]) -> dict[str, Any]:
        paths = {
            name: field.default
            for name, field in cls.model_fields.items()
            if isinstance(field.default, Path)
        }
        typed = {
            name: _read(cls.model_fields[name].annotation, value)
            for name, value in values.items()
            if value != "" or get_origin(cls.model_fields[name].annotation) is list
        }
        return {
            name: value.expanduser() if isinstance(value, Path) else value
            for name, value in (paths | typed).items()
        }


def setting(name: str, **shown: Any) -> Any:
    """A field of a module's config with the default, bounds and description of this setting.

    `shown` is what the page's form shows differently, such as a `title`.
    """
    own = Settings.model_fields[name].asdict()
    field = Field(**own["attributes"] | shown)
    field.metadata = list(own["metadata"])
    return field


def closest_setting(name: str, cutoff: float = 0.6) -> str | None:
    close = difflib.get_close_matches(name, Settings.model_fields, n=1, cutoff=cutoff)
    return close[0].upper() if close else None


def _example_file() -> Path:
    """A wheel has it in the package, and a checkout at its root."""
    installed = Path(__file__).parents[1] / ".env.example"
    return installed if installed.is_file() else Path(installed.name)


def env_file_slips() -> list[str]:
    """Warnings about the names in `.env` that look like a mistyped setting."""
    return [
        f".env sets {name.upper()}, which is no setting; did you mean {close}?"
        for name in read_env_file()
        if name not in Settings.model_fields and (close := closest_setting(name, cutoff=0.88))
    ]


def _read(annotation: Any, value: Any) -> Any:
    """Read text as `null`, a comma list, a JSON object or a choice in any letter case."""
    options = (annotation, *get_args(annotation))
    if not isinstance(value, str) or SecretStr in options:
        return value
    text = value.strip()
    if NoneType in options and text.lower() in ("null", "none"):
        return None
    if get_origin(annotation) is list:
        items = (item.strip("[]\"' ").lower() for item in text.split(","))
        return [item for item in items if item]
    if get_origin(annotation) is dict:
        with suppress(ValueError):
            return json.loads(text)
    if get_origin(annotation) is Literal:
        return next((word for word in get_args(annotation) if word.lower() == text.lower()), text)
    return Path(text) if Path in options else text
