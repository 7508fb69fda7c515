"""A port in front of a server that is down, silent or open, as a test wishes."""

import socket
import threading
from contextlib import suppress
from urllib.parse import urlsplit


class Gate:
    """At first it refuses connections."""

    def __init__(self, url):
        self._target = urlsplit(url).port
        self._socket = socket.socket()
        self._socket.bind(("127.0.0.1", 0))
        self.url = url.replace(f":{self._target}", f":{self._socket.getsockname()[1]}")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        self._socket.close()

    def fall_silent(self):
        self._socket.listen(64)

    def open(self):
        self._socket.listen(64)
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with suppress(OSError):
            while True:
                ends = (
                    self._socket.accept()[0],
                    socket.create_connection(("127.0.0.1", self._target)),
                )
                for pair in (ends, ends[::-1]):
                    threading.Thread(target=relay, args=pair, daemon=True).start()


def relay(source, sink):
    with suppress(OSError), source:
        sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        while data := source.recv(65536):
            sink.sendall(data)
        sink.shutdown(socket.SHUT_RDWR)
