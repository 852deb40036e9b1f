"""`sync` of one changed card between two homes, through a bare repository."""

import json
import subprocess
from pathlib import Path

from benchmarks.speed.corpus import Card
from benchmarks.speed.timing import Task, Timing, timed
from benchmarks.speed.work import BURR
from burr_md.redaction import Redactor


def _without_secrets(card: Card) -> Card:
    return card | {"body": Redactor(personal=False)(card["body"])} if "body" in card else card


def two_homes(folder: Path, cards_file: Path) -> dict[str, Task]:
    subprocess.run(["git", "init", "--quiet", "--bare", remote := folder / "remote.git"], check=True)

    def at(home: str, *args: str | Path, expect: str = "") -> Timing:
        (folder / home).mkdir(exist_ok=True)
        return timed(["env", f"BURR_HOME={folder / home}", BURR, *args], folder, expect=expect)

    def sending(number: int) -> Timing:
        at("first", "add", "--global", f"Card {number}")
        return at("first", "sync", expect="Sent")

    # A few docstrings show a password, and `sync` would hold those cards back.
    cards = json.loads(cards_file.read_text(), object_hook=_without_secrets)
    (clean := folder / "cards.json").write_text(json.dumps(cards))
    at("first", "import", "--global", clean)
    at("first", "sync", remote)
    at("second", "sync", remote)
    return {"sync, sending": sending, "sync, receiving": lambda _: at("second", "sync", expect="Received")}
