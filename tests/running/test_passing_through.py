"""With pipes and files, a command under `burr run` behaves as it does alone."""

import os
import signal
import subprocess
import sys
import time

import pytest

import burr_md
from tests.support import Burr, write

RUN = [*Burr.command, "run", "--"]


def start(*command, **options):
    return subprocess.Popen([*RUN, *command], stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)


@pytest.mark.parametrize(
    "script",
    [
        "cat; echo to stderr >&2",
        r"printf '\377\0\r\n\033[31mno end'; exit 42",
        "kill -TERM $$",
        "kill -SEGV $$",
        "yes | head -1",
        "env | grep -v '^_='",
        'echo "$0" "$@"',
    ],
)
def test_input_output_environment_and_status_are_the_same(script):
    command = ["sh", "-c", script, "--help", b"caf\xe9", "--", ""]
    options = {"input": bytes(range(256)) * 999, "capture_output": True, "env": {"HOME": os.environ["HOME"]}}
    alone, under = (subprocess.run([*prefix, *command], **options) for prefix in ([], RUN))
    assert (under.returncode, under.stdout, under.stderr) == (alone.returncode, alone.stdout, alone.stderr)


def test_the_dashes_may_be_left_out_and_help_is_burrs_only_before_the_command(burr):
    assert burr("run", "echo", "--json", "-h") == "--json -h\n"
    assert "saved fix" in burr("run", "--help")
    assert burr.run("run").returncode == burr.run("run", "--").returncode == 2


def test_two_streams_that_go_to_one_place_keep_their_order():
    script = "for n in $(seq 300); do echo $n; echo $n >&2; done"
    done = subprocess.run([*RUN, "sh", "-c", script], stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert done.stdout.split() == [b"%d" % (n // 2) for n in range(2, 602)]


def test_a_command_that_cannot_start_has_a_shells_exit_code(burr, tmp_path):
    done = burr.run("run", "no-such-program")
    assert (done.returncode, done.stderr) == (127, "burr: no-such-program: command not found\n")
    script = write(tmp_path / "script", "echo no first line")
    assert burr.run("run", "./script").returncode == 126
    script.chmod(0o755)
    assert burr("run", "./script") == "no first line\n"


@pytest.mark.parametrize("name", ["INT", "TERM", "HUP", "USR1"])
def test_output_comes_at_once_and_a_signal_reaches_the_command(name):
    with start("sh", "-c", f"trap 'exit 7' {name}; printf ready; while :; do sleep 0.02; done") as process:
        assert process.stdout.read(5) == b"ready"
        process.send_signal(getattr(signal, f"SIG{name}"))
        assert process.wait(30) == 7


def test_a_reader_that_leaves_breaks_the_commands_pipe():
    with start("yes") as process:
        process.stdout.read(10)
        process.stdout.close()
        assert (process.wait(30), process.stderr.read()) == (-signal.SIGPIPE, b"")


def test_a_process_that_is_left_behind_neither_holds_burr_nor_loses_its_output():
    with start(
        "sh", "-c", "exec 3<&0; (read line <&3; echo $line) & echo first", stdin=subprocess.PIPE
    ) as process:
        assert process.wait(30) == 0
        assert process.communicate(b"second\n", timeout=30)[0] == b"first\nsecond\n"


def test_other_descriptors_are_inherited_and_a_closed_one_stays_closed(tmp_path):
    subprocess.run(
        ["sh", "-c", '"$@" 3>three 2>&-', "sh", *RUN, "sh", "-c", "echo 3 >&3; ! echo >&2"], check=True
    )
    assert (tmp_path / "three").read_text() == "3\n"


def test_much_output_takes_little_memory_and_its_end_still_finds_the_fix(store):
    error = "ValueError: the ledger does not balance"
    burr_md.resolve(store, error, cause="Rounding.", fix="Use Decimal.", verification="3 passed")
    measure = (
        "import os, subprocess as s, sys; s.call(sys.argv[1:], stdout=s.DEVNULL); import resource as r; "
    )
    measure += "print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
    script = f"yes compiling a module | head -c 300000000; echo; echo '{error}'; exit 1"
    done = subprocess.run(
        [sys.executable, "-c", measure, *RUN, "sh", "-c", script], capture_output=True, text=True
    )
    assert int(done.stdout) < 100 * 1024 * (1024 if sys.platform == "darwin" else 1)
    assert "Use Decimal." in done.stderr


@pytest.mark.parametrize("status", [0, 3])
def test_a_broken_store_does_not_change_the_result(burr, home, status):
    write(home / ".burr", "not a folder")
    done = burr.run("run", "sh", "-c", f"echo out; exit {status}")
    assert (done.returncode, done.stdout) == (status, "out\n")
    assert len(done.stderr.splitlines()) == (1 if status else 0)


def test_a_signal_after_the_commands_end_does_not_change_the_result(repo, tmp_path, monkeypatch):
    slow_git = write(tmp_path / "bin/git", f"#!/bin/sh\ntouch {tmp_path}/asked; sleep 2")
    slow_git.chmod(0o755)
    monkeypatch.setenv("PATH", f"{slow_git.parent}:{os.environ['PATH']}")
    with start("sh", "-c", "exit 3") as process:
        while not (tmp_path / "asked").exists() and process.poll() is None:
            time.sleep(0.01)
        process.terminate()
        assert process.wait(30) == 3


def test_python_programs_can_run_a_command_too(store, capfd):
    assert burr_md.run(store, ["sh", "-c", "pwd; exit 4"]) == 4
    assert capfd.readouterr().out == f"{store.opened_from}\n"
