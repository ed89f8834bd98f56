"""Clocks, memory gauges and the tables they fill."""

import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from statistics import median
from threading import Event, Thread
from time import perf_counter
from typing import Any

import psutil


def once(work: Callable[[], object]) -> float:
    start = perf_counter()
    work()
    return perf_counter() - start


def typical(work: Callable[[], object], seconds: float = 0.4) -> float:
    """The median of up to 200 calls; at least three unless one takes over two seconds."""
    times = [once(work)]
    while times[0] < 2 and len(times) < 200 and (len(times) < 3 or sum(times) < seconds):
        times.append(once(work))
    return median(times)


def in_turns(rivals: Sequence[Callable[[], object]]) -> list[float]:
    """Each one's typical time over five rounds, so that a slow spell of the machine hits all."""
    rounds = [[typical(work, 0.1) for work in rivals] for _ in range(5)]
    return [median(times) for times in zip(*rounds, strict=True)]


@dataclass
class Peak:
    bytes: int = 0


@contextmanager
def peak_memory(pid: int | None = None) -> Iterator[Peak]:
    """The most resident memory of a process during the block, sampled every 5 ms."""
    process, peak, done = psutil.Process(pid), Peak(), Event()

    def watch() -> None:
        while True:
            try:
                peak.bytes = max(peak.bytes, process.memory_info().rss)
            except psutil.NoSuchProcess:
                return
            if done.wait(0.005):
                return

    watcher = Thread(target=watch)
    watcher.start()
    try:
        yield peak
    finally:
        done.set()
        watcher.join()


def in_new_process(module: str, *arguments: object) -> tuple[str, int]:
    """What a module prints when run alone, and its peak memory."""
    command = [sys.executable, "-m", module, *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        with peak_memory(process.pid) as peak:
            printed = process.communicate()[0]
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)
    return printed, peak.bytes


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def size(count: float) -> str:
    return f"{count / 1e9:.2f} GB" if count >= 1e9 else f"{count / 1e6:.0f} MB"


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """A Markdown table, each row as soon as it is measured."""
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
