"""Sharing a large job, such as parsing or indexing thousands of notes, among the machine's cores.

`multiprocessing` cannot be used: it either forks, which is unsafe beside a server's threads, or imports the calling
program again in each worker, which runs any script that has no `__main__` guard once more.
"""

import gc
import os
import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from typing import Generic, TypeVar

B = TypeVar("B")
R = TypeVar("R")

_MOST_WORKERS = 16  # one process prepares all their batches, and cannot keep more busy
_START = "import sys; sys.path[:] = sys.argv[1:]; from burr_md.workers import serve; serve()"


def cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, _MOST_WORKERS)


def in_workers(work: Callable[[B], R], batches: Iterable[B], number: int) -> Iterator[R]:
    """As `map`, in `number` processes that take turns, each with its own copy of `work`. All must be fit to pickle."""
    if number == 1:
        yield from map(work, batches)
        return
    with ExitStack() as stack:
        rest, busy = iter(batches), deque[_Worker[B, R]]()
        for worker, batch in zip([_Worker(work, stack) for _ in range(number)], rest, strict=False):
            worker.start(batch)
            busy.append(worker)
        for batch in rest:
            result = busy[0].finish()
            busy[0].start(batch)
            busy.rotate(-1)
            yield result
        yield from (worker.finish() for worker in busy)


class _Worker(Generic[B, R]):
    """A batch that its process fails at is done here instead, so that any error is raised as it would be without."""

    def __init__(self, work: Callable[[B], R], stack: ExitStack) -> None:
        self._work, self._process = work, None
        with suppress(OSError):
            command = [sys.executable or "", "-P", "-c", _START, *map(str, sys.path)]
            pipe = subprocess.PIPE
            self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
            stack.callback(self._stop)
        self._send(work)  # which it imports while its first batch is prepared

    def start(self, batch: B) -> None:
        self._batch = batch
        self._send(batch)

    def finish(self) -> R:
        if self._process and self._process.stdout:
            with suppress(Exception):
                result: R = pickle.load(self._process.stdout)
                return result
            self._stop()
        return self._work(self._batch)

    def _send(self, value: object) -> None:
        if self._process and self._process.stdin:
            with suppress(OSError):
                pickle.dump(value, self._process.stdin)
                self._process.stdin.flush()

    def _stop(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(OSError), process:
                process.kill()


def serve() -> None:
    """A worker's life. It ends with its input, and so outlives a killed parent by one batch at most."""
    gc.set_threshold(200_000, 50, 100)
    with suppress(EOFError):
        work = pickle.load(sys.stdin.buffer)
        while True:
            pickle.dump(work(pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
            sys.stdout.buffer.flush()
