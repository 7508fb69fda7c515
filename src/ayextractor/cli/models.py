"""`models`: fetch now what would be fetched on first need."""

from typing import Annotated

import typer

from ayextractor.cli.options import Common


def models(
    common: Common,
    language: Annotated[
        list[str] | None,
        typer.Option(metavar="CODE", help="A language to parse: en (default) or fr. Repeatable."),
    ] = None,
    ocr: Annotated[bool, typer.Option("--ocr", help="Also Tesseract, for scans.")] = False,
) -> None:
    """Fetch the local models ahead of time, so that later runs need no network."""
    from ayextractor import api

    folder = api.fetch_models(language or ["en"], ocr=ocr, settings=common.settings)
    common.show({"models_dir": str(folder)}, f"The models are ready in {folder}.")
