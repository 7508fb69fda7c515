"""S3, or a store that speaks its protocol, as a place for files."""

import asyncio
import hashlib
import mimetypes
from collections.abc import Mapping
from contextlib import AbstractContextManager, closing
from pathlib import Path
from typing import Any

import boto3
from botocore.config import Config

from ayextractor.config.settings import Settings
from ayextractor.core.iteration import batches
from ayextractor.core.redaction import revealed
from ayextractor.library.stores.connection import (
    BATCH,
    LazyConnection,
    address_in,
)
from ayextractor.library.stores.output_writer import BaseOutputWriter, check_inside

AT_ONCE = 8
SLOWEST_BYTES_A_SECOND = 50_000
"""A large file gets time to travel, on top of the time limit."""


class S3Writer(BaseOutputWriter):
    """A link is an object that holds its target, as a file does on Windows."""

    def __init__(self, root: Path, settings: Settings) -> None:
        address, timeout = (
            address_in(settings, "output_s3_endpoint_url"),
            settings.store_timeout_seconds,
        )
        secret = revealed(settings.output_s3_secret_key)
        self._bucket = settings.output_s3_bucket
        self._prefix = settings.output_s3_prefix.strip("/")

        def connect() -> AbstractContextManager[Any]:
            config = Config(
                connect_timeout=timeout,
                read_timeout=timeout,
                retries={"mode": "standard", "total_max_attempts": 2},
                max_pool_connections=AT_ONCE,
                # Not every compatible store knows Amazon's newer checksums.
                request_checksum_calculation="when_required",
                response_checksum_validation="when_required",
            )
            session = boto3.Session(
                revealed(settings.output_s3_access_key),
                secret,
                region_name=settings.output_s3_region,
            )
            return closing(
                session.client("s3", endpoint_url=address and str(address), config=config)
            )

        name = f"the bucket {self._bucket}" + (f" at {address}" if address else "")
        self._connection: LazyConnection[Any] = LazyConnection(name, connect, timeout, [secret])

    async def write(self, path: str, content: bytes | str) -> None:
        body = content.encode() if isinstance(content, str) else content
        kind = mimetypes.guess_type(path)[0] or "application/octet-stream"
        place = self._object(path)
        await self._connection.ask(
            lambda s3: s3.put_object(**place, Body=body, ContentType=kind),
            longer=len(body) / SLOWEST_BYTES_A_SECOND,
        )

    async def upload(self, folder: str, files: Mapping[str, Path]) -> None:
        """A file that is there already is not sent again."""
        held = await self._listing(folder)

        async def send(name: str) -> None:
            content = await asyncio.to_thread(files[name].read_bytes)
            if held.get(name) != hashlib.md5(content, usedforsecurity=False).hexdigest():
                await self.write(f"{folder}/{name}", content)

        for names in batches([*files], AT_ONCE):
            await asyncio.gather(*map(send, names))

    async def read(self, path: str) -> bytes:
        def opened(s3: Any) -> Any:
            try:
                return s3.get_object(**self._object(path))
            except s3.exceptions.NoSuchKey:
                return None

        if (found := await self._connection.ask(opened)) is None:
            raise FileNotFoundError(path)
        longer = found["ContentLength"] / SLOWEST_BYTES_A_SECOND
        return bytes(await self._connection.ask(lambda s3: found["Body"].read(), longer=longer))

    async def exists(self, path: str) -> bool:
        return await self._is_file(path) or bool(await self.list_dir(path))

    async def copy(self, src: str, dst: str) -> None:
        endings = [""] if await self._is_file(src) else [f"/{n}" for n in await self._listing(src)]
        if not endings:
            raise FileNotFoundError(src)
        for ending in endings:
            source = self._object(src + ending)
            await self._call("copy_object", **self._object(dst + ending), CopySource=source)

    async def create_symlink(self, target: str, link: str) -> None:
        await self.write(link, f"{target}\n")

    async def list_dir(self, path: str) -> list[str]:
        return sorted(
            {name.rstrip("/") for name in await self._listing(path, Delimiter="/")} - {""}
        )

    async def delete(self, path: str) -> None:
        # One by one: a batched delete needs a checksum on which compatible stores disagree.
        for names in batches([*await self._listing(path)], AT_ONCE):
            places = (self._object(f"{path}/{name}") for name in names)
            await asyncio.gather(*(self._call("delete_object", **place) for place in places))
        if await self._is_file(path):
            await self._call("delete_object", **self._object(path))

    async def aclose(self) -> None:
        await self._connection.aclose()

    async def _is_file(self, path: str) -> bool:
        key = self._object(path)["Key"]
        page = await self._call("list_objects_v2", Bucket=self._bucket, Prefix=key, MaxKeys=1)
        return any(found["Key"] == key for found in page.get("Contents", ()))

    async def _listing(self, folder: str, **options: str) -> dict[str, str]:
        """The ETag of each object under a folder, by the rest of its name."""
        prefix = f"{self._object(folder)['Key']}/".lstrip("/")
        listed: dict[str, str] = {}
        while True:
            page = await self._call(
                "list_objects_v2", Bucket=self._bucket, Prefix=prefix, MaxKeys=BATCH, **options
            )
            listed |= {item["Key"]: item["ETag"].strip('"') for item in page.get("Contents", ())}
            listed |= {item["Prefix"]: "" for item in page.get("CommonPrefixes", ())}
            if not page["IsTruncated"]:
                return {key.removeprefix(prefix): tag for key, tag in listed.items()}
            options["ContinuationToken"] = page["NextContinuationToken"]

    async def _call(self, operation: str, **arguments: Any) -> Any:
        return await self._connection.ask(lambda s3: getattr(s3, operation)(**arguments))

    def _object(self, path: str) -> dict[str, Any]:
        return {"Bucket": self._bucket, "Key": f"{self._prefix}/{check_inside(path)}".strip("/")}
