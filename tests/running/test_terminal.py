"""`burr run` as it is typed at a real shell's prompt."""

import fcntl
import os
import select
import shlex
import struct
import subprocess
import sys
import termios
import time

import pytest

from tests.support import Burr, write

RUN = shlex.join([*Burr.command, "run"])


class Screen:
    def __init__(self, master):
        self.master, self.unread = master, ""

    def type(self, keys):
        os.write(self.master, keys.encode())

    def resize(self, rows, columns):
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))

    def until(self, text):
        deadline = time.monotonic() + 30
        while text not in self.unread:
            assert select.select([self.master], [], [], max(0, deadline - time.monotonic()))[0], self.unread
            self.unread += os.read(self.master, 4096).decode()
        before, _, self.unread = self.unread.partition(text)
        return before

    def status(self):
        self.until("prompt>")
        self.type("echo status=$?.\n")
        self.until("\nstatus=")
        return int(self.until("."))


@pytest.fixture
def screen():
    master, slave = os.openpty()
    login = "import os; os.login_tty(os.dup(0)); os.execvp('bash', ['bash', '--norc', '--noediting', '-i'])"
    env = {**os.environ, "PS1": "prompt>", "TERM": "xterm"}
    with subprocess.Popen([sys.executable, "-c", login], stdin=slave, env=env):
        os.close(slave)
        screen = Screen(master)
        screen.resize(31, 97)
        try:
            screen.until("prompt>")
            yield screen
        finally:
            os.close(master)


def script(tmp_path, text):
    return f"{RUN} bash {write(tmp_path / 'script.sh', text)}"


@pytest.mark.parametrize("redirection", ["", "< /dev/null"])
def test_the_command_has_a_terminal_of_the_same_size_and_line_ends(screen, tmp_path, redirection):
    command = script(tmp_path, r"test -t 1 -a -t 2 && printf '\033[31mred\033[0m\n'; stty size <&1; exit 3")
    screen.type(f"{command} {redirection}\n")
    screen.until("\x1b[31mred\x1b[0m\r\n31 97\r\n")
    assert screen.status() == 3


def test_only_what_was_a_terminal_is_one(screen, tmp_path):
    screen.type(f"{script(tmp_path, 'for n in 0 1 2; do test -t $n && echo tty$n; done')} | cat\n")
    screen.until("\ntty0\r\ntty2\r\n")
    assert screen.status() == 0


def test_lines_passwords_and_single_keys_reach_the_command_and_the_settings_come_back(screen, tmp_path):
    settings = termios.tcgetattr(screen.master)
    asking = (
        "read -p name? a; read -sp word? b </dev/tty; read -sn1 -p key? c <&2; echo got $a ${#b} $c; stty raw"
    )
    screen.type(f"{script(tmp_path, asking)}\n")
    for prompt, keys in (("name?", "shpo\x7f\x7fop\r"), ("word?", "hidden\r"), ("key?", "q")):
        assert "hidden" not in screen.until(prompt)
        screen.type(keys)
    screen.until("got shop 6 q")
    assert screen.status() == 0
    assert termios.tcgetattr(screen.master) == settings


@pytest.mark.parametrize("redirection", ["", "< /dev/null"])
def test_ctrl_c_arrives_once(screen, tmp_path, redirection):
    counting = "n=0; trap '((n++))' INT; echo ready; until ((n)); do sleep 0.02; done; sleep 0.3; exit $n"
    screen.type(f"{script(tmp_path, counting)} {redirection}\n")
    screen.until("ready")
    screen.type("\x03")
    assert screen.status() == 1


def test_ctrl_c_ends_the_script_that_started_burr(screen, tmp_path):
    outer = write(tmp_path / "outer.sh", f"{script(tmp_path, 'echo ready; exec sleep 60')}; echo went on")
    screen.type(f"bash {outer}\n")
    screen.until("ready")
    screen.type("\x03")
    assert screen.status() == 130


def test_ctrl_z_bg_and_fg_work(screen, tmp_path):
    waiting = "echo ready; until test -e go; do sleep 0.02; done; echo behind; read a; echo got $a"
    screen.type(f"{script(tmp_path, waiting)}\n")
    screen.until("ready")
    screen.type("\x1a")
    screen.until("Stopped")
    screen.until("prompt>")
    screen.type("bg; touch go\n")
    screen.until("behind")
    screen.type("fg\n")
    screen.until("script.sh")
    screen.type("back\r")
    screen.until("got back")
    assert screen.status() == 0


def test_a_new_window_size_reaches_the_command(screen, tmp_path):
    screen.type(
        script(tmp_path, "trap 'stty size; exit' WINCH; echo ready; while :; do sleep 0.02; done") + "\n"
    )
    screen.until("ready")
    screen.resize(20, 60)
    screen.until("20 60")
    assert screen.status() == 0
