"""Carrying a command's output to where it would have gone, and keeping the two ends of it."""

import os
import select
from contextlib import suppress

_HEAD, _TAIL = 32 * 1024, 128 * 1024
_CHUNK = 64 * 1024
_LAST_CHUNKS = 512  # more than a pipe or a terminal can hold; what comes after them is not the command's own


class Channel:
    """The command writes to `inlet`, and burr copies that to the descriptor `target`.

    If that is a terminal then so is `inlet`, and the command keeps its colours and its line buffering.
    """

    def __init__(self, target: int) -> None:
        self.target = target
        self.is_terminal = os.isatty(target) and hasattr(os, "openpty")
        self.outlet, self.inlet = os.openpty() if self.is_terminal else os.pipe()
        self._head, self._tail, self._is_cut = bytearray(), bytearray(), False

    def carry(self, command_ended: int | None) -> None:
        """Until the output ends, or the descriptor `command_ended` becomes readable and nothing more waits."""
        try:
            left = _LAST_CHUNKS
            while left:
                if command_ended is not None:
                    ready = select.select([self.outlet, command_ended], [], [])[0]
                    if self.outlet not in ready:
                        break
                    left -= command_ended in ready
                if not (data := os.read(self.outlet, _CHUNK)):
                    return
                self._keep(data)
                write_all(self.target, data)
            self._hand_over()
        except (
            OSError
        ):  # a terminal ends so; and if the reader has gone, the command must meet a broken pipe too
            pass
        finally:
            os.close(self.outlet)

    def kept(self) -> bytes:
        """Whole lines only, since half of a secret might not be known for one."""
        if not self._is_cut and len(self._tail) <= _TAIL:
            return bytes(self._head + self._tail)
        head, tail = self._head.rpartition(b"\n")[0], self._tail[-_TAIL:].partition(b"\n")[2]
        return bytes(head + b"\n[...]\n" + tail)

    @property
    def ends_mid_line(self) -> bool:
        return bytes((self._tail or self._head)[-1:]) not in (b"", b"\n")

    def _keep(self, data: bytes) -> None:
        (self._head if len(self._head) < _HEAD else self._tail).extend(data)
        if len(self._tail) > 2 * _TAIL:
            del self._tail[:-_TAIL]
            self._is_cut = True

    def _hand_over(self) -> None:
        """The command has left a process behind, such as a server. Its output must outlive burr."""
        import subprocess

        subprocess.Popen(
            ["cat"], stdin=self.outlet, stdout=self.target, stderr=subprocess.DEVNULL, start_new_session=True
        )


def open_channels() -> dict[int, Channel]:
    """For each of stdout and stderr that is open. If both go to one place they share one, which keeps their order."""
    channels: dict[int, Channel] = {}
    for target in [each for each in (1, 2) if _is_open(each)]:
        shared = target == 2 and 1 in channels and os.path.sameopenfile(1, 2)
        channels[target] = channels[1] if shared else Channel(target)
    return channels


def write_all(descriptor: int, data: bytes) -> None:
    rest = memoryview(data)
    while rest:
        try:
            rest = rest[os.write(descriptor, rest) :]
        except BlockingIOError:  # another program has made the descriptor non-blocking
            select.select([], [descriptor], [])


def _is_open(descriptor: int) -> bool:
    with suppress(OSError):
        return os.get_inheritable(descriptor)  # if it is not, it is a file of burr's that took a free number
    return False
