"""What stays open on a vault: an editor's language server, and a page of the dashboard."""

import os
import re
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path

from benchmarks.speed.timing import Task, Timing, peak_megabytes
from benchmarks.speed.work import BURR
from tests.lsp.editor import Editor

_POLL = 0.7  # as `follow.js` asks


@contextmanager
def editing(vault: Path) -> Iterator[dict[str, Task]]:
    """Each request follows a change to the buffer, and its time runs from that until the answer has been read."""
    note, other = sorted(vault.glob("**/*.md"))[:2]
    text = note.read_text()
    with closing(Editor(vault)) as editor:

        def asking(method: str, typed: str) -> Task:
            def task(number: int) -> Timing:
                started = time.perf_counter()
                answer = editor.ask(
                    f"textDocument/{method}", **editor.type(note, f"{text}\n{number} {typed}")
                )
                if not answer or not answer.get("items", True):
                    raise SystemExit(f"The language server had no answer to {method}.")
                return Timing(time.perf_counter() - started, peak_megabytes(editor.process.pid))

            return task

        yield {
            "in place: completion": asking("completion", "[[not‸"),
            "in place: definition": asking("definition", f"[[‸{other.stem}]]"),
        }


def idle_page(vault: Path, polls: int) -> dict[str, Timing]:
    """The server's processor time for each second that a page is open. Linux only."""
    with subprocess.Popen(
        [BURR, "dashboard", "--port", "0"], cwd=vault, stdout=subprocess.PIPE, text=True
    ) as server:

        def used() -> float:
            ticks = Path(f"/proc/{server.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
            return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")

        def poll(times: int) -> None:
            for _ in range(times):
                page.request("GET", "/version?of=/")
                assert page.getresponse().read()
                time.sleep(_POLL)

        try:
            page = HTTPConnection(re.search(r"http://([\d.:]+)", server.stdout.readline())[1])
            poll(3)
            before, started = used(), time.perf_counter()
            poll(polls)
            share = (used() - before) / (time.perf_counter() - started)
            return {"in place: a second of an idle page": Timing(share, peak_megabytes(server.pid))}
        finally:
            server.terminate()
