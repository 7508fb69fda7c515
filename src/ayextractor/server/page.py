"""The built page. Every address outside the API is one of its views."""

from pathlib import Path

from fastapi import APIRouter, HTTPException
from fastapi.responses import FileResponse

from ayextractor.core.errors import AyExtractorError

STATIC_DIR = Path(__file__).parent / "static"
"""What `npm run build` makes of web/."""
# Windows takes these from its registry, where they are often wrong.
MEDIA_TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".woff2": "font/woff2",
}

router = APIRouter(include_in_schema=False)


def check_built() -> None:
    if not (STATIC_DIR / "index.html").is_file():
        raise AyExtractorError(
            "this install has no debugger page, because its build failed",
            fix="install it again with the network on, or in a checkout run `make install`",
        )


@router.get("/assets/{name}")
def asset(name: str) -> FileResponse:
    for file in STATIC_DIR.glob("assets/*"):
        if file.name == name:
            kept = {"cache-control": "private, max-age=31536000, immutable"}
            return FileResponse(file, headers=kept, media_type=MEDIA_TYPES.get(file.suffix))
    raise HTTPException(404, "there is no such file")


@router.get("/{view:path}")
def page(view: str) -> FileResponse:
    if view.startswith("api/"):
        raise HTTPException(404, "there is no such route; /api/v1/openapi.json lists them")
    check_built()
    return FileResponse(STATIC_DIR / "index.html", media_type="text/html")
