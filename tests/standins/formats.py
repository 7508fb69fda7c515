"""The four wire formats: how each states a request, a reply and an error."""

import base64
import json
import re
from dataclasses import dataclass, field

_SCHEMA_IN_WORDS = re.compile(r"of this schema:\n(\{.*\})\Z", re.DOTALL)


@dataclass
class Prompt:
    """A request, in the same terms for every format."""

    provider: str
    model: str
    system: str
    user: str
    native_schema: dict | None
    max_tokens: int | None
    images: list[bytes] = field(default_factory=list)

    @property
    def schema(self):
        """The schema asked for, natively or in words. Its `title` names the reply's class."""
        in_words = _SCHEMA_IN_WORDS.search(self.system)
        return self.native_schema or (json.loads(in_words[1]) if in_words else None)


@dataclass
class Usage:
    prompt: int
    output: int
    cached: int = 0


def _text(content):
    if isinstance(content, list):
        return "".join(part.get("text", "") for part in content)
    return content or ""


def _parts(content, kind):
    return [part for part in content if part["type"] == kind] if isinstance(content, list) else []


def _system(messages):
    return "\n".join(_text(each["content"]) for each in messages if each["role"] == "system")


class OpenAI:
    name = "openai"
    stops = (("end", "stop"), ("length", "length"), ("refusal", "content_filter"))

    def prompt(self, path, body):
        last = body["messages"][-1]["content"]
        urls = [part["image_url"]["url"] for part in _parts(last, "image_url")]
        return Prompt(
            self.name,
            body["model"],
            _system(body["messages"]),
            _text(last),
            body.get("response_format", {}).get("json_schema", {}).get("schema"),
            body.get("max_completion_tokens") or body.get("max_tokens"),
            [base64.b64decode(url.partition("base64,")[2]) for url in urls],
        )

    def reply(self, model, text, stop, usage):
        message = {"role": "assistant", "content": text}
        return {
            "id": "chatcmpl-1",
            "object": "chat.completion",
            "created": 0,
            "model": model,
            "choices": [
                {"index": 0, "message": message, "finish_reason": dict(self.stops).get(stop, stop)}
            ],
            "usage": usage
            and {
                "prompt_tokens": usage.prompt,
                "completion_tokens": usage.output,
                "total_tokens": usage.prompt + usage.output,
                "prompt_tokens_details": {"cached_tokens": usage.cached} if usage.cached else None,
            },
        }

    def error(self, status, message, code):
        return {"error": {"message": message, "type": "error", "param": None, "code": code}}


class Anthropic:
    name = "anthropic"
    stops = (("end", "end_turn"), ("length", "max_tokens"), ("refusal", "refusal"))

    def prompt(self, path, body):
        last = body["messages"][-1]["content"]
        return Prompt(
            self.name,
            body["model"],
            _text(body.get("system")),
            _text(last),
            body.get("output_config", {}).get("format", {}).get("schema"),
            body["max_tokens"],
            [base64.b64decode(part["source"]["data"]) for part in _parts(last, "image")],
        )

    def reply(self, model, text, stop, usage):
        return {
            "id": "msg_1",
            "type": "message",
            "role": "assistant",
            "model": model,
            "content": [] if text is None else [{"type": "text", "text": text}],
            "stop_reason": dict(self.stops).get(stop, stop),
            "usage": usage
            and {
                "input_tokens": usage.prompt - usage.cached,
                "output_tokens": usage.output,
                "cache_read_input_tokens": usage.cached,
                "cache_creation_input_tokens": None,
            },
        }

    def error(self, status, message, code):
        return {"type": "error", "error": {"type": code or "api_error", "message": message}}


class Google:
    name = "google"
    stops = (("end", "STOP"), ("length", "MAX_TOKENS"), ("refusal", "SAFETY"))

    def prompt(self, path, body):
        parts = body["contents"][-1]["parts"]
        config = body.get("generationConfig", {})
        return Prompt(
            self.name,
            path.rpartition("/")[2].rpartition(":")[0],
            _text(body.get("systemInstruction", {}).get("parts")),
            _text(parts),
            config.get("responseJsonSchema"),
            config.get("maxOutputTokens"),
            [base64.urlsafe_b64decode(p["inlineData"]["data"]) for p in parts if "inlineData" in p],
        )

    def reply(self, model, text, stop, usage):
        content = {"role": "model", "parts": [] if text is None else [{"text": text}]}
        return {
            "modelVersion": model,
            "candidates": [{"content": content, "finishReason": dict(self.stops).get(stop, stop)}],
            "usageMetadata": usage
            and {
                "promptTokenCount": usage.prompt,
                "candidatesTokenCount": usage.output,
                "cachedContentTokenCount": usage.cached,
            },
        }

    def error(self, status, message, code):
        details = [{"reason": code}] if code else []
        return {"error": {"code": status, "message": message, "details": details}}


class Ollama:
    name = "ollama"

    def prompt(self, path, body):
        last = body["messages"][-1]
        return Prompt(
            self.name,
            body["model"],
            _system(body["messages"]),
            last.get("content", ""),
            body.get("format"),
            body.get("options", {}).get("num_predict"),
            [base64.b64decode(image) for image in last.get("images", [])],
        )

    def reply(self, model, text, stop, usage):
        counts = {"prompt_eval_count": usage.prompt, "eval_count": usage.output} if usage else {}
        return {
            "model": model,
            "message": {"role": "assistant", "content": text},
            "done": True,
            "done_reason": "length" if stop == "length" else "stop",
            **counts,
        }

    def error(self, status, message, code):
        return {"error": message}


def format_of(path):
    """The format that a path belongs to. `StandIn.settings` gives each provider its prefix."""
    formats = {each.name: each for each in (OpenAI(), Anthropic(), Google(), Ollama())}
    return formats[path.split("/")[1]]
