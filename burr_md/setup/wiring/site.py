"""A place where hosts are wired: a project, or the user's home. It knows what belongs there and what is there."""

import os
import shutil
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

from burr_md.errors import BurrError
from burr_md.hosts import NAMES, host_named
from burr_md.hosts.builder import Builder
from burr_md.hosts.items import ConfigEntry, Item, Section
from burr_md.setup.wiring import texts
from burr_md.setup.wiring.draft import Draft
from burr_md.setup.wiring.installs import FOR_USER, read_installs, recorded_as
from burr_md.store.layout import disk
from burr_md.store.layout.config import load_settings
from burr_md.store.layout.location import home_directory
from burr_md.store.store import Store
from burr_md.text.encoding import decode

Standing = Literal["not wired", "wired", "outdated", "incomplete"]


@dataclass(frozen=True)
class Survey:
    """`left` holds the files that burr will not change, each with the reason."""

    standing: Standing
    left: dict[Path, str]


class Site:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.top = home_directory() if store.is_home else store.root.parent
        self.key = FOR_USER if store.is_home else recorded_as(store.home, str(self.top))
        self.state = store.state or store.local

    @cached_property
    def builder(self) -> Builder:
        """A project's files are the team's, so one person's own trigger words stay out of them."""
        settings = load_settings(self.store, only="global" if self.store.is_home else "project")
        return Builder(self.top, self.store.is_home, settings.phrases("triggerWords"))

    def kept(self) -> set[str]:
        """What `Draft` must keep. It is stored beside history, so that it moves with the project."""
        names = os.fsdecode(disk.read_if_present(self.state / "kept") or b"").split("\0")
        return {os.path.join(self.top, name) for name in names if name}

    def keep(self, kept: set[str]) -> None:
        if kept != self.kept():
            self.store.make_private_folder(self.state)
            names = (name.removeprefix(f"{self.top}{os.sep}") for name in sorted(kept))
            disk.replace_file(self.state / "kept", os.fsencode("\0".join(names)))

    def detected(self) -> list[str]:
        """The hosts that are on the PATH, or have left their mark here or in the home."""
        return [
            name
            for name in NAMES
            if shutil.which((host := host_named(name)).PROGRAM)
            or any((top / sign).exists() for top in (self.top, home_directory()) for sign in host.SIGNS)
        ]

    def connected(self) -> list[str]:
        """The hosts that this user has connected here."""
        install = read_installs(self.store.home).get(self.key)
        return [name for name in NAMES if install and name in install.hosts]

    def wired(self) -> list[str]:
        """Those, and the hosts that have some of burr's files here, as after a teammate's `init`."""
        connected = self.connected()
        return [name for name in NAMES if name in connected or self._has_own_item(name)]

    def maintained(self) -> list[str]:
        """The hosts to keep up to date. In the home, only those that this user connected are even looked at."""
        return self.connected() if self.store.is_home else self.wired()

    def items_among(self, names: Iterable[str], among: Iterable[str]) -> list[Item]:
        """What these hosts need, with each shared item as it is once all the hosts `among` are wired."""
        wanted = {identity(item): item for item in self.items(among)}
        return [wanted.get(identity(item), item) for item in self.items(names)]

    def items(self, names: Iterable[str]) -> list[Item]:
        """What these hosts need, with each item that they share once."""
        items = [item for name in names for item in host_named(name).wiring(self.builder)]
        insisted = {p.path for p in items if isinstance(p, Section) and p.insists}
        placed = [_placed(p, insisted) if isinstance(p, Section) else p for p in items]
        return list({identity(item): item for item in placed}.values())

    def draft(self, path: Path, kept: set[str]) -> Draft:
        """A link is followed, as from CLAUDE.md to AGENTS.md, but a clone's may not lead out of the project."""
        real = Path(os.path.realpath(path))
        git_dir = self.store.checkout.common_dir if self.store.checkout else None
        is_exclude = git_dir is not None and path == git_dir / "info/exclude"
        inside = real.is_relative_to(self.top) and ".git" not in real.relative_to(self.top).parts
        if not (self.store.is_home or is_exclude or inside):
            raise BurrError("it is reached by a link that leads out of the project's files")
        return Draft(real, kept)

    def survey(self, name: str, among: Collection[str]) -> Survey:
        if name not in among:
            return Survey("not wired", {})
        states = set()
        left: dict[Path, str] = {}
        for item in self.items_among([name], among):
            try:
                draft = self.draft(item.path, set())
                states.add(state := draft.state_of(item))
                if state == "absent":
                    draft.put(item)  # in memory, to learn whether it can be done
                left |= {item.path: REASONS[state]} if state in REASONS else {}
            except BurrError as error:
                states.add("absent")
                left[item.path] = error.cause
        return Survey(
            "incomplete" if "absent" in states else "outdated" if "outdated" in states else "wired", left
        )

    def _has_own_item(self, name: str) -> bool:
        shared = {identity(item) for item in self.items(other for other in NAMES if other != name)}
        for item in host_named(name).wiring(self.builder):
            if not isinstance(item, Section) and item.path.exists() and identity(item) not in shared:
                try:
                    if self.draft(item.path, set()).state_of(item) in ("current", "outdated"):
                        return True
                except BurrError:
                    continue
        return False


REASONS = {
    "edited": "burr's text in it has been edited",
    "foreign": "what stands in burr's place there is not burr's",
}


def identity(item: Item) -> tuple[str, ...]:
    return os.path.realpath(item.path), *(item.keys if isinstance(item, ConfigEntry) else ())


def _placed(section: Section, insisted: Collection[Path]) -> Section:
    """Hosts read only one of CLAUDE.md and AGENTS.md. Making the one must not hide the user's text in the other."""
    if not section.hides or not _has_users_text(section.hides) or _has_users_text(section.path):
        return section
    if not section.path.exists() and section.path not in insisted:
        return replace(section, path=section.hides, hides=section.path)
    other = os.path.relpath(section.hides, section.path.parent)
    return replace(section, text=f"Read @{other} too: it has the user's own instructions.\n\n{section.text}")


def _has_users_text(path: Path) -> bool:
    text = decode(disk.read_if_present(os.path.realpath(path)) or b"")
    try:
        span = texts.section_span(text, "burr")
    except BurrError:
        return True
    return bool((texts.cut(text, *span) if span else text).strip())
