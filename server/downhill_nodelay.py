"""A Jupyter server extension that clears the way between a kernel and its widgets.

This file is installed apart from `lessons`, so that the server need not import matplotlib.
"""

from asyncio import TimerHandle, get_running_loop
from typing import Any

from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection

BRIEF = 0.1  # seconds


class Connection(ZMQChannelsWebsocketConnection):
    busy: TimerHandle | None = None  # news of a widget's work, not yet sent

    def connect(self) -> Any:
        # By default, TCP holds a small message until the last is acknowledged, for up to 40 ms.
        self.websocket_handler.set_nodelay(True)
        return super().connect()

    def handle_outgoing_message(self, stream: str, outgoing_msg: list[Any]) -> None:
        """Say that a widget has made the kernel busy only if it stays so.

        Otherwise JupyterLab would redraw its status lights and its tab's icon for every frame.
        """
        send, unpack = super().handle_outgoing_message, self.session.unpack
        header, parent, _, content = self.session.feed_identities(outgoing_msg)[1][1:5]
        if unpack(header)["msg_type"] == "status" and unpack(parent).get("msg_type") == "comm_msg":
            self._drop_busy()
            if unpack(content)["execution_state"] == "busy":
                self.busy = get_running_loop().call_later(BRIEF, send, stream, outgoing_msg)
                return
        send(stream, outgoing_msg)

    def disconnect(self) -> Any:
        self._drop_busy()
        return super().disconnect()  # type: ignore[no-untyped-call]

    def _drop_busy(self) -> None:
        if self.busy:
            self.busy.cancel()


def _load_jupyter_server_extension(server: Any) -> None:
    settings, key = server.web_app.settings, "kernel_websocket_connection_class"
    if settings[key] is ZMQChannelsWebsocketConnection:  # A gateway, for one, has its own.
        settings[key] = Connection
