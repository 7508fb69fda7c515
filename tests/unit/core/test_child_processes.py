import subprocess
import sys

WORKER = """
import os
from ayextractor.core.child_processes import take_pipes
orders, replies = take_pipes()
print("a library reads", os.read(0, 100), flush=True)
replies.write(orders.read())
replies.flush()
"""


def test_a_workers_libraries_can_touch_neither_its_orders_nor_its_replies():
    done = subprocess.run([sys.executable, "-c", WORKER], input=b"order", capture_output=True)
    assert (done.stdout, done.stderr.strip()) == (b"order", b"a library reads b''")
