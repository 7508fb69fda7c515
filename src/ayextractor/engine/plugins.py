"""Loading plugins: installed packages, and the folder that the user names."""

import importlib.util
import sys
import threading
from collections.abc import Callable
from functools import cache, partial
from importlib.metadata import EntryPoints, entry_points
from pathlib import Path

from ayextractor.core.errors import ConfigurationError
from ayextractor.core.hashing import sha256_hex

GROUP = "ayextractor.plugins"
PREFIX = "ayextractor_plugin_"

_loaded: set[str] = set()
_loading = threading.RLock()


def load_plugins(folder: Path | None) -> list[str]:
    """Import each plugin once, so that it registers what it offers. Return where they come from."""
    loaders: dict[str, Callable[[], object]] = {point.value: point.load for point in _installed()}
    loaders |= {str(path): partial(_import_file, path) for path in _files_in(folder)}
    with _loading:
        for name, load in loaders.items():
            if name not in _loaded:
                _load(name, load)
    return list(loaders)


def is_from_a_plugin(thing: type) -> bool:
    """Whether another process, given the same settings, would load it too."""
    package = thing.__module__.partition(".")[0]
    installed = (point.module.partition(".")[0] for point in _installed())
    return package.startswith(PREFIX) or package in installed


@cache
def _installed() -> EntryPoints:
    return entry_points(group=GROUP)


def _files_in(folder: Path | None) -> list[Path]:
    if folder is None:
        return []
    if not folder.is_dir():
        raise ConfigurationError(f"PLUGINS_DIR names {folder}, which is no folder")
    found = [*folder.glob("*.py"), *(path.parent for path in folder.glob("*/__init__.py"))]
    return sorted(path.resolve() for path in found if not path.name.startswith(("_", ".")))


def _load(name: str, load: Callable[[], object]) -> None:
    _loaded.add(name)  # first, as the plugin may itself call what loads the plugins
    try:
        load()
    except Exception as error:
        _loaded.discard(name)
        raise ConfigurationError(
            f"the plugin {name} cannot be loaded: {type(error).__name__}: {error}",
            fix="correct or remove it",
        ) from error


def _import_file(path: Path) -> None:
    # Under a name of its own, so that a plugin called json.py hides no other module.
    name = f"{PREFIX}{sha256_hex(str(path))[:12]}"
    file = path / "__init__.py" if path.is_dir() else path
    spec = importlib.util.spec_from_file_location(name, file)
    assert spec is not None and spec.loader is not None
    sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[name])
