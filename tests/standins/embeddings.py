"""A loopback server that embeds as OpenAI, Ollama and Voyage do: by counting hashed words."""

import json
import re
import threading
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "sk-embedding-stand-in-0123456789"


def vector_of(text, size):
    vector = [0.0] * size
    for word in re.findall(r"\w+", text.lower()):
        vector[zlib.crc32(word.encode()) % size] += 1
    return vector


class EmbeddingServer(ThreadingHTTPServer):
    """`refuse(texts)` returns a status and a message, or None. `spoil` changes the vectors."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.size = 64
        self.requests = []
        self.refuse = lambda texts: None
        self.spoil = lambda vectors: vectors

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def settings(self, provider="ollama", **others):
        url = f"http://127.0.0.1:{self.server_port}"
        return {
            "embedding_provider": provider,
            "embedding_model": "counter",
            f"{provider}_base_url": url if provider == "ollama" else f"{url}/v1",
            **({} if provider == "ollama" else {f"{provider}_api_key": KEY}),
            "llm_backoff_seconds": 0.001,
            **others,
        }


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, is_ollama = self.server, self.path == "/api/embed"
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append(body)
        if refusal := server.refuse(body["input"]):
            status, message = refusal
            error = message if is_ollama else {"message": message}
            return self._send(status, {"error": error, "detail": message})
        vectors = server.spoil([vector_of(text, server.size) for text in body["input"]])
        if is_ollama:
            return self._send(200, {"model": body["model"], "embeddings": vectors})
        data = [{"object": "embedding", "index": n, "embedding": v} for n, v in enumerate(vectors)]
        return self._send(200, {"object": "list", "data": data, "usage": {"total_tokens": 1}})

    def _send(self, status, value):
        content = json.dumps(value).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass
