"""Workers on a Ray cluster that is already running: an actor for each."""

import asyncio
import logging
import os
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from typing import Any
from urllib.parse import urlsplit

from ayextractor.batch.wire import Owner
from ayextractor.batch.worker import WorkerDied
from ayextractor.config.compute import ComputeSettings
from ayextractor.config.logs import NOTICE
from ayextractor.core.errors import ConfigurationError
from ayextractor.models.compute.devices import PACKAGES
from ayextractor.version import __version__

log = logging.getLogger(__name__)

CONNECT_SECONDS = 10
PATIENCE_SECONDS = 30
POLL_SECONDS = 5
STARTS = 3
CLIENT_PORT = 10001
LOOPBACK = ("localhost", "127.0.0.1", "::1")
ADDRESS_FIX = "give the head node's HOST:PORT, or ray://HOST:PORT from outside the cluster"


@contextmanager
def connected(address: str) -> Iterator["Cluster"]:
    """Connect for the length of the block, unless the program has a connection of its own."""
    host = None if address == "auto" else _reachable_host(address)
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    # Under `uv run`, Ray would upload the working folder, with any library and `.env` in it.
    os.environ.setdefault("RAY_ENABLE_UV_RUN_RUNTIME_ENV", "0")
    if host in LOOPBACK:
        # Otherwise Ray swaps it for the address by which this machine reaches the internet.
        os.environ.setdefault("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    try:
        import ray
    except ImportError:
        raise ConfigurationError(
            "a batch on a cluster needs Ray", fix="run pip install 'ayextractor[ray]'"
        ) from None
    if ray.is_initialized():
        yield Cluster(ray.cluster_resources())
        return
    try:
        ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
    except Exception as error:  # Ray has no root error for a connection that fails
        raise ConfigurationError(
            f"the Ray cluster at {address} cannot be joined ({_gist(error)})", fix=ADDRESS_FIX
        ) from error
    try:
        yield Cluster(ray.cluster_resources())
    finally:
        ray.shutdown()


def _reachable_host(address: str) -> str:
    """Ray itself would try for minutes, and takes some words as an order to start a cluster."""
    host, port = None, None
    with suppress(ValueError):
        parts = urlsplit(address if "://" in address else f"//{address}")
        if parts.scheme in ("", "ray"):
            host, port = parts.hostname, parts.port or (CLIENT_PORT if parts.scheme else None)
    if not host or not port:
        raise ConfigurationError(f"{address!r} is no address of a Ray cluster", fix=ADDRESS_FIX)
    try:
        socket.create_connection((host, port), CONNECT_SECONDS).close()
    except OSError as error:
        raise ConfigurationError(
            f"no Ray cluster answers at {address} ({error.strerror or error})",
            fix=f"start one with `ray start --head`, and {ADDRESS_FIX}",
        ) from None
    return host


@dataclass
class Cluster:
    resources: dict[str, float]
    has_started_one: bool = False
    has_said_it_waits: bool = False

    @property
    def cores(self) -> int:
        return max(int(self.resources.get("CPU", 0)), 1)

    def links(self, number: int, settings: ComputeSettings) -> list["ActorLink"]:
        """Actors get a share of a GPU only if the settings ask for one and the cluster has any."""
        import ray

        gpus = int(self.resources.get("GPU", 0))
        wanted = any(getattr(settings, name) in PACKAGES for name in ComputeSettings.model_fields)
        # Ray counts in steps of 0.0001, and one actor's share must come from one device.
        share = 10_000 // -(-number // gpus) / 10_000 if wanted and gpus else 0
        needs: Any = {"num_cpus": 1, "num_gpus": share, "scheduling_strategy": "SPREAD"}
        actor_class = ray.remote(Relay).options(max_concurrency=2, **needs)
        return [ActorLink(self, actor_class) for _ in range(number)]


class Relay:
    """The actor. It only passes messages, to and from a worker like any other."""

    def __init__(self) -> None:
        self._outbox: SimpleQueue[bytes] = SimpleQueue()
        self._owner = Owner(self._outbox.put)
        threading.Thread(target=self._serve, daemon=True).start()

    def version(self) -> str:
        return __version__

    def deliver(self, data: bytes) -> None:
        try:
            self._owner.receive(data)
        except Exception:
            log.exception("A message cannot be read")
            os._exit(1)

    def collect(self) -> list[bytes]:
        try:
            first = self._outbox.get(timeout=POLL_SECONDS)
        except Empty:
            return []
        return [first, *(self._outbox.get() for _ in range(self._outbox.qsize()))]

    def _serve(self) -> None:
        try:
            self._owner.serve()
        finally:
            os._exit(1)  # an actor that lived on without this thread would be waited for forever


class ActorLink:
    def __init__(self, cluster: Cluster, actor_class: Any) -> None:
        self._cluster = cluster
        self._actor_class = actor_class
        self._actor: Any = None

    async def ready(self) -> None:
        import ray

        for attempt in range(1, STARTS + 1):
            self._actor = self._actor or self._actor_class.remote()
            try:
                version = await self._started()
                break
            except ray.exceptions.RayError as error:
                self.close()
                if attempt == STARTS:
                    raise _not_installed(f"cannot start a worker ({_gist(error)})") from error
        if version != __version__:
            raise _not_installed(f"has ayextractor {version}")

    def send(self, data: bytes) -> None:
        if self._actor:
            self._actor.deliver.remote(data)

    async def receive(self) -> list[bytes]:
        import ray

        try:
            return await _value(self._actor.collect.remote())  # type: ignore[no-any-return]
        except ray.exceptions.RayError as error:
            log.info("An actor is lost: %s", error)
            self.close()
            raise WorkerDied("its worker or that worker's node was lost") from None

    def close(self) -> None:
        import ray

        actor, self._actor = self._actor, None
        if actor:
            ray.kill(actor)

    async def _started(self) -> Any:
        cluster, answer = self._cluster, _value(self._actor.version.remote())
        await asyncio.wait([answer], timeout=PATIENCE_SECONDS)
        if not (answer.done() or cluster.has_started_one or cluster.has_said_it_waits):
            cluster.has_said_it_waits = True
            log.log(NOTICE, "Waiting for the Ray cluster to have a free CPU")
        version = await answer
        cluster.has_started_one = True
        return version


def _value(reference: Any) -> asyncio.Future[Any]:
    return asyncio.wrap_future(reference.future())


def _not_installed(problem: str) -> ConfigurationError:
    return ConfigurationError(
        f"a node of the cluster {problem}",
        fix=f"run pip install 'ayextractor[ray]=={__version__}' on every node",
    )


def _gist(error: Exception) -> str:
    return (str(error).strip().splitlines() or [type(error).__name__])[-1].strip()
