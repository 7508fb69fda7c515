"""The checks on every request: its Host header, its origin, its token and its size."""

import secrets
from collections.abc import Mapping

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ayextractor.server.problems import problem

LOOPBACK_NAMES = ("127.0.0.1", "localhost", "[::1]")
MEGABYTE = 1 << 20
MAX_JSON_BYTES = MEGABYTE
COOKIE_SECONDS = 30 * 24 * 3600
HEADERS = {
    "content-security-policy": "; ".join(
        [
            "default-src 'none'",
            *(f"{kind}-src 'self'" for kind in ("script", "style", "font", "img", "connect")),
            "base-uri 'none'",
            "form-action 'none'",
            "frame-ancestors 'none'",
            "require-trusted-types-for 'script'",
        ]
    ),
    "cache-control": "no-store",
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "no-referrer",
    "x-content-type-options": "nosniff",
}


class Guard:
    def __init__(self, app: ASGIApp, token: str, upload_limits: Mapping[str, int]) -> None:
        """`upload_limits` gives the most bytes for each path that takes a file."""
        self._app = app
        self._token = token
        self._upload_limits = upload_limits

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        request = Request(scope)
        limit = self._upload_limits.get(scope["path"], 0) + MAX_JSON_BYTES
        refusal = _cross_site(request) or self._unauthorized(request) or _oversized(request, limit)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
                if not refusal and self._is_token(request.query_params.get("token")):
                    flags = f"Path=/; Max-Age={COOKIE_SECONDS}; HttpOnly; SameSite=Strict"
                    headers.append("set-cookie", f"{_cookie(request)}={self._token}; {flags}")
            await send(message)

        await (refusal or self._app)(scope, _limited(receive, limit), send_with_headers)

    def _unauthorized(self, request: Request) -> Response | None:
        offered = (
            request.query_params.get("token"),
            request.headers.get("authorization", "").removeprefix("Bearer "),
            request.cookies.get(_cookie(request)),
        )
        if any(map(self._is_token, offered)):
            return None
        fix = "each start gives the page a new address, so open the newest; `kgl ui` prints it"
        return _refusal(request, 401, "the token is missing or out of date", fix)

    def _is_token(self, offered: str | None) -> bool:
        return secrets.compare_digest((offered or "").encode(), self._token.encode())


def _cross_site(request: Request) -> Response | None:
    """Refuses DNS rebinding and cross-site requests."""
    host = request.headers.get("host", "")
    name, _, port = host.rpartition(":")
    if (name if port.isdecimal() else host).lower() not in LOOPBACK_NAMES:
        return _refusal(request, 403, "the Host header is not this machine", "use 127.0.0.1")
    from_elsewhere = request.headers.get("sec-fetch-site") in ("same-site", "cross-site")
    is_other_origin = request.headers.get("origin", f"http://{host}") != f"http://{host}"
    if is_other_origin or (from_elsewhere and _is_api(request)):
        return _refusal(request, 403, "the request comes from another site", None)
    return None


def _oversized(request: Request, limit: int) -> Response | None:
    declared = request.headers.get("content-length", "0")
    if declared.isdecimal() and int(declared) <= limit:
        return None
    return _refusal(request, 413, _too_large(limit), None)


def _limited(receive: Receive, limit: int) -> Receive:
    """A body that does not declare its size is counted as it arrives."""
    left = limit

    async def counted() -> Message:
        nonlocal left
        message = await receive()
        left -= len(message.get("body", b""))
        if left < 0:
            raise HTTPException(413, _too_large(limit))
        return message

    return counted


def _too_large(limit: int) -> str:
    allowed = limit - MAX_JSON_BYTES or MAX_JSON_BYTES
    return f"the request is over the size limit of {allowed / MEGABYTE:g} MB"


def _refusal(request: Request, status: int, cause: str, fix: str | None) -> Response:
    if _is_api(request):
        return problem(status, cause, fix)
    return PlainTextResponse(f"ayExtractor: {'; '.join(filter(None, (cause, fix)))}.\n", status)


def _is_api(request: Request) -> bool:
    return bool(request.scope["path"].startswith("/api/"))


def _cookie(request: Request) -> str:
    """Browsers share cookies among the ports of a host, so each server names its own."""
    return f"ayextractor_{request.scope['server'][1]}"
