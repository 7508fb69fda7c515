"""Reading `.env`, as any editor on any system saves it."""

import io
from pathlib import Path

from dotenv import dotenv_values

from ayextractor.core.encoding import decode_text
from ayextractor.core.errors import ConfigurationError

ENV_FILE = Path(".env")


def read_env_file(path: Path = ENV_FILE) -> dict[str, str]:
    """The file's values by lower-case name; none if there is no such file."""
    if not path.is_file():
        return {}
    try:
        text = decode_text(path.read_bytes())
    except OSError as error:
        raise ConfigurationError(f"{path} cannot be read ({error})") from None
    values = dotenv_values(stream=io.StringIO(text, newline=None))
    # An empty value before a comment, as in `KEY=  # why`, comes back as the comment.
    return {
        name.lower(): "" if value.startswith("# ") else value
        for name, value in values.items()
        if value is not None
    }
