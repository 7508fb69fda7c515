import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from ayextractor.models.local.batching import Batcher


@pytest.mark.parametrize("fails", [False, True])
def test_calls_that_wait_share_the_next_batch_and_its_outcome(fails):
    batches, started = [], threading.Event()

    def double(items):
        batches.append(items)
        started.set()
        while len(batches) == 1 and len(batcher._waiting) < 3:
            time.sleep(0.001)
        if fails and len(batches) > 1:
            raise MemoryError
        return [2 * item for item in items]

    batcher = Batcher(double)
    with ThreadPoolExecutor(4) as threads:
        first = threads.submit(batcher, [1])
        started.wait()
        later = [threads.submit(batcher, items) for items in ([2, 3], [], [4])]
    assert first.result() == [2]
    assert list(map(sorted, batches)) == [[1], [2, 3, 4]]
    if fails:
        assert all(isinstance(each.exception(), MemoryError) for each in later)
    else:
        assert [each.result() for each in later] == [[4, 6], [], [8]]
