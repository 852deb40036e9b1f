"""One of a host's files, changed in memory piece by piece and then written once."""

import os
import stat
from contextlib import suppress
from pathlib import Path

from burr_md.errors import BurrError
from burr_md.hosts.pieces import Entry, Piece
from burr_md.setup.wiring import entries, texts
from burr_md.setup.wiring.texts import State
from burr_md.store import disk
from burr_md.text.encoding import Encoding, detect, encode


class Draft:
    """`kept` names what was there, empty, before burr: the file (`.`), its containers, or a folder above it."""

    def __init__(self, path: Path, kept: set[str]) -> None:
        self.path, self.kept = path, kept
        self._encoding = Encoding()
        self.text: str | None = None
        try:
            self.text, self._encoding = detect(disk.read_file(path))
        except FileNotFoundError:
            pass
        except OSError as error:
            raise BurrError(f"it cannot be read ({error.strerror})") from None
        self.original = self.text

    def state_of(self, piece: Piece) -> State:
        return (
            entries.state_of(piece, self.text)
            if isinstance(piece, Entry)
            else texts.state_of(piece, self.text)
        )

    def put(self, piece: Piece) -> None:
        if self.text is None:
            above = next(folder for folder in self.path.parents if folder.exists())
            self.kept |= set() if any(above.iterdir()) else {str(above)}
        elif not self.text.strip():
            self.kept.add(f"{self.path}:.")
        if isinstance(piece, Entry):
            if holder := entries.empty_holder(piece, self.text):
                self.kept.add(f"{self.path}:{holder}")
            self.text = entries.put(piece, self.text)
            return
        self.text = texts.put(piece, self.text)

    def take(self, piece: Piece) -> None:
        assert self.text is not None
        kept = {name.removeprefix(f"{self.path}:") for name in self.kept}
        if isinstance(piece, Entry):
            self.text = entries.take(piece, self.text, kept)
            self.text = "" if self.text == "\n" and self.path.suffix != ".toml" else self.text
        else:
            self.text = texts.take(piece, self.text)
        if "." not in kept and not (self.text or "").strip():
            self.text = None

    def to_bytes(self) -> bytes:
        return encode(self.text or "", self._encoding)

    def write(self, top: Path) -> None:
        try:
            if self.original is not None and not os.access(self.path, os.W_OK):
                raise BurrError("it is read-only")
            if self.text is None:
                self.path.unlink()
                self._prune(top)
                return
            mode = None if self.original is None else stat.S_IMODE(self.path.stat().st_mode)
            self.path.parent.mkdir(parents=True, exist_ok=True)
            disk.replace_file(self.path, self.to_bytes(), mode)
        except OSError as error:
            raise BurrError(f"it cannot be written ({error.strerror})") from None

    def _prune(self, top: Path) -> None:
        with suppress(OSError):
            for folder in self.path.parents:
                if str(folder) in self.kept or top not in folder.parents:
                    return
                folder.rmdir()
