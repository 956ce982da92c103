"""A plain static host on loopback, and the Pyodide that the tests build with."""

import os
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from tests import ROOT

LOCAL_COPY = ROOT.parent / "shared" / "pyodide"


def pyodide_source():
    """The folder or URL in DOWNHILL_PYODIDE, or a local copy, or None for Pyodide's own."""
    if LOCAL_COPY.is_dir():
        return os.environ.get("DOWNHILL_PYODIDE", str(LOCAL_COPY))
    return os.environ.get("DOWNHILL_PYODIDE")


class Handler(SimpleHTTPRequestHandler):
    def log_message(self, *details):
        pass

    def send_error(self, code, *details):
        self.server.refused.append(self.path)
        super().send_error(code, *details)

    def copyfile(self, source, target):
        content = source.read()
        if self.path.endswith(self.server.cut):
            content = content[: len(content) // 2]
        self.server.sent.append((self.path, len(content)))
        target.write(content)


class Host(ThreadingHTTPServer):
    """It sends no special headers, and records what it was asked for."""

    request_queue_size = 128

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), partial(Handler, directory=str(folder)))
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.sent = []  # (path, bytes)
        self.refused = []
        self.cut = ()  # how the paths end whose downloads break off half way

    def handle_error(self, request, address):
        """A page that is closed leaves its downloads unfinished."""


@contextmanager
def hosting(folder):
    with Host(folder) as host:
        Thread(target=host.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        try:
            yield host
        finally:
            host.shutdown()
