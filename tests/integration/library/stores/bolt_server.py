"""ArcadeDB as a server of Bolt and Cypher: `bolt_server.py BOLT_PORT HTTP_PORT PASSWORD`."""

import sys
from pathlib import Path

from arcadedb_embedded import create_server
from arcadedb_embedded.jvm import start_jvm

if __name__ == "__main__":
    bolt_port, http_port, password = sys.argv[1:]
    # By default it may register with its maker's support portal.
    quiet = ["-Darcadedb.support.autoRegister=false", "-Darcadedb.support.url="]
    start_jvm(heap_size="1g", jvm_args=[*quiet, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"])
    config = {
        "host": "127.0.0.1",
        "http_port": int(http_port),
        "server_plugins": "Bolt:com.arcadedb.bolt.BoltProtocolPlugin",
        "bolt_port": int(bolt_port),
        "bolt_defaultDatabase": "graph",
        "support_autoRegister": False,
        "serverMetrics": False,
    }
    server = create_server(str(Path.cwd()), root_password=password, config=config)
    server.start()
    server.create_database("graph")
    Path("ready").touch()
    sys.stdin.read()  # ends with the tests, however they end
    server.stop()
