"""Settings of the back ends."""

from pathlib import Path
from typing import Self

from pydantic import BaseModel, Field, SecretStr, field_validator, model_validator

NAME = r"^[A-Za-z][A-Za-z0-9_-]{0,62}$"


class StoreSettings(BaseModel):
    """Where vectors, the graph, fingerprints and files are kept besides the library folder."""

    vector_db_type: str = Field(
        default="sqlite", description="The vector store: sqlite, chromadb, qdrant or arangodb."
    )
    vector_db_path: Path = Field(
        default=Path("~/.ayextractor/vectordb"),
        description="The folder of Chroma or Qdrant, which without a URL run in this program.",
    )
    vector_db_url: str | None = Field(
        default=None, repr=False, description="Its server. ArangoDB's may end in /DATABASE."
    )
    vector_db_api_key: SecretStr | None = Field(
        default=None, description="Its key, or ArangoDB's password."
    )
    vector_db_collection: str | None = Field(
        default=None,
        pattern=NAME,
        description="What its collections' names start with. Unset: a name for each library.",
    )

    graph_db_type: str = Field(
        default="sqlite", description="The graph store: sqlite, neo4j or arangodb."
    )
    graph_db_uri: str | None = Field(
        default=None, repr=False, description="Its server. Unset: the usual port of this machine."
    )
    graph_db_database: str | None = Field(
        default=None, description="Unset: Neo4j's default database, or ayextractor in ArangoDB."
    )
    graph_db_user: str | None = Field(default=None, description="Unset: neo4j, or root.")
    graph_db_password: SecretStr | None = Field(default=None, description="That user's password.")

    cache_backend: str = Field(
        default="sqlite",
        description="Where fingerprints are looked up: sqlite, json, redis or arangodb.",
    )
    cache_redis_url: str = Field(
        default="redis://localhost:6379", repr=False, description="The Redis or Valkey server."
    )
    cache_arangodb_url: str = Field(
        default="http://localhost:8529",
        repr=False,
        description="The ArangoDB server, with USER:PASSWORD@ before the host if it needs them.",
    )
    cache_arangodb_database: str = Field(default="ayextractor_cache", description="Its database.")

    meilisearch_url: str = Field(
        default="http://localhost:7700",
        repr=False,
        description="The server of the search back end meilisearch.",
    )
    meilisearch_api_key: SecretStr | None = Field(default=None, description="Its key.")
    meilisearch_index: str | None = Field(
        default=None, pattern=NAME, description="Its index. Unset: a name for each library."
    )

    output_writer: str = Field(
        default="local", description="With s3, the library's files are also copied to a bucket."
    )
    output_s3_bucket: str | None = Field(default=None, description="The bucket, which must exist.")
    output_s3_prefix: str = Field(
        default="ayextractor/", description="The folder in it; / for none."
    )
    output_s3_region: str | None = Field(default=None, description="Its region.")
    output_s3_endpoint_url: str | None = Field(
        default=None, repr=False, description="The server, if it is not Amazon's."
    )
    output_s3_access_key: SecretStr | None = Field(
        default=None, description="Unset: credentials are found as by Amazon's own tools."
    )
    output_s3_secret_key: SecretStr | None = Field(default=None, description="That key's secret.")

    store_timeout_seconds: float = Field(
        default=30, gt=0, description="How long to wait for one answer from any of these."
    )

    @field_validator("vector_db_type", "graph_db_type", "cache_backend", "output_writer")
    @classmethod
    def _in_lower_case(cls, kind: str) -> str:
        return kind.strip().lower()

    @model_validator(mode="after")
    def _stores_can_be_found(self) -> Self:
        if self.output_writer == "s3" and not self.output_s3_bucket:
            raise ValueError("OUTPUT_WRITER=s3 requires OUTPUT_S3_BUCKET")
        if bool(self.output_s3_access_key) != bool(self.output_s3_secret_key):
            raise ValueError("OUTPUT_S3_ACCESS_KEY and OUTPUT_S3_SECRET_KEY go together")
        return self
