"""A stand-in for an ArangoDB server, written from the documentation of its HTTP interface."""

import base64
import itertools
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

from tests.standins import aql
from tests.standins.aql import Refusal

NAME = re.compile(r"[A-Za-z][\w-]{0,255}", re.ASCII)
KEY = re.compile(r"[\w\-:.@()+,=;$!*'%]{1,254}", re.ASCII)
DOCUMENTS, EDGES = 2, 3


class Collection(dict):
    def __init__(self, kind):
        self.kind = kind


class ArangoStandIn(ThreadingHTTPServer):
    def __init__(self, password):
        super().__init__(("127.0.0.1", 0), Handler)
        self.port = self.server_address[1]
        self.login = "Basic " + base64.b64encode(f"root:{password}".encode()).decode()
        self.databases = {"_system": {}}
        self.cursors = {}
        self.numbers = itertools.count(1)
        self.turn = threading.Lock()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def answer(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        try:
            with self.server.turn:
                status, body = self.route(json.loads(sent) if sent else None)
        except Refusal as refusal:
            status, body = refusal.body["code"], refusal.body
        if isinstance(body, dict):
            body = {"error": False, "code": status} | body
        content = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_DELETE = answer

    def log_message(self, *_):
        pass

    def route(self, body):
        if self.headers.get("Authorization") != self.server.login:
            raise Refusal(401, 11, "not authorized to execute this request")
        url = urlsplit(self.path)
        _, _, database, _, *path = map(unquote, url.path.split("/"))
        if database not in self.server.databases:
            raise Refusal(404, 1228, "database not found")
        self.collections, options = self.server.databases[database], dict(parse_qsl(url.query))
        match self.command, *path:
            case "POST", "database" if database == "_system":
                add(self.server.databases, body["name"], {})
                return 201, {"result": True}
            case "POST", "index":
                self.named(options["collection"])
                return 201, body | {"id": f"{options['collection']}/1", "isNewlyCreated": True}
            case "POST", "document", name:
                return self.insert(name, body, options.get("overwriteMode") == "replace")
            case "POST", "cursor":
                rows = aql.run(body["query"], body.get("bindVars", {}), self.named)
                return 201, self.page(rows, body.get("batchSize", 1000))
            case "POST", "cursor", cursor if cursor in self.server.cursors:
                return 200, self.page(*self.server.cursors.pop(cursor))
        return self.route_collections(path, body)

    def route_collections(self, path, body):
        match self.command, *path:
            case "GET", "collection":
                return 200, {"result": [*map(self.described, self.collections)]}
            case "POST", "collection":
                add(self.collections, body["name"], Collection(body.get("type", DOCUMENTS)))
                return 200, self.described(body["name"])
            case "GET", "collection", name, "count":
                return 200, self.described(name) | {"count": len(self.named(name))}
            case "DELETE", "collection", name:
                described = self.described(name)
                del self.collections[name]
                return 200, described
        raise Refusal(404, 404, f"unknown path {self.path}")

    def named(self, name):
        if name not in self.collections:
            raise Refusal(404, 1203, f"collection or view not found: {name}")
        return self.collections[name]

    def described(self, name):
        return {"id": name, "name": name, "isSystem": False, "type": self.named(name).kind}

    def insert(self, name, body, replaces):
        collection = self.named(name)

        def store(document):
            key = document.get("_key", str(next(self.server.numbers)))
            if not KEY.fullmatch(key):
                raise Refusal(400, 1221, "illegal document key")
            if key in collection and not replaces:
                raise Refusal(409, 1210, "unique constraint violated")
            ends = (document.get(end, "") for end in ("_from", "_to"))
            if collection.kind == EDGES and not all("/" in end for end in ends):
                raise Refusal(400, 1233, "edge attribute missing or invalid")
            marks = {"_id": f"{name}/{key}", "_key": key, "_rev": str(next(self.server.numbers))}
            collection[key] = document | marks
            return marks

        def store_or_tell(document):
            try:
                return store(document)
            except Refusal as refusal:
                return refusal.body

        return 202, [*map(store_or_tell, body)] if isinstance(body, list) else store(body)

    def page(self, rows, size):
        if len(rows) <= size:
            return {"result": rows, "hasMore": False}
        cursor = str(next(self.server.numbers))
        self.server.cursors[cursor] = rows[size:], size
        return {"result": rows[:size], "hasMore": True, "id": cursor}


def add(names, name, value):
    if not NAME.fullmatch(name):
        raise Refusal(400, 1208, "illegal name")
    if name in names:
        raise Refusal(409, 1207, "duplicate name")
    names[name] = value
