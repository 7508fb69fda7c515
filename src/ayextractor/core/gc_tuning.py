"""The garbage collector's pace in the processes that this program owns."""

import atexit
import gc

ALLOCATIONS_A_COLLECTION = 500_000


def collect_seldom() -> None:
    """At Python's own pace, a fifth of the rules' time goes to scanning tokens that all live on."""
    gc.set_threshold(ALLOCATIONS_A_COLLECTION)
    atexit.register(gc.freeze)  # or the exit spends most of a second on the loaded models
