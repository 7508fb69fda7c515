"""The default install needs no compiler on any supported machine, as the lock file shows."""

import tomllib

import pytest
from packaging import tags
from packaging.markers import Marker
from packaging.utils import parse_wheel_filename

from tests.places import ROOT

PACKAGES = tomllib.loads((ROOT / "uv.lock").read_text(encoding="utf-8"))["package"]
PYTHONS = (11, 12, 13, 14)
OLDEST_GLIBC, OLDEST_MACOS = 28, (13, 0)


def linux(machine):
    platforms = [f"manylinux_2_{minor}_{machine}" for minor in range(5, OLDEST_GLIBC + 1)]
    return "linux", "Linux", machine, [*platforms, f"manylinux2014_{machine}"]


def macos(machine):
    return "darwin", "Darwin", machine, list(tags.mac_platforms(OLDEST_MACOS, machine))


MACHINES = {
    "Linux x86-64": linux("x86_64"),
    "Linux Arm": linux("aarch64"),
    "macOS Arm": macos("arm64"),
    "macOS Intel": macos("x86_64"),
    "Windows": ("win32", "Windows", "AMD64", ["win_amd64"]),
}


def installed(environment):
    """The packages that the project needs there, with no extra of its own."""
    found, pending, seen = {}, [{"name": "ayextractor"}], []
    while pending:
        need = pending.pop()
        if need in seen or ("marker" in need and not Marker(need["marker"]).evaluate(environment)):
            continue
        seen.append(need)
        (package,) = (
            each
            for each in PACKAGES
            if each["name"] == need["name"] and need.get("version") in (None, each.get("version"))
        )
        found[package["name"]] = package
        pending += package.get("dependencies", [])
        for extra in need.get("extra", []):
            pending += package["optional-dependencies"][extra]
    del found["ayextractor"]
    return found


@pytest.mark.parametrize("minor", PYTHONS)
@pytest.mark.parametrize("machine", MACHINES)
def test_every_default_dependency_has_a_wheel(machine, minor):
    sys_platform, system, processor, platforms = MACHINES[machine]
    packages = installed(
        {
            "os_name": "nt" if system == "Windows" else "posix",
            "sys_platform": sys_platform,
            "platform_system": system,
            "platform_machine": processor,
            "python_version": f"3.{minor}",
            "python_full_version": f"3.{minor}.9",
        }
    )
    fitting = {
        *tags.cpython_tags((3, minor), [f"cp3{minor}"], platforms),
        *tags.compatible_tags((3, minor), f"cp3{minor}", platforms),
    }

    def fits(wheel):
        return parse_wheel_filename(wheel["url"].rpartition("/")[2])[3] & fitting

    assert {"spacy", "cryptography"} <= packages.keys()
    assert {"torch", "onnxruntime", "scipy"}.isdisjoint(packages)
    assert [
        name for name, own in packages.items() if not any(map(fits, own.get("wheels", [])))
    ] == []
