"""Running a command so that its input, output, signals and status are what they would be without burr."""

import errno
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, NoReturn

from burr_md.running.channels import Channel, open_channels

PASSED_ON = [
    getattr(signal, name)
    for name in ("SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM", "SIGUSR1", "SIGUSR2", "SIGALRM")
    if hasattr(signal, name)
]


class Ending(NamedTuple):
    status: int  # the exit code, or minus the signal
    output: tuple[bytes, ...]  # the ends of stdout and of stderr, or of the two together
    is_mid_line: bool  # on stderr


def pass_through(command: Sequence[str]) -> Ending:
    """When this returns, the signals in `PASSED_ON` are blocked, so that a late one cannot replace the status."""
    channels = open_channels()
    status = _run(command, channels) if hasattr(os, "fork") else _run_on_windows(command, channels)
    output = tuple(channel.kept() for channel in dict.fromkeys(channels.values()))
    return Ending(status, output, 2 in channels and channels[2].ends_mid_line)


def end_as(status: int) -> NoReturn:
    """A shell tells death by a signal from an exit code, and stops a loop for the one but not for the other."""
    if status < 0:
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # the command's core file is the one that is wanted
        with suppress(OSError):
            signal.signal(-status, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [-status])
        os.kill(os.getpid(), -status)
    os._exit(128 - status if status < 0 else status)


def _run(command: Sequence[str], channels: Mapping[int, Channel]) -> int:
    distinct = list(dict.fromkeys(channels.values()))
    screens, keyboard = [channel for channel in distinct if channel.is_terminal], None
    if screens:
        from burr_md.running import terminal

        keyboard = terminal.Keyboard(channels[1]) if terminal.is_interactive() else None
        for screen in screens:
            terminal.imitate(screen, with_keyboard=keyboard is not None and screen is channels[1])
    for number in (signal.SIGCHLD, signal.SIGWINCH):  # some systems drop a signal that has no handler
        signal.signal(number, lambda *_: None)
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [*PASSED_ON, signal.SIGCHLD, signal.SIGWINCH])
    if keyboard:
        keyboard.take()
    if (pid := os.fork()) == 0:
        try:
            for target, channel in channels.items():
                os.dup2(channel.inlet, target)
            if keyboard:
                _lead_session(command, distinct, mask)
            _become(command, mask)
        finally:
            os._exit(126)

    def stopped() -> None:
        if keyboard:  # or else the command is in burr's own job, which has stopped with it
            keyboard.suspend()
            os.kill(pid, signal.SIGCONT)

    def resized() -> None:
        for screen in screens:
            terminal.resize(screen)

    ended, end = os.pipe()
    threads = _carry(distinct, ended)
    if keyboard:
        threading.Thread(target=keyboard.carry, args=[ended], daemon=True).start()
    status = _wait(pid, stopped, resized)
    os.close(end)
    for thread in threads:
        thread.join()
    if keyboard:
        keyboard.give_back()
        if keyboard.was_interrupted and status == -signal.SIGINT:
            os.killpg(0, signal.SIGINT)  # a script that started burr would have had this from the terminal
    return status


def _carry(channels: Sequence[Channel], ended: int | None) -> list[threading.Thread]:
    threads = [threading.Thread(target=channel.carry, args=[ended]) for channel in channels]
    for channel, thread in zip(channels, threads, strict=True):
        os.close(channel.inlet)
        thread.start()
    return threads


def _wait(pid: int, stopped: Callable[[], None], resized: Callable[[], None] = lambda: None) -> int:
    """Pass signals on until the process ends. What the terminal sends, it sends to the whole job already."""
    awaited = [*PASSED_ON, signal.SIGCHLD, signal.SIGWINCH]
    while True:
        if sys.platform == "darwin":  # which does not say who sent a signal
            number, sender = signal.sigwait(awaited), 0
        else:
            info = signal.sigwaitinfo(awaited)
            number, sender = info.si_signo, info.si_pid
        if number == signal.SIGCHLD:
            changed, status = os.waitpid(pid, os.WNOHANG | os.WUNTRACED)
            if changed and not os.WIFSTOPPED(status):
                return os.waitstatus_to_exitcode(status)
            if changed:
                stopped()
            continue
        if number == signal.SIGWINCH:
            resized()
        if sender or number not in (signal.SIGINT, signal.SIGQUIT):
            with suppress(OSError):
                os.kill(pid, number)


def _lead_session(command: Sequence[str], channels: Sequence[Channel], mask: Iterable[int]) -> NoReturn:
    """Be the command's shell on its terminal. Ctrl-Z stops no process that has no parent in its session."""
    from burr_md.running import terminal

    for channel in channels:
        os.close(channel.outlet)  # or the terminal would not hang up if burr were killed
    terminal.take_control(1)
    os.dup2(1, 0)
    if (pid := os.fork()) == 0:
        os.setpgid(0, 0)
        terminal.move_to_foreground()
        _become(command, mask)

    def stopped() -> None:
        os.kill(os.getpid(), signal.SIGSTOP)
        os.killpg(pid, signal.SIGCONT)

    status = _wait(pid, stopped)
    terminal.move_to_foreground()  # which spares what the command leaves behind from a hang-up
    end_as(status)


def _become(command: Sequence[str], mask: Iterable[int]) -> NoReturn:
    for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores these
        signal.signal(number, signal.SIG_DFL)
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    _restore_locale()
    signal.pthread_sigmask(signal.SIG_SETMASK, mask)
    try:
        os.execvp(command[0], list(command))
    except ValueError:  # an empty name
        os._exit(_refusal(command, FileNotFoundError()))
    except OSError as error:
        if error.errno == errno.ENOEXEC:  # a script with no #! line
            os.execv("/bin/sh", ["sh", "-c", 'exec "$@"', "sh", *command])
        os._exit(_refusal(command, error))


def _restore_locale() -> None:
    """Where the locale is C, Python sets LC_CTYPE for itself and so for its children."""
    with suppress(OSError):
        entries = Path("/proc/self/environ").read_bytes().split(b"\0")
        os.environb.pop(b"LC_CTYPE", None)
        os.environb.update(each.partition(b"=")[::2] for each in entries if each.startswith(b"LC_CTYPE="))


def _refusal(command: Sequence[str], error: OSError) -> int:
    """With a shell's words and exit codes."""
    is_missing = isinstance(error, FileNotFoundError)
    is_for_a_shell = is_missing and (" " in command[0] or "=" in command[0])
    advice = ". For a shell's syntax, use: burr run sh -c '...'" if is_for_a_shell else ""
    reason = "command not found" if is_missing else error.strerror
    with suppress(OSError):
        os.write(2, os.fsencode(f"burr: {command[0]}: {reason}{advice}\n"))
    return 127 if is_missing else 126


def _run_on_windows(command: Sequence[str], channels: Mapping[int, Channel]) -> int:
    import shutil
    import subprocess

    signal.signal(signal.SIGINT, lambda *_: None)  # the console sends it to the command too
    stdout, stderr = (channels[target].inlet if target in channels else None for target in (1, 2))
    try:
        process = subprocess.Popen(
            [shutil.which(command[0]) or command[0], *command[1:]], stdout=stdout, stderr=stderr
        )
    except OSError as error:
        return _refusal(command, error)
    for thread in _carry(list(dict.fromkeys(channels.values())), None):
        thread.join()
    return process.wait()
