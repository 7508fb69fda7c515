import json
import logging
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

from ayextractor.config import remote_log
from ayextractor.config.logs import JsonFormatter
from ayextractor.config.remote_log import RemoteLog


def test_lines_wait_while_the_collector_is_down_and_arrive_once(monkeypatch):
    statuses, taken, recovered = [503, 429], [], threading.Event()

    class Collector(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            status = statuses.pop() if statuses else 200
            if status == 200:
                taken.extend(json.loads(line)["message"] for line in body.splitlines())
                recovered.set()
            self.send_response(status)
            self.end_headers()

    monkeypatch.setattr(remote_log, "PAUSE_SECONDS", 0.01)
    monkeypatch.setattr(remote_log, "TIMEOUT_SECONDS", 60)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Collector) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        handler = RemoteLog(f"http://127.0.0.1:{server.server_port}", logging.WARNING)
        handler.setFormatter(JsonFormatter())
        handler.handle(logging.makeLogRecord({"msg": "first\nof two"}))
        assert recovered.wait(60)
        handler.handle(logging.makeLogRecord({"msg": "last"}))
        handler.close()
        server.shutdown()
    assert taken == ["first\nof two", "last"]
