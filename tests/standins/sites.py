"""A web server on loopback that stands in for sites, SearXNG, arXiv and GitHub."""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Page:
    body: str | bytes | dict = b""
    status: int = 200
    headers: dict = field(default_factory=dict)


def html(text, **others):
    body = f"<html><body><main><p>{text}</p></main></body></html>"
    return Page(body, headers={"Content-Type": "text/html; charset=utf-8"}, **others)


class Site(ThreadingHTTPServer):
    """`pages` maps a path to a `Page`, or to a function of the query that gives one."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.pages = {}
        self.requests = []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def asked(self, path):
        return [query for own, query, _ in self.requests if own == path]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        self.server.requests.append((url.path, query, self.headers))
        page = self.server.pages.get(url.path, Page(status=404))
        page = page(query) if callable(page) else page
        body = json.dumps(page.body) if isinstance(page.body, dict) else page.body
        body = body.encode() if isinstance(body, str) else body
        self.send_response(page.status)
        for name, value in {"Content-Length": len(body), **page.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
