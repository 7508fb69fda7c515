"""Reading `.env`, as any editor on any system saves it, and changing it."""

import io
import re
from collections.abc import Mapping
from pathlib import Path

from dotenv import dotenv_values
from dotenv.parser import parse_stream

from ayextractor.core.encoding import decode_text
from ayextractor.core.errors import ConfigurationError
from ayextractor.core.files import write_atomically

ENV_FILE = Path(".env")


def read_env_file(path: Path = ENV_FILE) -> dict[str, str]:
    """The file's values by lower-case name; none if there is no such file."""
    values = dotenv_values(stream=io.StringIO(_text(path), newline=None))
    # An empty value before a comment, as in `KEY=  # why`, comes back as the comment.
    return {
        name.lower(): "" if value.startswith("# ") else value
        for name, value in values.items()
        if value is not None
    }


def update_env_file(values: Mapping[str, str], path: Path = ENV_FILE) -> None:
    """Set these names, keep every other line, and leave the file to its owner alone."""
    text = _text(path)
    kept = "".join(
        binding.original.string
        for binding in parse_stream(io.StringIO(text, newline=None))
        if (binding.key or "").upper() not in values
    )
    lines = [kept.rstrip("\n")] * bool(kept.strip())
    for name, value in values.items():
        is_plain = re.fullmatch(r"[\w.:/@+=-]+", value)
        quoted = "'" + re.sub(r"(['\\])", r"\\\1", value) + "'"
        lines.append(f"{name}={value if is_plain else quoted}")
    content = "\n".join([*lines, ""])
    write_atomically(path.resolve(), content.replace("\n", "\r\n") if "\r\n" in text else content)


def _text(path: Path) -> str:
    try:
        return decode_text(path.read_bytes()) if path.is_file() else ""
    except OSError as error:
        raise ConfigurationError(f"{path} cannot be read ({error})") from None
