"""This user's record of where burr is connected, and the launcher made from it: the one file that names a path."""

import json
import os
import shlex
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

from burr_md.hosts.builder import FIRST_LAUNCHERS, LAUNCHERS
from burr_md.store.layout import disk, logs
from burr_md.store.layout.systems import is_same_folder
from burr_md.store.store import Store
from burr_md.store.write.lock import locked
from burr_md.templates import template
from burr_md.text.json_file import format_json

FOR_USER = ""


@dataclass
class Install:
    """`witness` is a file that goes when burr is uninstalled from that `python`."""

    python: str = ""
    witness: str = ""
    hosts: list[str] = field(default_factory=list)

    @property
    def is_present(self) -> bool:
        return os.path.exists(self.python) and os.path.exists(self.witness)

    def point_here(self) -> None:
        script = os.path.join(sysconfig.get_path("scripts"), "burr-md")
        self.python, self.witness = sys.executable, script if os.path.exists(script) else __file__


def launcher(home: Store) -> Path:
    return home.root.parent / LAUNCHERS / "burr-md"


def recorded_as(home: Store, top: str) -> str:
    """A project's folder as the record spells it, which on macOS may be in another case."""
    return next((each for each in read_installs(home) if is_same_folder(each, top)), top)


def read_installs(home: Store) -> dict[str, Install]:
    """By the project's folder, or FOR_USER."""
    is_own = (home.trusted / "hosts.json").exists()
    try:
        recorded = json.loads(disk.read_file((home.trusted if is_own else home.local) / "hosts.json"))
        installs = {top: Install(**values) for top, values in recorded.items()}
    except (OSError, ValueError, TypeError, AttributeError):
        return {}
    # The first release's record lies where a pull can write, so the programs that it names are not run.
    for install in () if is_own else installs.values():
        install.point_here()
    return installs


@contextmanager
def recording(home: Store, top: str) -> Iterator[Install]:
    """One place's record, under a lock. It is saved even if the block fails halfway, and dropped if it has no host."""
    logs.make_folder(home.root, LAUNCHERS.partition("/")[2])
    with locked(home.local / "hosts.lock"):
        installs = read_installs(home)
        installs[top] = install = installs.pop(top, None) or Install()
        try:
            yield install
        finally:
            live = {top: each for top, each in installs.items() if each.hosts}
            disk.replace_file(
                home.trusted / "hosts.json", format_json({k: asdict(v) for k, v in live.items()}).encode()
            )
            # The second serves wiring that has not been updated, as in a teammate's project.
            for path in (launcher(home), home.root.parent / FIRST_LAUNCHERS / "burr-md"):
                if not live:
                    path.unlink(missing_ok=True)
                elif not path.parent.is_symlink():
                    path.parent.mkdir(0o700, exist_ok=True)
                    disk.replace_file(path, os.fsencode(_script(live)), 0o700)


def _script(installs: dict[str, Install]) -> str:
    """A project's own burr comes first, then the one that was connected for the user, then the latest."""
    tries = {top: f'try {shlex.join([each.python, each.witness])} "$@"' for top, each in installs.items()}
    projects = sorted(installs.keys() - {FOR_USER}, reverse=True)
    lines = [f'case "$PWD/" in {shlex.quote(f"{top}/")}*) {tries[top]};; esac' for top in projects]
    lines += dict.fromkeys(tries[top] for top in (FOR_USER, *reversed(installs)) if top in installs)
    return template("hosts/launcher.sh").replace("$INSTALLS", "\n".join(lines))
