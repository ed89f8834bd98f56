"""Long work in the background of a server, with its progress, which can be cancelled."""

from collections.abc import Callable
from concurrent.futures import CancelledError
from threading import Event, Semaphore, Thread

from abcft_core.errors import AbcftError
from abcft_core.progress import Progress

_SLOTS = Semaphore(2)
"""However many visitors ask, a server reads this many sets at a time."""


class Job:
    """Work on a thread of its own, which goes on while its owner looks at other pages."""

    def __init__(self, work: Callable[[Progress], object], reads: bool) -> None:
        self.reads, self.step = reads, (0.0, "Starting on the text")
        self.error: Exception | None = None
        self._cancelled, self._ended = Event(), Event()
        Thread(target=self._run, args=[work], daemon=True).start()

    @property
    def running(self) -> bool:
        return not self._ended.is_set()

    @property
    def stopped(self) -> bool:
        """Whether it was cancelled before it was done."""
        return isinstance(self.error, CancelledError)

    def cancel(self) -> None:
        self._cancelled.set()
        self.step = self.step[0], "Stopping"

    def wait(self, seconds: float | None = None) -> None:
        self._ended.wait(seconds)

    def _run(self, work: Callable[[Progress], object]) -> None:
        try:
            while not _SLOTS.acquire(timeout=0.5):
                self._report(0, "Waiting for another reading to end")
            try:
                work(self._report)
            finally:
                _SLOTS.release()
        except AbcftError as error:
            # A copy, since the traceback would keep all that the work had built.
            self.error = type(error)(*error.args)
        except CancelledError:
            self.error = CancelledError()
        except Exception as error:  # A bug, which the page raises.
            self.error = error
        finally:
            self._ended.set()

    def _report(self, share: float, step: str) -> None:
        if share < 1 and self._cancelled.is_set():
            raise CancelledError
        self.step = min(max(float(share), 0.0), 1.0), step
