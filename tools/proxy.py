"""A slow and unreliable network, between two ports of this machine."""

import queue
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

# Bytes, each with the time at which they are due. No bytes means the end.
Parcels = queue.Queue[tuple[float, bytes]]


class Proxy:
    """It passes bytes to `port` and back, and adds `delay` seconds to each round trip."""

    def __init__(self, port: int, delay: float) -> None:
        self.port, self.delay, self.is_cut = port, delay, False
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._sockets: list[socket.socket] = []
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self) -> None:
        """Drop every connection with whatever is on its way, and take no more until `mend`."""
        self.is_cut = True
        while self._sockets:
            _hang_up(self._sockets.pop())

    def mend(self) -> None:
        self.is_cut = False

    def close(self) -> None:
        self.cut()
        _hang_up(self._listener)

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                self._connect(self._listener.accept()[0])

    def _connect(self, browser: socket.socket) -> None:
        try:
            server = socket.create_connection(("127.0.0.1", self.port))
        except OSError:
            _hang_up(browser)
            return
        self._sockets += [browser, server]
        if self.is_cut:
            self.cut()
        for source, sink in ((browser, server), (server, browser)):
            on_its_way: Parcels = queue.Queue()
            threading.Thread(target=self._take, args=(source, on_its_way), daemon=True).start()
            threading.Thread(target=_deliver, args=(on_its_way, sink), daemon=True).start()

    def _take(self, source: socket.socket, on_its_way: Parcels) -> None:
        with suppress(OSError):
            while data := source.recv(2**20):
                on_its_way.put((time.monotonic() + self.delay / 2, data))
        on_its_way.put((0, b""))


def _deliver(on_its_way: Parcels, sink: socket.socket) -> None:
    with suppress(OSError):
        sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        while (parcel := on_its_way.get())[1]:
            time.sleep(max(parcel[0] - time.monotonic(), 0))
            sink.sendall(parcel[1])
    _hang_up(sink)


def _hang_up(end: socket.socket) -> None:
    with suppress(OSError):
        end.shutdown(socket.SHUT_RDWR)
    end.close()


@contextmanager
def proxy_to(port: int, delay: float = 0.15) -> Iterator[Proxy]:
    proxy = Proxy(port, delay)
    try:
        yield proxy
    finally:
        proxy.close()
