"""The network between a browser and a test's own server: a relay on the loopback address that can be made to fail."""

import select
import socket
import socketserver
import threading
from contextlib import suppress
from urllib.parse import urlsplit

PROXY_PAGE = b"<html><body><h1>The proxy's own page</h1></body></html>"
# "refused" hangs up, "hung" swallows requests, and "deaf" delivers them but loses the replies.
FAULTS = ("refused", "hung", "deaf", "bad gateway", "sign-in page")
_PROXY_STATUS = {"bad gateway": b"502 Bad Gateway", "sign-in page": b"200 OK"}


class Line(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 64

    def __init__(self, server_url):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.far_end = ("127.0.0.1", urlsplit(server_url).port)
        self.fault = None

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Relay(socketserver.BaseRequestHandler):
    def handle(self):
        with suppress(OSError), socket.create_connection(self.server.far_end) as server:
            for end in (self.request, server):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._relay(self.request, server)

    def _relay(self, browser, server):
        while True:
            source = select.select([browser, server], [], [])[0][0]
            data, fault = source.recv(65536), self.server.fault
            if not data:
                return
            if fault is None or (fault == "deaf" and source is browser):
                (server if source is browser else browser).sendall(data)
                continue
            if fault == "hung":
                while browser.recv(65536):
                    pass
            elif fault in _PROXY_STATUS and source is browser:
                head = b"HTTP/1.1 %b\r\nContent-Type: text/html\r\nContent-Length: %d\r\nConnection: close\r\n\r\n"
                browser.sendall(head % (_PROXY_STATUS[fault], len(PROXY_PAGE)) + PROXY_PAGE)
            return
