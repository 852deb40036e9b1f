"""Standing between a command and the user's terminal, as `script` and `ssh` do."""

import fcntl
import os
import select
import signal
import termios
import threading
import tty
from contextlib import suppress

from burr_md.running.channels import Channel, write_all


def is_interactive() -> bool:
    """Whether burr has the keyboard and the screen to itself, which is not so in a pipeline or in the background."""
    return _is_in_foreground(0) and _is_in_foreground(1)


def imitate(channel: Channel, *, with_keyboard: bool) -> None:
    """Give the command's terminal the real one's settings. Line ends are translated by only one of the two."""
    settings = termios.tcgetattr(channel.target)
    if not with_keyboard:
        settings[tty.OFLAG] &= ~termios.OPOST
    termios.tcsetattr(channel.inlet, termios.TCSANOW, settings)
    resize(channel)


def resize(channel: Channel) -> None:
    with suppress(OSError):
        size = fcntl.ioctl(channel.target, termios.TIOCGWINSZ, bytes(8))
        fcntl.ioctl(channel.outlet, termios.TIOCSWINSZ, size)


def take_control(descriptor: int) -> None:
    """Start a session in which this terminal is `/dev/tty`, so that a pager or a password prompt finds it."""
    os.setsid()
    fcntl.ioctl(descriptor, termios.TIOCSCTTY, 0)


def move_to_foreground() -> None:
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTTOU])
    with suppress(OSError):
        os.tcsetpgrp(0, os.getpgrp())
    signal.pthread_sigmask(signal.SIG_SETMASK, before)


class Keyboard:
    """Passes each key to the command's terminal, which echoes it and makes signals of Ctrl-C and Ctrl-Z."""

    def __init__(self, screen: Channel) -> None:
        self._screen = screen
        self._settings = termios.tcgetattr(0)
        self._is_raw = False
        self._lock = threading.Lock()
        self.was_interrupted = False

    def take(self) -> None:
        if not self._is_raw and _is_in_foreground(0):
            tty.setraw(0, termios.TCSANOW)
            self._is_raw = True
            resize(self._screen)

    def carry(self, command_ended: int) -> None:
        with suppress(OSError, termios.error):
            # After `bg`, nothing says that `fg` has followed.
            while command_ended not in select.select([command_ended, *[0] * self._is_raw], [], [], 0.1)[0]:
                with self._lock:
                    self.take()
                    if not (self._is_raw and select.select([0], [], [], 0)[0]):
                        continue
                    if not (keys := os.read(0, 4096)):
                        return
                self.was_interrupted = self.was_interrupted or self._settings[tty.CC][termios.VINTR] in keys
                write_all(self._screen.outlet, keys)

    def suspend(self) -> None:
        """The command has stopped, and the shell must see its job stop."""
        with self._lock:
            self._restore()
            os.killpg(0, signal.SIGTSTP)
            self.take()

    def give_back(self) -> None:
        """The lock stays taken, so that no further key is read."""
        self._lock.acquire()
        self._restore()

    def _restore(self) -> None:
        if self._is_raw:
            self._is_raw = False
            with suppress(termios.error):
                termios.tcsetattr(0, termios.TCSANOW, self._settings)


def _is_in_foreground(descriptor: int) -> bool:
    try:
        return os.tcgetpgrp(descriptor) == os.getpgrp()
    except OSError:
        return False
