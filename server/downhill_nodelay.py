"""A Jupyter server extension that sends a kernel's messages to the browser at once.

By default, TCP holds each small message until the last is acknowledged, which costs a frame 40 ms.
This file is installed apart from `lessons`, so that the server need not import matplotlib.
"""

from typing import Any


def _load_jupyter_server_extension(server: Any) -> None:
    settings = server.web_app.settings
    Usual: Any = settings["kernel_websocket_connection_class"]

    class Connection(Usual):  # type: ignore[misc]
        def connect(self) -> Any:
            self.websocket_handler.set_nodelay(True)
            return super().connect()

    settings["kernel_websocket_connection_class"] = Connection
