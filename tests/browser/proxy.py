"""A loopback proxy that stands for a distant or unreliable network."""

import asyncio
import threading


class Proxy:
    """Passes connections on to a loopback port, adding `delay` seconds to each round trip."""

    def __init__(self, target, delay=0.0):
        self.target, self.delay = target, delay
        self._up, self._writers = True, set()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._server = self._run(asyncio.start_server(self._join, "127.0.0.1", 0))
        self.port = self._server.sockets[0].getsockname()[1]

    def _run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()

    async def _join(self, reader, writer):
        ends = {writer}
        try:
            if self._up:
                far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self.target)
                ends.add(far_writer)
            if self._up:  # It may have been cut in the meantime.
                self._writers |= ends
                await asyncio.gather(self._pass(reader, far_writer), self._pass(far_reader, writer))
        finally:
            self._writers -= ends
            for end in ends:
                end.close()

    async def _pass(self, reader, writer):
        queue = asyncio.Queue()

        async def deliver():
            while item := await queue.get():
                await asyncio.sleep(item[0] - self._loop.time())
                if not writer.is_closing():
                    writer.write(item[1])
            writer.close()

        delivery = asyncio.create_task(deliver())
        try:
            while data := await reader.read(1 << 16):
                queue.put_nowait((self._loop.time() + self.delay / 2, data))
        except ConnectionError:
            pass
        queue.put_nowait(None)
        await delivery

    def cut(self):
        """Drop every connection, and refuse new ones."""

        async def drop():
            self._up = False
            for writer in self._writers:
                writer.transport.abort()

        self._run(drop())

    def mend(self):
        self._up = True

    def close(self):
        async def finish():
            # A server that closes while it accepts a connection leaves that one open.
            self._loop.remove_reader(self._server.sockets[0].fileno())
            while tasks := asyncio.all_tasks() - {asyncio.current_task()}:
                await asyncio.wait(tasks)  # A connection accepted just now starts another.
            self._server.close()

        self.cut()
        self._run(finish())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
