"""Keeping secrets out of the words of other programs, which may echo what they were sent."""

from collections.abc import Iterable

from pydantic import BaseModel, SecretStr

LONGEST_DETAIL = 300
# A placeholder such as "x" is no secret, and blanking it would garble every message.
SHORTEST_SECRET = 5


def secrets_in(config: BaseModel | None) -> list[str]:
    return [value.get_secret_value() for _, value in config or () if isinstance(value, SecretStr)]


def redacted(message: str, secrets: Iterable[str | None]) -> str:
    for secret in secrets:
        if secret and len(secret) >= SHORTEST_SECRET:
            message = message.replace(secret, "[secret]")
    return message


def safe_detail(message: str, secrets: Iterable[str | None]) -> str:
    """One short, printable line without the secrets."""
    letters = (letter if letter.isprintable() else " " for letter in redacted(message, secrets))
    line = " ".join("".join(letters).split())
    return line if len(line) <= LONGEST_DETAIL else f"{line[:LONGEST_DETAIL]}…"


def revealed(secret: SecretStr | None) -> str | None:
    return (secret and secret.get_secret_value().strip()) or None
