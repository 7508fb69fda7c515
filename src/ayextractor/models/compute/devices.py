"""Whether a GPU library that a setting asks for can be used, and saying so once if it cannot."""

import importlib
import logging
from collections.abc import Callable
from functools import cache
from typing import TypeVar

from ayextractor.config.logs import NOTICE

log = logging.getLogger(__name__)

Result = TypeVar("Result")

PACKAGES = {
    "cuda": "ctranslate2",
    "cupy": "cupy-cuda12x",
    "torch": "a CUDA build of torch",
    "cuml": "cuml-cu12",
    "cugraph": "nx-cugraph-cu12",
}


@cache
def why_unusable(backend: str) -> str | None:
    """None if this GPU back end is installed and sees a device."""
    try:
        return None if _sees_a_device(backend) else "it sees no GPU"
    except ImportError:
        return f"it is not installed (install {PACKAGES[backend]})"
    except Exception as error:  # each library has its own error for a missing driver
        return f"it sees no GPU ({error})"


def is_usable(backend: str) -> bool:
    """Whether the name is that of a GPU back end that works here."""
    if backend not in PACKAGES:
        return False
    if reason := why_unusable(backend):
        _say(f"The CPU does the work of {backend}, as {reason}")
    return reason is None


def on_gpu(backend: str, work: Callable[[], Result]) -> Result | None:
    """The result of work on a GPU back end, or None if the CPU has to do it."""
    if not is_usable(backend):
        return None
    try:
        return work()
    except Exception as error:  # such as a device that is out of memory
        log.info("The GPU back end %s failed", backend, exc_info=True)
        _say(f"The CPU does the work of {backend}, as it failed with {type(error).__name__}")
        return None


@cache
def _say(message: str) -> None:
    log.log(NOTICE, message)


def _sees_a_device(backend: str) -> bool:
    if backend == "cuda":
        return bool(importlib.import_module("ctranslate2").get_cuda_device_count())
    if backend == "torch":
        return bool(importlib.import_module("torch").cuda.is_available())
    importlib.import_module("nx_cugraph" if backend == "cugraph" else backend)
    # cuML and nx-cugraph both depend on CuPy.
    return bool(importlib.import_module("cupy").cuda.runtime.getDeviceCount())
