"""The pace of the garbage collector and of NumPy, in the processes that this program owns."""

import atexit
import gc
import os

THRESHOLDS = (500_000, 4, 2)
"""Young objects are seldom scanned. The old are soon enough to free a finished book's tokens."""


def tune_process() -> None:
    """Call this before NumPy is imported."""
    # At Python's own pace, a fifth of the rules' time goes to scanning tokens that all live on.
    gc.set_threshold(*THRESHOLDS)
    atexit.register(gc.freeze)  # or the exit spends most of a second on the loaded models
    # Between small products, its threads would spin on the cores that the models need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
