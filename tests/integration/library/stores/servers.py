"""Real servers on loopback. Each gives the settings that reach it, and keeps its data in `home`."""

import json
import sys
import sysconfig
from contextlib import closing, contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path

from tests.programs import (
    answers,
    bare_environment,
    free_ports,
    installed,
    listens,
    serving,
    unavailable,
)

PASSWORD = "not-a-real-secret"
BUCKET = "documents"


@contextmanager
def valkey(home, port=None):
    port = port or free_ports(1)[0]
    command = [installed("valkey-server 9.*", "valkey-server"), "--bind", "127.0.0.1"]
    command += ["--port", str(port), "--requirepass", PASSWORD, "--save", ""]
    with serving(command, bare_environment(home), lambda: listens(port)):
        yield {"cache_backend": "redis", "cache_redis_url": f"redis://:{PASSWORD}@127.0.0.1:{port}"}


@contextmanager
def meilisearch(home):
    host = f"127.0.0.1:{free_ports(1)[0]}"
    command = [installed("meilisearch 1.*", "meilisearch"), "--no-analytics", "--http-addr", host]
    command += ["--master-key", PASSWORD]
    with serving(command, bare_environment(home), lambda: answers(f"http://{host}/health")):
        yield {"meilisearch_url": f"http://{host}", "meilisearch_api_key": PASSWORD}


@contextmanager
def chroma(home):
    (port,) = free_ports(1)
    url, program = f"http://127.0.0.1:{port}", Path(sysconfig.get_path("scripts"), "chroma")
    command = [program, "run", "--path", home / "data", "--host", "127.0.0.1", "--port", str(port)]
    environment = bare_environment(home) | {"ANONYMIZED_TELEMETRY": "False"}
    with serving(command, environment, lambda: answers(f"{url}/api/v2/heartbeat")):
        yield {"vector_db_type": "chromadb", "vector_db_url": url}


@contextmanager
def seaweedfs(home):
    parts = ("master", "volume", "filer", "s3")
    names = [f"{part}.{port}" for part in parts for port in ("port", "port.grpc")]
    ports = dict(zip(names, free_ports(len(names)), strict=True))
    user = {"name": "tests", "credentials": [{"accessKey": "tests", "secretKey": PASSWORD}]}
    (home / "s3.json").write_text(json.dumps({"identities": [user | {"actions": ["Admin"]}]}))
    options = "server -dir=. -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false -s3"
    options += " -s3.config=s3.json -s3.port.iceberg=0 -master.volumeSizeLimitMB=64 -volume.max=30"
    options += " -master.peers=none -filer.localSocket=filer.sock -s3.localSocket=s3.sock"
    command = [installed("seaweedfs 4.*", "weed"), *options.split()]
    command += [f"-{name}={port}" for name, port in ports.items()]
    settings = {
        "output_writer": "s3",
        "output_s3_endpoint_url": f"http://127.0.0.1:{ports['s3.port']}",
        "output_s3_bucket": BUCKET,
        "output_s3_region": "us-east-1",
        "output_s3_access_key": "tests",
        "output_s3_secret_key": PASSWORD,
    }

    def stores_objects():
        """It listens some time before its parts have found each other."""
        from botocore.exceptions import BotoCoreError, ClientError

        with suppress(BotoCoreError, ClientError), closing(s3_client(settings)) as s3:
            if not s3.list_buckets()["Buckets"]:
                s3.create_bucket(Bucket=BUCKET)
            s3.put_object(Bucket=BUCKET, Key="ready", Body=bytes(100_000))
            return s3.delete_object(Bucket=BUCKET, Key="ready")
        return False

    with serving(
        command, bare_environment(home), lambda: listens(ports["s3.port"]) and stores_objects()
    ):
        yield settings
    for part in parts:  # no option moves these
        Path(f"/tmp/seaweedfs-{part}-grpc-{ports[f'{part}.port.grpc']}.sock").unlink(
            missing_ok=True
        )


def s3_client(settings):
    import boto3

    keys = settings["output_s3_access_key"], settings["output_s3_secret_key"]
    session = boto3.Session(*keys, region_name=settings["output_s3_region"])
    return session.client("s3", endpoint_url=settings["output_s3_endpoint_url"])


@contextmanager
def bolt(home):
    if not find_spec("arcadedb_embedded"):
        unavailable("arcadedb-embedded is not installed")
    ports = free_ports(2)
    script = Path(__file__).with_name("bolt_server.py")
    command = [sys.executable, "-P", script, *map(str, ports), PASSWORD]
    with serving(command, bare_environment(home), (home / "ready").exists):
        yield {
            "graph_db_type": "neo4j",
            "graph_db_uri": f"bolt://127.0.0.1:{ports[0]}",
            "graph_db_user": "root",
            "graph_db_password": PASSWORD,
        }
