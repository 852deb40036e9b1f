"""burr's side: its commands, its hooks and its MCP server, on one store."""

import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import burr_md
from benchmarks.recall import add_crowd
from benchmarks.speed.corpus import Card, failures, long_log
from benchmarks.speed.peers import query
from benchmarks.speed.timing import Task, Timing, in_turn, one_after_another, peak_megabytes, timed

BURR = Path(sys.executable).with_name("burr-md")


class Project:
    def __init__(self, folder: Path, cards_file: Path, cards: list[Card]) -> None:
        self.folder, self.cards_file, self.cards = folder, cards_file, cards
        folder.mkdir()
        self.run("init", "--no-hosts")
        self.built = {
            "import": self.run("import", str(cards_file), expect=f"Imported {len(cards):,} cards"),
            "first index": self.run("search", query(0), expect=".md:"),
        }
        self.built["import and first index"] = one_after_another(*self.built.values())

    def run(self, *args: str, stdin: str = "", expect: str = "") -> Timing:
        return timed([BURR, *args], self.folder, stdin, expect)

    def reading(self) -> dict[str, Task]:
        return {
            "read": lambda _: self.run("read", expect="active cards"),
            "find": lambda _: self.run("find", "socket", expect="socket"),
            "list": lambda _: self.run("list", "--limit", "20", expect="["),
            "search": lambda n: self.run("search", query(n), expect=".md:"),
            "search, a log": lambda n: self.run("search", "-", stdin=long_log(n)),
            "load --budget": lambda _: self.run("load", "--budget", "2000", expect="Cards:"),
            "log": lambda _: self.run("log"),
        }

    def writing(self) -> dict[str, Task]:
        return {
            "add": lambda n: self.run("add", f"Retry get_user() #{n}", expect="Added"),
            "edit": lambda n: self.run("edit", self.cards[-1 - n]["id"], "--append", "One more line."),
            "move": lambda n: self.run(
                "move", self.cards[-1 - n]["id"], "--to", self.cards[0]["id"], "--at", "0"
            ),
            "undo": lambda _: self.run("undo"),
        }

    def search_after_edit(self, number: int) -> Timing:
        with sorted(self.folder.glob(".burr/cards/*/*.md"))[number].open("a") as file:
            file.write(f"A {query(number)}.\n")
        time.sleep(0.05)
        return self.run("search", query(number), expect=".md:")

    def hook(self, event: str, session: str, command: str, expect: str = "", **more: object) -> Timing:
        call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": os.urandom(8).hex()}
        payload = {"hook_event_name": event, "session_id": session, "cwd": str(self.folder), **call, **more}
        return self.run("hook", "claude", stdin=json.dumps(payload), expect=expect)

    def hooks(self) -> dict[str, Task]:
        """In a run of 5,000 steps, of which one in ten has failed."""
        name = f"long-{self.folder.name}"
        session = burr_md.Session(name, self.folder)
        for step in range(5000):
            call = (
                ("Read", {"file_path": f"src/{step}.py"})
                if step % 2
                else ("Bash", {"command": f"make part{step}"})
            )
            session.before_tool(*call)
            session.after_tool(*call, f"part {step}\n" * 20, "failed" if step % 10 == 9 else "completed")
        passed = {"stdout": "tests/test_app.py ........ [100%]\n\n===== 8 passed in 0.31s ====="}
        return {
            "hook before a tool": lambda n: self.hook("PreToolUse", name, f"pytest tests/test_{n}.py"),
            "hook after a success": lambda n: self.hook(
                "PostToolUse", name, f"pytest tests/test_{n}.py", tool_response=passed
            ),
            "hook after a success, piped": lambda n: self.hook(
                "PostToolUse", name, f"pytest -k case{n} | tail", tool_response=passed
            ),
        }

    def running(self) -> dict[str, Task]:
        return {"run -- true": lambda _: self.run("run", "--", "true")}

    def remembering(self) -> dict[str, Task]:
        """With 1,000 playbooks at home."""
        home, row = (
            burr_md.open_store(home=True),
            next(row for row in failures() if row["family"] == "python-json-empty"),
        )
        add_crowd(home.root / "memory/playbooks/crowd", failures(), 999)
        burr_md.resolve(home, row["error"], cause=row["cause"], fix=row["fix"], verification="3 passed")
        paste = row["queries"]["paste"]
        return {
            "search, with playbooks": lambda n: self.run("search", query(n), expect=".md:"),
            "search, a log, with playbooks": lambda n: self.run("search", "-", stdin=long_log(n)),
            "hook after a failure": lambda n: self.hook(
                "PostToolUseFailure", f"s{n}", "pytest", row["fix"], error=paste
            ),
        }

    @contextmanager
    def serving(self) -> Iterator[Callable[..., Timing]]:
        """Gives a search with the tool's arguments. The time is from writing a request to having read its answer."""
        with subprocess.Popen(
            [BURR, "mcp"], cwd=self.folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        ) as server:

            def send(**message: object) -> bytes:
                server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
                server.stdin.flush()
                return server.stdout.readline() if "id" in message else b""

            def search(number: int, **more: object) -> Timing:
                call = {"name": "search", "arguments": {"query": query(number), **more}}
                started = time.perf_counter()
                if b"burr-record" not in send(id=number + 1, method="tools/call", params=call):
                    raise SystemExit("The MCP server found nothing.")
                return Timing(time.perf_counter() - started, peak_megabytes(server.pid))

            client = {"name": "benchmark", "version": "1"}
            send(
                id=0,
                method="initialize",
                params={"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client},
            )
            send(method="notifications/initialized")
            yield search

    def with_model(self, rounds: int) -> dict[str, Timing]:
        """The model is removed again, so that it weighs on nothing else."""
        results = {"model install": self.run("model", "install")}
        with self.serving() as served:
            tasks: dict[str, Task] = {
                "model: search": lambda n: self.run("search", query(n), expect=".md:"),
                "model: words only": lambda n: self.run("search", "--words-only", query(n), expect=".md:"),
                "model: search through MCP": served,
                "model: words only through MCP": lambda n: served(n, words_only=True),
            }
            results |= in_turn(tasks, rounds)
        results |= in_turn({"model: search after a hand edit": self.search_after_edit}, rounds)
        self.run("model", "remove")
        return results

    def wear(self, changes: int) -> None:
        """Single changes that leave the size as it was, with a search after every tenth."""
        store, rng = burr_md.open_store(self.folder), random.Random(1)
        leaves = [card["id"] for card in self.cards if not card["children"]]
        for number in range(changes // 4):
            added = burr_md.add(store, f"Note {number}", parent=self.cards[number % 10]["id"])
            burr_md.edit(store, rng.choice(leaves), append=f"Seen again on day {number}.")
            burr_md.move(store, rng.choice(leaves), to=rng.choice(self.cards[1:100])["id"])
            burr_md.remove(store, added.id)
            if number % 5 in (0, 2):
                burr_md.search(store, query(number))
