"""The stand-in server: answers from a function, misbehaves on cue, and logs every call.

with StandIn(lambda system, user, schema: {"claims": []}) as server:
    server.script(Fail(429, headers={"Retry-After": "1"}), Say("not JSON"))
    settings = Settings(**server.settings("openai"))
"""

import json
import math
import socket
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from tests.standins.formats import Prompt, Usage, format_of

KEY = "sk-stand-in-0123456789"
PROVIDERS = ("anthropic", "openai", "google", "ollama")
MODELS = {
    "anthropic": "claude-haiku-4-5",
    "openai": "gpt-4o-mini",
    "google": "gemini-2.5-flash",
    "ollama": "llama3.2:3b",
}
CHARACTERS_PER_TOKEN = 4


@dataclass
class Say:
    """Reply with status 200. `text` is a string, None, or a function of the right answer."""

    text: str | Callable[[str], str] | None = str
    stop: str = "end"
    usage: bool = True
    prompt_tokens: int | None = None
    cached_tokens: int = 0


@dataclass
class Fail:
    """Reply with an error, in the shape that the provider gives its errors."""

    status: int
    message: str = "Something went wrong"
    code: str | None = None
    headers: dict[str, str] = field(default_factory=dict)


@dataclass
class Raw:
    """Reply with exactly this JSON value, or these bytes."""

    body: Any
    status: int = 200


class Stall:
    """Accept the request and never answer."""


class Drop:
    """Close the connection without answering."""


@dataclass
class Call:
    number: int
    """Counts from 1, in order of arrival."""
    prompt: Prompt
    body: dict
    headers: dict[str, str]
    prompt_tokens: int
    in_flight: int
    """How many calls were open when this one arrived, itself included."""
    started: float
    ended: float | None = None
    status: int | None = None
    output_tokens: int = 0


def count_tokens(text):
    return math.ceil(len(text) / CHARACTERS_PER_TOKEN)


class StandIn:
    """`answer(system, user, schema)` returns the JSON value of a reply.

    `delay` is seconds, or a function of the `Call`. `fault(call)` returns a `Say`, `Fail`, `Raw`,
    `Stall` or `Drop`, or None to answer properly. All three can be changed while it runs.
    """

    def __init__(self, answer, *, delay=0.0, fault=lambda call: None):
        self.answer = answer
        self.delay = delay
        self.fault = fault
        self.calls: list[Call] = []
        self.in_flight = 0
        self.models = set(MODELS.values())
        """What a look-up finds. Only Ollama's adapter looks a model up before it calls."""
        self.context_length = 131072
        self.architecture = "llama"
        self.capabilities = ["completion", "vision"]
        self._script = deque()
        self._lock = threading.Lock()
        self._closing = threading.Event()
        self._http = _Server(("127.0.0.1", 0), _Handler)
        self._http.stand_in = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        self._closing.set()
        self._http.shutdown()
        self._http.server_close()

    def script(self, *faults):
        """Give the next calls these outcomes, one each. None answers properly."""
        self._script.extend(faults)

    def base_url(self, provider):
        return f"{self.url}/{provider}" + ("/v1" if provider == "openai" else "")

    def settings(self, provider="openai", **others):
        """Settings, by field name, that send every agent here and keep the waits short."""
        key = {} if provider == "ollama" else {f"{provider}_api_key": KEY}
        return {
            "llm_default_provider": provider,
            "llm_default_model": MODELS[provider],
            f"{provider}_base_url": self.base_url(provider),
            "llm_backoff_seconds": 0.002,
            **key,
            **others,
        }

    def environment(self, provider="openai", **others):
        """The same settings, as environment variables."""
        return {k.upper(): str(v) for k, v in self.settings(provider, **others).items()}

    @property
    def most_in_flight(self):
        return max((call.in_flight for call in self.calls), default=0)

    @property
    def prompt_tokens(self):
        """The prompt tokens of the calls that were answered, schemas included."""
        return sum(call.prompt_tokens for call in self.calls if call.status == 200)

    def respond(self, path, body, headers):
        """Return a status, a body and headers; or None to hang up."""
        if self._closing.is_set():
            return None
        wire = format_of(path)
        if body is None or path.endswith("/api/show"):
            return self._look_up(wire, body["model"] if body else path.rpartition("/")[2], headers)
        call, scripted = self._arrive(wire.prompt(path, body), body, headers)
        try:
            outcome = scripted or self.fault(call) or Say()
            if not isinstance(outcome, Fail):
                self._closing.wait(self.delay(call) if callable(self.delay) else self.delay)
            response = self._act(wire, call, outcome)
            call.status = response and response[0]
            return response
        finally:
            with self._lock:
                self.in_flight -= 1
                call.ended = time.monotonic()

    def _arrive(self, prompt, body, headers):
        schema = json.dumps(prompt.native_schema, separators=(",", ":"))
        tokens = count_tokens(prompt.system + prompt.user + schema * bool(prompt.native_schema))
        with self._lock:
            self.in_flight += 1
            number = len(self.calls) + 1
            call = Call(number, prompt, body, headers, tokens, self.in_flight, time.monotonic())
            self.calls.append(call)
            return call, self._script.popleft() if self._script else None

    def _act(self, wire, call, outcome):
        match outcome:
            case Fail(status, message, code, headers):
                return status, wire.error(status, message, code), headers
            case Raw(body, status):
                return status, body, {}
            case Say(text):
                if callable(text):
                    text = text(self._right_answer(call.prompt))
                call.output_tokens = count_tokens(text or "")
                read = outcome.prompt_tokens or call.prompt_tokens
                usage = Usage(read, call.output_tokens, outcome.cached_tokens)
                reported = usage if outcome.usage else None
                return 200, wire.reply(call.prompt.model, text, outcome.stop, reported), {}
            case Stall():
                self._closing.wait()
        return None

    def _right_answer(self, prompt):
        if prompt.schema is None:
            return "OK"
        answer = self.answer(prompt.system, prompt.user, prompt.schema)
        return json.dumps(answer, ensure_ascii=False)

    def _look_up(self, wire, model, headers):
        if wire.name != "ollama" and not any(KEY in value for value in headers.values()):
            return 401, wire.error(401, "Invalid key", None), {}
        if model in ("models", "tags"):
            can = {"supportedGenerationMethods": ["generateContent"]}
            listed = [{"id": n, "name": n, "model": n, **can} for n in sorted(self.models)]
            return 200, {"data": listed, "models": listed}, {}
        if model not in self.models:
            return 404, wire.error(404, f"model '{model}' not found", None), {}
        facts = {"general.architecture": self.architecture}
        facts[f"{self.architecture}.context_length"] = self.context_length
        return 200, {"name": model, "model_info": facts, "capabilities": self.capabilities}, {}


class _Server(ThreadingHTTPServer):
    request_queue_size = 256
    stand_in: StandIn

    def server_bind(self):
        # The inherited method asks the resolver for this machine's name.
        self.socket.bind(self.server_address)
        self.server_port = self.socket.getsockname()[1]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def handle(self):
        self.connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        # A client that timed out or was killed has hung up.
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self):
        self._serve(None)

    def do_POST(self):
        self._serve(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))

    def _serve(self, body):
        received = {name.lower(): value for name, value in self.headers.items()}
        response = self.server.stand_in.respond(self.path.partition("?")[0], body, received)
        if response is None:
            self.close_connection = True
            return
        status, value, headers = response
        payload = value if isinstance(value, bytes) else json.dumps(value).encode()
        self.send_response(status)
        framing = {"Content-Type": "application/json", "Content-Length": str(len(payload))}
        for name, content in (framing | headers).items():
            self.send_header(name, content)
        self.end_headers()
        self.wfile.write(payload)

    def log_message(self, *_):
        pass
