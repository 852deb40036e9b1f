"""What hooks leave for `doctor`: when each last fired, and what went wrong."""

import os
from contextlib import suppress

from burr_md.redaction import Redactor
from burr_md.runtime.steps import digest
from burr_md.store.layout import logs, places
from burr_md.store.layout.systems import AnyPath

FOLDER = f"{places.HOME_STATE}/hooks"
TROUBLE_LOG = f"{FOLDER}/trouble.jsonl"


def firing_name(host: str, root: AnyPath) -> str:
    """The file whose time says when a host's hook last fired for the store at `root`."""
    return f"{host}-{digest(str(root))}"


def note_firing(host: str, home: str, root: str) -> None:
    with suppress(OSError):
        logs.make_folder(home, FOLDER)
        with open(path := os.path.join(home, FOLDER, firing_name(host, root)), "ab"):
            os.utime(path)


def note_trouble(host: str, event: str, problem: str) -> None:
    logs.make_folder(home := places.home_store(), FOLDER)
    facts = {"host": host[:40], "event": event, "problem": Redactor(personal=True)(problem[:2000])[:300]}
    logs.append(os.path.join(home, TROUBLE_LOG), facts, rotate_at=256 * 1024)
