"""A Ray cluster on loopback, in a process of its own, whose nodes are stopped by process id."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from tests.places import ROOT
from tests.programs import kill_family

PATIENCE_SECONDS = 300


def wait_for(condition, what):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return found


@dataclass
class Node:
    disk: Path
    """Its own folder for temporary files."""
    raylet: psutil.Process

    @property
    def runs_in_hand(self):
        with suppress(FileNotFoundError):  # a run has just ended
            return list(self.disk.glob("ayextractor-run-*/library/*/runs/*"))
        return []

    def kill(self):
        kill_family(self.raylet)


class Cluster:
    """A head and a worker node, with one CPU each."""

    def __enter__(self):
        # Not pytest's folder: the path of a socket may have only about a hundred characters.
        self.folder = Path(tempfile.mkdtemp(prefix="ray", dir="/tmp"))
        # Without this file, Ray asks the cloud metadata addresses which cloud it is on.
        (self.folder / "ray_bootstrap_config.yaml").write_text("{}")
        self.environment = {
            **{name: value for name, value in os.environ.items() if not name.startswith("RAY_")},
            "HOME": str(self.folder),
            "RAY_AUTH_TOKEN": secrets.token_hex(32),
            "RAY_TMPDIR": str(self.folder),
            "RAY_USAGE_STATS_ENABLED": "0",
            # Otherwise it looks for its own address by way of a public one.
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
            "RAY_memory_monitor_refresh_ms": "0",
            "RAY_worker_niceness": "0",  # or any other program on the machine starves the workers
        }
        self._keeper = psutil.Popen(
            [sys.executable, "-P", "-m", "tests.integration.batch.cluster"],
            env=self.environment | {"PYTHONPATH": os.pathsep.join([str(ROOT), *sys.path])},
            cwd=self.folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        try:
            self.address, raylets = json.loads(self._keeper.stdout.readline())
            self.head, self.worker = (
                Node(self.folder / name, psutil.Process(pid)) for name, pid in raylets.items()
            )
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        kill_family(self._keeper)
        self._keeper.communicate()
        shutil.rmtree(self.folder, ignore_errors=True)


def keep_cluster():
    """`ray start` adds no node to a cluster that is kept on loopback, but Ray's test kit does."""
    from ray import cluster_utils

    head = {"gcs_server_port": 0}
    cluster, raylets = cluster_utils.Cluster(), {}
    for name, options in {"head": head, "worker": {}}.items():
        Path(name).mkdir()
        os.environ["TMPDIR"] = str(Path(name).absolute())
        node = cluster.add_node(
            node_ip_address="127.0.0.1",
            include_dashboard=False,
            dashboard_agent_listen_port=0,
            **options,
        )
        raylets[name] = node.all_processes["raylet"][0].process.pid
    print(json.dumps([cluster.address, raylets]), flush=True)
    sys.stdin.read()  # ends with the tests, however they end
    for process in psutil.Process().children():
        kill_family(process)


if __name__ == "__main__":
    keep_cluster()
