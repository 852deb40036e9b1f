"""Many writers, editors, sudden death, damaged history, branches and machines: is any note lost, doubled or cut?

Each part works on real files with real git and real processes, and counts from what is on disk. POSIX only.
"""

import argparse
import copy
import multiprocessing
import os
import random
import signal
import time
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

import burr_md
from benchmarks.damage import damaged_history
from benchmarks.editors import beside_editors
from benchmarks.scratch import scratch_home
from benchmarks.teams import branches, homes
from burr_md import Store

PROCESSES = multiprocessing.get_context("fork")
HARM = ("lost", "doubled", "cut", "misplaced", "torn reads", "next command failed", "wrong")
MIXED = ("add", "add", "edit", "edit", "reorder", "move", "move", "archive", "remove")


@dataclass(frozen=True)
class Expected:
    """What a card should be. Its title is its name in these runs, since copies would share that too."""

    parent: str | None
    body: str


Model = dict[str, Expected]


def prose(rng: random.Random, lines: int) -> str:
    return "\n".join(f"{rng.getrandbits(64):016x} {rng.getrandbits(64):016x}" for _ in range(lines))


def below(model: Model, title: str) -> list[str]:
    """`title` and its descendants."""
    found = [title]
    for name in found:
        found += [child for child, card in model.items() if card.parent == name]
    return found


def draw(
    rng: random.Random, model: Model, own: list[str], actions: tuple[str, ...], name: str
) -> tuple[str, str, dict]:
    """A random command on one of the cards `own`, applied to `model`: the function's name, a card, and options."""
    own = [title for title in own if title in model]
    action = rng.choice(actions) if own else "add"
    parents = [None, *model]
    if action == "add":
        model[name] = Expected(rng.choice(parents), prose(rng, 8))
        return "add", name, {"parent": model[name].parent, "body": model[name].body}
    title = rng.choice(own)
    if action == "edit":
        model[title] = replace(model[title], body=prose(rng, 8))
        return "edit", title, {"body": model[title].body}
    if action == "reorder":
        return "move", title, {"at": rng.randrange(3)}
    if action == "move":
        model[title] = replace(
            model[title], parent=rng.choice([p for p in parents if p not in below(model, title)])
        )
        return "move", title, {"to": model[title].parent or "root"}
    for each in below(model, title):
        if action == "remove":
            del model[each]
    return action, title, {}


def perform(store: Store, command: tuple[str, str, dict]) -> None:
    getattr(burr_md, command[0])(store, command[1], **command[2])


def plant(folder: Path, rng: random.Random, size: int) -> tuple[Store, Model]:
    store, model = burr_md.init_store(folder), {}
    for number in range(size):
        perform(store, draw(rng, model, [], MIXED, f"seed {number}"))
    return store, model


def cards_in(folder: Path) -> list[tuple[str, Expected]]:
    """Every card, as a fresh process would find it."""
    queue = [(burr_md.read(burr_md.open_store(folder), depth=0, include_archived=True), None)]
    for card, _ in queue:
        queue += [(child, card.title if card.id else None) for child in card.children]
    return [(card.title, Expected(parent, card.body)) for card, parent in queue[1:]]


def faults(found: list[tuple[str, Expected]], model: Model) -> Counter[str]:
    seen = Counter(title for title, _ in found)
    return +Counter(
        lost=len(model.keys() - seen.keys()),
        doubled=sum(number - (title in model) for title, number in seen.items()),
        cut=sum(title in model and card.body != model[title].body for title, card in found),
        misplaced=sum(title in model and card.parent != model[title].parent for title, card in found),
    )


def _writer(folder: Path, seed: int, changes: int) -> Model:
    rng, model = random.Random(seed), {}
    for number in range(changes):
        perform(
            burr_md.open_store(folder), draw(rng, model, list(model), MIXED, f"writer {seed} card {number}")
        )
        # All writers also keep moving one subtree, which the readers watch.
        if number % 5 == 0:
            burr_md.move(burr_md.open_store(folder), "watched", to=rng.choice(["left", "right"]))
    return model


def _reader(folder: Path) -> Counter[str]:
    tally: Counter[str] = Counter()
    while not (folder / "stop").exists():
        titles = Counter(title for title, _ in cards_in(folder))
        hits = burr_md.search(burr_md.open_store(folder), "watched", limit=99)
        whole = (
            all(titles[f"watched {n}"] == 1 for n in range(5))
            and len(hits) == 6
            and max(titles.values()) == 1
        )
        tally["reads" if whole else "torn reads"] += 1
    return tally


def many_writers(writers: int, changes: int, readers: int = 2) -> Counter[str]:
    with scratch_home() as scratch:
        store = burr_md.init_store(folder := scratch / "project")
        for title in ("left", "right", "watched"):
            burr_md.add(store, title)
        for number in range(5):
            burr_md.add(store, f"watched {number}", parent="watched")
        with PROCESSES.Pool(writers + readers) as pool:
            watching = pool.map_async(_reader, [folder] * readers, 1)
            models = pool.starmap(_writer, [(folder, seed, changes) for seed in range(writers)], 1)
            (folder / "stop").touch()
            reads = sum(watching.get(), Counter())
        found = [(title, card) for title, card in cards_in(folder) if title.startswith("writer")]
        return faults(found, {title: card for model in models for title, card in model.items()}) + reads


def _in_own_group(folder: Path, command: tuple[str, str, dict]) -> None:
    os.setpgid(0, 0)
    perform(burr_md.open_store(folder), command)


def sudden_deaths(kills: int, seed: int = 0) -> Counter[str]:
    """Forked after the imports, so that the kills land in the write and not in Python's start-up."""
    rng, tally = random.Random(seed), Counter()
    with scratch_home() as scratch:
        _, model = plant(folder := scratch / "project", rng, 25)
        longest = 0.05
        while tally["killed before it landed"] + tally["killed after it landed"] < kills:
            after = copy.copy(model)
            actions = ("add", "add", "add", "edit", "move", "move", "remove")
            command = draw(rng, after, list(after), actions, f"card {rng.getrandbits(32)}")
            process = PROCESSES.Process(target=_in_own_group, args=(folder, command))
            process.start()
            os.setpgid(process.pid, process.pid)
            time.sleep(rng.uniform(0, longest))
            rng.choice([os.kill, os.killpg])(process.pid, signal.SIGKILL)  # burr alone, or its git too
            process.join()
            killed = process.exitcode == -signal.SIGKILL
            longest *= 1.05 if killed else 0.8  # settles where about one command in five finishes
            tally["next command failed"] += not killed and process.exitcode != 0
            found = cards_in(folder)
            landed = not faults(found, after)
            model = after if landed or not killed else model
            tally += faults(found, model) + Counter(
                {f"killed {'after' if landed else 'before'} it landed": killed}
            )
        return +tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="words from the names of the parts to run; by default, all")
    parser.add_argument(
        "--rounds", type=int, default=200, help="how many kills, and how many rounds of syncing"
    )
    parser.add_argument("--saves", type=int, default=10_000, help="how many saves the editors make")
    parser.add_argument("--pairs", type=int, default=1000, help="how many pairs of branches are merged")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    pairs, seed = options.pairs, options.seed
    parts = {
        "16 writers x 25 changes, 2 readers": lambda: many_writers(16, 25),
        "three editors": lambda: beside_editors(options.saves, seed),
        "each file of history damaged": damaged_history,
        f"{options.rounds} kill -9": lambda: sudden_deaths(options.rounds, seed),
        "branches merged": lambda: branches.merge_pairs(pairs, seed),
        "branches rebased": lambda: branches.merge_pairs(pairs // 5, seed, "rebase"),
        "branches in place": lambda: branches.merge_pairs(pairs // 5, seed, in_place=True),
        "three homes": lambda: homes.three_homes(options.rounds, seed),
    }
    failed = False
    for label, run in parts.items():
        if not options.parts or any(word in label for word in options.parts):
            tally = run()
            failed |= any(number and name.startswith(HARM) for name, number in tally.items())
            print(f"{label}: " + ", ".join(f"{number} {name}" for name, number in tally.items()), flush=True)
    raise SystemExit(failed)


if __name__ == "__main__":
    main()
