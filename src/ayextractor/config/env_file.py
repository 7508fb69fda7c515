"""Reading `.env`, as any editor on any system saves it."""

import codecs
import io
from pathlib import Path

from dotenv import dotenv_values

from ayextractor.core.errors import ConfigurationError

ENV_FILE = Path(".env")


def read_env_file(path: Path = ENV_FILE) -> dict[str, str]:
    """The file's values by lower-case name; none if there is no such file."""
    if not path.is_file():
        return {}
    try:
        text = _decode(path.read_bytes())
    except (OSError, UnicodeError) as error:
        raise ConfigurationError(
            f"{path} cannot be read ({error})", fix="save it as UTF-8"
        ) from None
    values = dotenv_values(stream=io.StringIO(text, newline=None))
    # An empty value before a comment, as in `KEY=  # why`, comes back as the comment.
    return {
        name.lower(): "" if value.startswith("# ") else value
        for name, value in values.items()
        if value is not None
    }


def _decode(content: bytes) -> str:
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        return content.decode("cp1252")
