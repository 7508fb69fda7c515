"""Every failure as one kind of JSON: its cause, and what to do."""

import logging

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from ayextractor.core.errors import (
    AyExtractorError,
    ConfigurationError,
    DocumentTooLarge,
    UnreadableDocument,
)
from ayextractor.engine.stored_run import RunNotFound
from ayextractor.library.lookup import NotInLibrary

log = logging.getLogger(__name__)


class OutOfReach(AyExtractorError):
    """A request names a file that the server may not read."""


STATUSES: list[tuple[type[AyExtractorError], int]] = [
    (OutOfReach, 403),
    (NotInLibrary, 404),
    (RunNotFound, 404),
    (DocumentTooLarge, 413),
    (UnreadableDocument, 422),
    (ConfigurationError, 422),
    (AyExtractorError, 409),
]


class Problem(BaseModel):
    cause: str
    fix: str | None


def problem(status: int, cause: str, fix: str | None = None) -> JSONResponse:
    printable = cause.encode(errors="replace").decode()
    return JSONResponse(Problem(cause=printable, fix=fix).model_dump(), status)


def explain_errors(app: FastAPI) -> None:
    for kind in (AyExtractorError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, _explained)


def _explained(_: Request, error: Exception) -> JSONResponse:
    match error:
        case AyExtractorError():
            status = next(status for kind, status in STATUSES if isinstance(error, kind))
            return problem(status, error.cause, error.fix)
        case RequestValidationError():
            # The refused values stay out, as one may be a password.
            faults = (f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors())
            return problem(422, "; ".join(faults))
        case HTTPException():
            return problem(error.status_code, error.detail)
    log.error("A request failed", exc_info=error)
    return problem(500, f"unexpected {type(error).__name__}", "the log has the traceback to report")
