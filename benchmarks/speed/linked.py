"""A folder of notes that link to each other, used in place in a repository that has a large `node_modules`."""

import random
import subprocess
from pathlib import Path

from benchmarks.speed.corpus import Card
from benchmarks.speed.timing import Task, timed
from benchmarks.speed.work import BURR

BACKLINKS = 100
_FOLDER_SIZE = 100
_TAGS = 100


def make_vault(folder: Path, cards: list[Card], *, packages: int) -> Path:
    """Each note has a tag and three links, and `BACKLINKS` of them link to `Hub.md` by its path."""
    rng = random.Random(len(cards))
    paths = [f"topic-{n // _FOLDER_SIZE}/note-{n}.md" for n in range(len(cards))]
    citing = set(rng.sample(paths, BACKLINKS))
    files = {"topic-0/Hub.md": "Much links here.\n", ".gitignore": "node_modules/\n"}
    for path, card in zip(paths, cards, strict=True):
        first, second, third = rng.sample(paths, 3)
        links = f"See [[{Path(first).stem}]], [[{Path(second).stem}]] and [this](../{third})."
        hub = " [Hub](../topic-0/Hub.md)" * (path in citing)
        files[path] = f"---\ntags: [t{rng.randrange(_TAGS)}]\n---\n{links}{hub}\n\n{card['body']}\n"
    files |= {f"node_modules/package-{n}/README.md": "# A package\n" for n in range(packages)}
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    subprocess.run(["git", "init", "--quiet", folder], check=True)
    timed([BURR, "init", "--cards", ".", "--no-hosts"], folder)
    return folder


def reading(plain: Path, with_packages: Path) -> dict[str, Task]:
    return {
        "in place: read": lambda _: timed([BURR, "read"], plain, expect="active cards"),
        "in place: links": lambda _: timed([BURR, "links", "Hub"], plain, expect=f"{BACKLINKS} backlinks"),
        "in place: list --tag": lambda n: timed([BURR, "list", "--tag", f"t{n}"], plain, expect=f"#t{n}"),
        "in place: read beside node_modules": lambda _: timed([BURR, "read"], with_packages, expect="active"),
    }


def writing(plain: Path) -> dict[str, Task]:
    return {
        "in place: add": lambda n: timed([BURR, "add", f"Retry {n}"], plain, expect="Added"),
        "in place: move with backlinks": lambda n: timed(
            [BURR, "move", "Hub", "--to", f"topic-{1 + n % 2}"], plain, expect=f"Rewrote {BACKLINKS} links"
        ),
    }
