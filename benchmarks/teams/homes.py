"""Three homes that write and sync at random through one bare repository, at the same time, and are killed at it."""

import multiprocessing
import os
import random
import signal
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import burr_md
from benchmarks.scratch import scratch_home
from benchmarks.teams.branches import git, words
from burr_md import BurrError, Store
from burr_md.memory.browsing import give_feedback
from burr_md.memory.evidence import evidence_of

GOOD = {"writes", "syncs", "killed", "told of a disagreement"}

_PROCESSES = multiprocessing.get_context("fork")


def _open(home: Path) -> Store:
    os.environ["BURR_HOME"] = str(home)
    return burr_md.open_store(home, home=True)


def _sync(home: Path, remote: Path) -> None:
    os.setpgid(0, 0)
    os._exit(3 if burr_md.sync(_open(home), str(remote)).disagreements else 0)


class _Writer:
    """It keeps what must be there in the end. Any home appends to, moves and archives any card that it has."""

    def __init__(self, rng: random.Random) -> None:
        self.rng, self.lines, self.uses, self.removed = (
            rng,
            dict[str, list[str]](),
            Counter[tuple[str, bool]](),
            set[str](),
        )

    def write(self, store: Store) -> None:
        rng, line = self.rng, words(self.rng)
        cards = [each.id for each in burr_md.list_cards(store, include_archived=True)]
        lasting = sorted(set(cards) & self.lines.keys())
        playbooks = sorted(path.stem[-8:] for path in store.root.glob("memory/playbooks/**/*.md"))
        action = rng.choice(
            ["add", "append", "append", "move", "archive", "scrap", "remove", "resolve", "use", "use"]
        )
        if action == "add" or not lasting:
            self.lines[burr_md.add(store, line[:12], parent=rng.choice([None, *lasting]), body=line).id] = [
                line
            ]
        elif action == "append":
            self.lines[burr_md.edit(store, rng.choice(lasting), append=line).id].append(line)
        elif action == "move":
            with suppress(BurrError):  # into its own subtree
                burr_md.move(store, rng.choice(lasting), to=rng.choice(["root", *lasting]))
        elif action == "archive":
            burr_md.archive(store, rng.choice(lasting))
        elif action == "remove" and (scraps := sorted(set(cards) - self.lines.keys())):
            self.removed.add(burr_md.remove(store, rng.choice(scraps)).cards[0].id)
        elif action in ("scrap", "remove"):
            burr_md.add(store, f"Scrap {line[:12]}", parent=rng.choice(lasting))
        elif action == "resolve" or not playbooks:
            name = "".join(rng.choices("abcdefghijklmnop", k=12))
            saved = burr_md.resolve(
                store, f"KeyError: '{name}'", cause=line, fix=f"Set {name}.", verification="3 passed"
            )
            self.uses[saved.id, True] += 0
        else:
            give_feedback(store, playbook := rng.choice(playbooks), worked=(worked := rng.random() < 0.7))
            self.uses[playbook, worked] += 1


def three_homes(rounds: int, seed: int = 0) -> Counter[str]:
    """In each round every home writes, and then one, two or all three sync at once. Half of the syncs get a kill."""
    rng, tally, longest = random.Random(seed), Counter[str](), 0.3
    with scratch_home() as scratch:
        assert git(scratch, "init", "--bare", "remote.git")
        remote = scratch / "remote.git"
        assert git(remote, "config", "receive.autogc", "false")  # it would outlive the push
        homes, writer = [scratch / name for name in "abc"], _Writer(rng)
        for home in homes:
            home.mkdir()
        burr_md.sync(_open(homes[0]), str(remote))  # so that the kills land in the work and not in imports
        for _ in range(rounds):
            for home in rng.choices(homes, k=4):
                writer.write(_open(home))
                tally["writes"] += 1
            running = [
                _PROCESSES.Process(target=_sync, args=(h, remote))
                for h in rng.sample(homes, rng.randint(1, 3))
            ]
            for process in running:
                process.start()
                os.setpgid(process.pid, process.pid)
            time.sleep(rng.uniform(0, longest))
            for process in running:
                if rng.random() < 0.5:
                    rng.choice([os.kill, os.killpg])(
                        process.pid, signal.SIGKILL
                    )  # burr alone, or its git too
            for process in running:
                process.join()
                outcomes = {0: "syncs", 3: "told of a disagreement", -signal.SIGKILL: "killed"}
                tally[outcomes.get(process.exitcode, "wrong: a sync failed")] += 1
            # A server would have outlived the kill, and taken its own lock away.
            for lock in (*remote.glob("*.lock"), *remote.glob("refs/heads/*.lock")):
                lock.unlink(missing_ok=True)
        for home in (*homes, *homes):
            burr_md.sync(_open(home), str(remote))
        return +(tally + _faults(homes, writer))


def _faults(homes: list[Path], writer: _Writer) -> Counter[str]:
    faults, notes = Counter[str](), []
    for store in map(_open, homes):
        files = [path for top in ("cards", "memory") for path in store.root.glob(f"{top}/**/*.md")]
        notes.append({path.relative_to(store.root): path.read_text() for path in files})
        texts = {path.stem[-8:]: text for path, text in notes[-1].items()}
        faults["doubled"] += len(files) - len(texts)
        faults["wrong: came back"] += len(writer.removed & texts.keys())
        for card, lines in writer.lines.items():
            faults["lost"] += sum(line not in texts.get(card, "") for line in lines)
            faults["doubled"] += sum(texts.get(card, "").count(line) > 1 for line in lines)
        for playbook in {playbook for playbook, _ in writer.uses}:
            evidence, wanted = (
                evidence_of(store, playbook),
                (writer.uses[playbook, True], writer.uses[playbook, False]),
            )
            faults["lost"] += playbook not in texts
            faults["wrong: miscounted"] += (evidence.worked, evidence.failed) != wanted
    faults["wrong: homes that differ"] = sum(each != notes[0] for each in notes)
    return faults
