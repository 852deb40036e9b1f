"""Three kinds of editor save beside burr's writes: how many saves end up in neither the files nor history?"""

import multiprocessing
import os
import random
import re
import subprocess
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import burr_md
from benchmarks.scratch import scratch_home
from burr_md import BurrError, Store
from burr_md.notices import Collector, listening

Editor = Callable[[Path, Iterator[bytes]], None]


def _reloaded(path: Path, buffer: bytes) -> bytes:
    """An editor follows its file, and keeps its buffer if the file has gone."""
    with suppress(FileNotFoundError):
        return path.read_bytes()
    return buffer


def _persist(save: Callable[[], object], path: Path) -> None:
    """Burr removes a folder that it has emptied, and the editor then makes it again."""
    while True:
        with suppress(FileNotFoundError, FileExistsError):
            path.parent.mkdir(parents=True, exist_ok=True)
            save()
            return


def in_place(path: Path, lines: Iterator[bytes]) -> None:
    """Empties the file and writes it again, as VS Code and nano do."""
    buffer = b""
    for line in lines:
        buffer = _reloaded(path, buffer) + line
        _persist(lambda: path.write_bytes(buffer), path)  # noqa: B023 - called at once


def by_rename(path: Path, lines: Iterator[bytes]) -> None:
    """Writes a new file and renames it over the old one, as Emacs and `sed -i` do."""
    buffer, draft = b"", path.with_name(f".{path.name}.tmp")
    for line in lines:
        buffer = _reloaded(path, buffer) + line
        _persist(lambda: (draft.write_bytes(buffer), draft.replace(path)), path)  # noqa: B023


def held_open(path: Path, lines: Iterator[bytes]) -> None:
    """Keeps the file open over many saves, as `tee -a` does."""
    descriptors: list[int] = []
    for number, line in enumerate(lines):
        if number % 40 == 0:
            _persist(lambda: descriptors.append(os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT)), path)
            if number:
                os.close(descriptors.pop(0))
        os.write(descriptors[0], line)


EDITORS: tuple[Editor, ...] = (in_place, by_rename, held_open)


def _typed(name: str, saves: int, pause: float) -> Iterator[bytes]:
    for number in range(saves):
        time.sleep(random.uniform(0, 2 * pause))
        yield f"save {name} {number}.\n".encode()


def _write(store: Store, rng: random.Random, cards: list[str], number: int) -> None:
    """One of each kind of write. Those that take a card away from its editor are undone at once."""
    card, action = rng.choice(cards), rng.choice(["append"] * 5 + ["title", "archive", "move", "remove"])
    if action == "append":
        burr_md.edit(store, card, append=f"burr {number}")
    elif action == "title":
        burr_md.edit(store, card, title=f"Title {number}")
    elif action == "archive":
        burr_md.archive(store, *cards)
    elif action == "move":
        burr_md.move(store, card, to="Elsewhere")
    else:
        burr_md.remove(store, card)
    if action in ("archive", "move", "remove") or rng.random() < 0.3:
        burr_md.undo(store)


def saves_in(data: bytes) -> set[bytes]:
    return set(re.findall(rb"save \w+ \d+\.", data))


def beside_editors(saves: int, seed: int = 0) -> Counter[str]:
    """A fresh store for every 600 saves keeps the notes at a usual length."""
    batches = range(0, saves, 600)
    return sum((_batch(min(600, saves - start), seed + start) for start in batches), Counter())


def _batch(saves: int, seed: int, pause: float = 0.05) -> Counter[str]:
    """Each save adds a line that no other has."""
    rng, tally, each = random.Random(seed), Counter(), -(-saves // len(EDITORS))
    with scratch_home() as scratch, listening(Collector()):
        store = burr_md.init_store(scratch / "project")
        burr_md.add(store, "Elsewhere")
        cards = [burr_md.add(store, editor.__name__, body="Start") for editor in EDITORS]
        editors = [
            multiprocessing.get_context("fork").Process(
                target=editor, args=(card.path, _typed(editor.__name__, each, pause))
            )
            for editor, card in zip(EDITORS, cards, strict=True)
        ]
        for editor in editors:
            editor.start()
        while any(editor.is_alive() for editor in editors):
            try:
                _write(store, rng, [card.id for card in cards], tally.total())
                tally["rounds of commands done"] += 1
            except BurrError:
                tally["refused"] += 1
        assert [editor.exitcode for editor in editors] == [0] * len(editors)
        burr_md.read(store)  # the next command, which finds the last saves into a file that was held open
        on_disk = saves_in(b"".join(p.read_bytes() for p in (store.root / "cards").rglob("*") if p.is_file()))
        patches = ["git", f"--git-dir={store.state}/history", "log", "--patch", "--text", "main"]
        kept = on_disk | saves_in(subprocess.check_output(patches))
        made = each * len(EDITORS)
        return +(
            tally + Counter({"saves": made, "lost": made - len(kept), "in history only": len(kept - on_disk)})
        )
