"""One of a host's files, changed in memory item by item and then written once."""

import os
import stat
from contextlib import suppress
from pathlib import Path

from burr_md.errors import BurrError
from burr_md.hosts.items import ConfigEntry, Item
from burr_md.notices import notify
from burr_md.setup.wiring import entries, texts
from burr_md.setup.wiring.texts import State
from burr_md.store.layout import disk
from burr_md.store.layout.names import UNMERGED
from burr_md.store.layout.renames import rename_to_new, swap
from burr_md.text.encoding import detect, encode


class Draft:
    """`kept` names what was there, empty, before burr: the file (`.`), its containers, or a folder above it."""

    def __init__(self, path: Path, kept: set[str]) -> None:
        self.path, self.kept = path, kept
        self._data = b""
        self.text: str | None = None
        try:
            self._data = disk.read_file(path)
            self.text = detect(self._data)[0]
        except FileNotFoundError:
            pass
        except OSError as error:
            raise BurrError(f"it cannot be read ({error.strerror})") from None
        self.original = self.text

    def state_of(self, item: Item) -> State:
        return (
            entries.state_of(item, self.text)
            if isinstance(item, ConfigEntry)
            else texts.state_of(item, self.text)
        )

    def put(self, item: Item) -> None:
        if self.text is None:
            above = next(folder for folder in self.path.parents if folder.exists())
            self.kept |= set() if any(above.iterdir()) else {str(above)}
        elif not self.text.strip():
            self.kept.add(f"{self.path}:.")
        if isinstance(item, ConfigEntry):
            if holder := entries.empty_holder(item, self.text):
                self.kept.add(f"{self.path}:{holder}")
            self.text = entries.put(item, self.text)
            return
        self.text = texts.put(item, self.text)

    def take(self, item: Item) -> None:
        assert self.text is not None
        kept = {name.removeprefix(f"{self.path}:") for name in self.kept}
        if isinstance(item, ConfigEntry):
            self.text = entries.take(item, self.text, kept)
            self.text = "" if self.text == "\n" and self.path.suffix != ".toml" else self.text
        else:
            self.text = texts.take(item, self.text)
        if "." not in kept and not (self.text or "").strip():
            self.text = None

    def to_bytes(self) -> bytes:
        return encode(self.text or "", self._data)

    def write(self, top: Path) -> None:
        try:
            if self.original is not None and not os.access(self.path, os.W_OK):
                raise BurrError("it is read-only")
            if self.text is None:
                self.path.rename(displaced := self._beside())
                self._drop(displaced)
                self._prune(top)
                return
            mode = None if self.original is None else stat.S_IMODE(self.path.stat().st_mode)
            self.path.parent.mkdir(parents=True, exist_ok=True)
            disk.replace_file(staged := self._beside(), self.to_bytes(), mode)
            try:
                if self.original is None:
                    rename_to_new(staged, self.path)
                    return
                swap(staged, self.path, self._beside())
            except OSError:
                if self.path.exists() or disk.read_if_present(staged) != self._data:
                    staged.unlink(missing_ok=True)
                raise
            self._drop(staged)
        except OSError as error:
            raise BurrError(f"it cannot be written ({error.strerror})") from None

    def _beside(self) -> Path:
        return self.path.with_name(f"{self.path.name}.{os.urandom(3).hex()}{UNMERGED}")

    def _drop(self, displaced: Path) -> None:
        if disk.read_file(displaced) == self._data:
            displaced.unlink()
        else:
            notify(
                f"{self.path} was saved while burr was changing it. That save is kept whole as {displaced}"
            )

    def _prune(self, top: Path) -> None:
        with suppress(OSError):
            for folder in self.path.parents:
                if str(folder) in self.kept or top not in folder.parents:
                    return
                folder.rmdir()
