"""The event loop of the MCP SDK and of HTTP. A server that needs neither never starts it."""

import threading
from collections.abc import Coroutine
from concurrent.futures import Future
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    import asyncio

T = TypeVar("T")

IMPORTING_SDK = threading.Lock()
"""Two threads that enter the SDK's circles of imports at different modules can deadlock."""
_STOPPING_SECONDS = 10


class EventLoop:
    """An asyncio loop on a thread of its own, which starts on first use."""

    def __init__(self) -> None:
        self._thread = threading.Thread(target=self._run, name="http", daemon=True)
        self._started: Future[tuple[asyncio.AbstractEventLoop, asyncio.Event]] = Future()
        self._starting = threading.Lock()
        self._stopped = False

    def get(self) -> "asyncio.AbstractEventLoop":
        """The running loop. Raises `ConnectionAbortedError` once it has been stopped."""
        with self._starting:
            if self._stopped:
                raise ConnectionAbortedError
            if not self._thread.ident:
                self._thread.start()
        return self._started.result()[0]

    def submit(self, work: Coroutine[Any, Any, T]) -> Future[T]:
        import asyncio

        return asyncio.run_coroutine_threadsafe(work, self.get())

    def stop(self) -> None:
        with self._starting:
            was_stopped, self._stopped = self._stopped, True
        if self._thread.ident and not was_stopped:
            loop, stopping = self._started.result()
            loop.call_soon_threadsafe(stopping.set)
            self._thread.join(_STOPPING_SECONDS)

    def _run(self) -> None:
        import asyncio

        async def until_stopped() -> None:
            stopping = asyncio.Event()
            self._started.set_result((asyncio.get_running_loop(), stopping))
            await stopping.wait()

        asyncio.run(until_stopped())
