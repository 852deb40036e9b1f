"""Runs the examples on a page of the manual, and compares what they print with what the page shows.

In a `console` block, a command follows `$ ` and goes on after a final backslash or through a here-document.
In a `pycon` block, a statement follows `>>> `. The lines below either are its output, stdout and stderr together.

- A line of `...` stands for any number of lines.
- A last line of `^C` means that the command is interrupted once it has printed the lines above.
- An id or a hash on the page stands for the real one that was first printed in its place, in later commands too.
- Times and a port on 127.0.0.1 may differ, and the home folder is shown as /home/you.
"""

import io
import os
import re
import signal
import subprocess
import threading
from contextlib import contextmanager, redirect_stdout, suppress
from pathlib import Path
from typing import NamedTuple

PATIENCE = 120  # seconds for one page

_BLOCK = re.compile(r"(?ms)^(`{3,})(console|pycon)\n(.*?)^\1$")
_COMMAND = {
    "console": re.compile(r"(?m)^\$ (.*<<'EOF'.*\n(?:.*\n)*?EOF|(?:.*\\\n)*.*)\n"),
    "pycon": re.compile(r"(?m)^>>> (.*(?:\n\.\.\. .*)*)\n"),
}
_ID = re.compile(r"\b([0-9a-f]{7,16})\b")
_VARYING = (
    (r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d[\d:.]*Z?)?", "<time>"),
    (r" *(just now|\b\d+[mhdwy] ago) *", " <age> "),
    (r"127\.0\.0\.1:\d+", "<address>"),
    (r'(?m)^id: "(\w+)"$', r"id: \1"),  # an id that YAML would take for a number is quoted
    (r"(?m) +$", ""),
)


class Example(NamedTuple):
    language: str
    command: str
    shown: str


def examples(page):
    found = []
    for _, language, block in _BLOCK.findall(page):
        before, *parts = _COMMAND[language].split(block)
        assert not before, f"A block must begin with a command:\n{block}"
        found += [Example(language, *pair) for pair in zip(parts[::2], parts[1::2], strict=True)]
    return found


def check(page):
    """Run every example in order, starting in the current folder. Fails at the first that differs."""
    with terminal() as running:
        for example in examples(page):
            printed, status = running.run(example)
            report = f"{example.command}\n\nThe page shows:\n{example.shown}\nIt printed:\n{printed}"
            assert running.matches(example.shown, printed), report
            assert not status or example.shown.strip(".\n"), f"The page hides a failure of {report}"


@contextmanager
def terminal():
    # Unbuffered, stdout and stderr arrive in the order in which a terminal would show them.
    environment = {**os.environ, "PYTHONUNBUFFERED": "1", "LC_ALL": "C"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(["bash"], env=environment, encoding="utf-8", process_group=0, **pipes) as shell:

        def stop():
            with suppress(ProcessLookupError):
                os.killpg(shell.pid, signal.SIGKILL)

        deadline = threading.Timer(PATIENCE, stop)
        deadline.start()
        try:
            shell.stdin.write("trap : INT\n")  # an interrupt ends the command and not the shell
            shell.stdin.flush()
            yield Terminal(shell)
        finally:
            deadline.cancel()
            stop()


class Terminal:
    """One shell and one Python namespace, which keep their state from one example to the next."""

    def __init__(self, shell):
        self.ids = {}  # the real one for each on the page
        self._shell = shell
        self._namespace = {}

    def run(self, example):
        """What the example printed, and its exit status."""
        command = _ID.sub(lambda match: self.ids.get(match[0], match[0]), example.command)
        if example.language == "pycon":
            printed, status = self._in_python(command), 0
        else:
            printed, status = self._in_shell(command, example.shown)
        return printed.replace(str(Path.home()), "/home/you"), status

    def matches(self, shown, printed):
        """Whether the page shows what was printed. If so, the ids that are new on the page are bound."""
        pattern, new = "", set()
        for line in _steady(shown).splitlines(keepends=True):
            if line == "...\n":
                pattern += r"(?:.*\n)*?"
                continue
            for position, part in enumerate(_ID.split(line)):
                if position % 2 == 0 or part in self.ids:
                    pattern += re.escape(self.ids.get(part, part))
                elif part in new:
                    pattern += f"(?P=_{part})"
                else:
                    pattern += f"(?P<_{part}>[0-9a-f]{{{len(part)}}})"
                    new.add(part)
        if not (match := re.fullmatch(pattern, _steady(printed))):
            return False
        ids = self.ids | {each: match[f"_{each}"] for each in new}
        if len(set(ids.values())) < len(ids):  # the page gives one thing two ids
            return False
        self.ids = ids
        return True

    def _in_python(self, statement):
        with redirect_stdout(io.StringIO()) as output:
            exec(compile(statement.replace("\n... ", "\n") + "\n", "<page>", "single"), self._namespace)
        return output.getvalue()

    def _in_shell(self, command, shown):
        self._shell.stdin.write(f"{{ {command}\n}} </dev/null; printf '\\0%d\\n' $?\n")
        self._shell.stdin.flush()
        printed = ""
        while "\0" not in printed:
            if shown.endswith("^C\n") and printed.count("\n") == shown.count("\n") - 1:
                os.killpg(self._shell.pid, signal.SIGINT)
                printed += "^C\n"
            line = self._shell.stdout.readline()
            assert line, f"The shell ended, or ran out of time, in: {command}\n{printed}"
            printed += line
        printed, _, status = printed.partition("\0")
        # What a program says as it is interrupted depends on how far it had got.
        return "".join(printed.partition("^C\n")[:2]), int(status)


def _steady(text):
    for varying, placeholder in _VARYING:
        text = re.sub(varying, placeholder, text)
    return text
