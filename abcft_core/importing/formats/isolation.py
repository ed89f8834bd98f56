"""Running a parser in a process of its own, so that a crash or a bloat ends only that process."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from math import inf
from threading import Event, Thread
from typing import Any

lazy import psutil

from abcft_core.errors import AbcftError
from abcft_core.progress import Progress


def isolated[T](
    work: Callable[..., T], *arguments: Any, progress: Progress, failure: str, memory: float = inf
) -> T:
    """`work(*arguments, progress)` or, if it dies, an error that says `failure`.

    It is ended once it takes `memory` bytes, or half of what the computer has free.
    """
    command = [sys.executable, "-P", "-m", __name__]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    pipe, done = subprocess.PIPE, Event()
    with subprocess.Popen(
        command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=environment
    ) as child:
        assert child.stdin and child.stdout
        Thread(target=_watch, args=(child.pid, memory, done), daemon=True).start()
        try:
            pickle.dump((work, arguments), child.stdin)
            child.stdin.close()
            while (message := pickle.load(child.stdout))[0] == "progress":
                progress(*message[1])
        except EOFError, BrokenPipeError, pickle.UnpicklingError:
            raise AbcftError(failure) from None
        finally:
            done.set()
            _end(child.pid)
    if message[0] == "error":
        raise message[1]
    return message[1]


def _watch(pid: int, memory: float, done: Event) -> None:
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        memory = min(memory, psutil.virtual_memory().available / 2)
        while not done.wait(0.01):
            if process.memory_info().rss > memory:
                _end(pid)


def _end(pid: int) -> None:
    """With any parser that it started in turn, which nothing would watch any longer."""
    with suppress(psutil.Error):
        parent = psutil.Process(pid)
        for process in (*parent.children(recursive=True), parent):
            with suppress(psutil.Error):
                process.kill()


def _serve() -> None:
    def send(*message: Any) -> None:
        pickle.dump(message, sys.stdout.buffer, pickle.HIGHEST_PROTOCOL)
        sys.stdout.buffer.flush()

    work, arguments = pickle.load(sys.stdin.buffer)
    try:
        send("result", work(*arguments, lambda *step: send("progress", step)))
    except Exception as error:
        send("error", error)


if __name__ == "__main__":
    _serve()
