"""Whether a GPU library that a setting asks for can be used, and saying so once if it cannot."""

import importlib
import logging
import os
from collections.abc import Callable
from functools import cache
from typing import TypeVar

from ayextractor.config.logs import NOTICE

log = logging.getLogger(__name__)

Result = TypeVar("Result")

CPU_PROVIDER, CUDA_PROVIDER = "CPUExecutionProvider", "CUDAExecutionProvider"
PACKAGES = {
    "cuda": "onnxruntime-gpu, in place of onnxruntime",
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


def onnx_providers(backend: str) -> list[str]:
    """The `providers` of an ONNX Runtime session, for GPU_EMBEDDING_BACKEND."""
    return [CUDA_PROVIDER, CPU_PROVIDER] if is_usable(backend) else [CPU_PROVIDER]


@cache
def _say(message: str) -> None:
    log.log(NOTICE, message)


def _sees_a_device(backend: str) -> bool:
    if backend == "cuda":
        return _onnx_sees_a_device()
    if backend == "torch":
        return bool(importlib.import_module("torch").cuda.is_available())
    importlib.import_module("nx_cugraph" if backend == "cugraph" else backend)
    # cuML and nx-cugraph both depend on CuPy.
    return bool(importlib.import_module("cupy").cuda.runtime.getDeviceCount())


def _onnx_sees_a_device() -> bool:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime
    from onnxruntime.datasets import get_example

    if CUDA_PROVIDER not in onnxruntime.get_available_providers():
        raise ImportError(CUDA_PROVIDER)
    # That list says how the package was built. A session drops a provider that does not start.
    session = onnxruntime.InferenceSession(get_example("sigmoid.onnx"), providers=[CUDA_PROVIDER])
    return CUDA_PROVIDER in session.get_providers()
