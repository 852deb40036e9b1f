"""The files and dependencies that a fix was about, and whether they are still as they were.

A playbook lists them in its frontmatter: `files` as `PATH#CHECKSUM`, and `dependencies` as `NAME VERSION [FOLDER]`.
A file with no checksum only has to exist. They mean something only in the repository that the fix was saved in.
"""

import os
import re
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from burr_md.memory.dependencies import Dependencies, is_lock_file, is_manifest, name_pattern, spelled
from burr_md.memory.failures.statements import key_line
from burr_md.memory.records import Record
from burr_md.store.layout.disk import NOTE_LIMIT, read_if_present
from burr_md.store.layout.location import find_checkout
from burr_md.store.layout.places import STORE
from burr_md.text.colour import plain
from burr_md.text.encoding import decode, unify_line_ends

_MOST = 10
_ANY = "*"
_DIFF = re.compile(r"(?ms)^(`{3,})diff\n(.*?)^\1$")


def subjects_of(folder: Path, record: Record, *, saw_changes: bool = False) -> dict[str, list[str]]:
    """What the cause and the fix name. If they name nothing, the fix was about the file where the error arose.

    With `saw_changes`, burr watched the fix being made, so a file that it does not name was left alone.
    """
    if (checkout := find_checkout(folder)) is None:
        return {}
    told = _DIFF.sub(
        lambda diff: "\n".join(re.findall(r"(?m)^[-+].*", diff[2])), f"{record.cause}\n{record.fix}"
    )
    rows, at = plain(record.error).split("\n"), key_line(record.error).line
    nearest_first = [rows[n] for n in sorted(range(len(rows)), key=lambda n: abs(n - at))[:200]]
    dependencies = _dependencies_in("\n".join([told, *nearest_first[:5]]), folder, checkout.top)

    project = _ProjectFiles(folder, checkout.top)
    edited = [
        name for diff in _DIFF.findall(record.fix) for name in re.findall(r"(?m)^\+\+\+ b/(.+)", diff[1])
    ]
    named = [
        *filter(project.names.__contains__, edited),
        *project.named_in(_DIFF.sub("", f"{record.cause}\n{record.fix}")),
    ]
    arose = project.named_in("\n".join(nearest_first))[:1]
    watched = named if named or dependencies or saw_changes else arose
    files = [
        # A manifest changes with every other dependency.
        f"{name}#{_checksum(checkout.top / name)}"
        if name in watched and not is_manifest(Path(name).name)
        else name
        for name in dict.fromkeys([*named, *arose])
    ]
    return {"files": [each.removesuffix("#") for each in files[:_MOST]], "dependencies": dependencies[:_MOST]}


def changes_since(top: Path, files: Sequence[str], dependencies: Sequence[str], fix: str) -> Iterator[str]:
    """A sentence for each that is no longer as it was. The lists may come from a clone, so none leads outside."""
    for entry in files[:_MOST]:
        name, checksum = (
            found.groups() if (found := re.fullmatch(r"(.+)#([0-9a-f]{8})", entry)) else (entry, "")
        )
        if not _is_inside(top, name):
            continue
        if not os.path.lexists(top / name):
            yield f"{name} is gone"
        elif checksum and _checksum(top / name) != checksum and not _is_as_before(top, name, fix):
            yield f"{name} has changed"
    for entry in dependencies[:_MOST]:
        name, then, folder = [*entry.split(" ", 2), "", ""][:3]
        if not _is_inside(top, folder):
            continue
        here = Dependencies(top / folder)
        if dependency := here.get(name):
            if then not in ("", _ANY, dependency.asked, now := here.version(dependency)):
                yield f"{name} was {then} and is now {now or 'not pinned'}"
        elif here.declared is not None:
            yield f"{name} is no longer a dependency"


def _is_as_before(top: Path, name: str, fix: str) -> bool:
    """Whether the fix's diff would apply to a file again, as it does when the same fault has come back."""
    diffs = "".join(diff for _, diff in _DIFF.findall(fix))
    own = re.search(rf"(?ms)^\+\+\+ b/{re.escape(name)}\t?\n(.*?)(?=^diff |^--- (?:a/|/dev/null)|\Z)", diffs)
    text = unify_line_ends(decode(read_if_present(top / name, NOTE_LIMIT) or b"")) + "\n"

    def side(hunk: str, other: str) -> str:
        return "".join(f"{row[1:]}\n" for row in hunk.splitlines() if row[:1] not in (other, "\\"))

    hunks = re.split(r"(?m)^@@.*\n", own[1])[1:] if own else []
    sides = [(side(hunk, "+"), side(hunk, "-")) for hunk in hunks]
    # A hunk that only adds lines at an end would apply to the fixed file too.
    return bool(sides) and all(old in text and (new not in text or new in old) for old, new in sides)


class _ProjectFiles:
    """What git does not ignore. That leaves out libraries, and what a build makes."""

    def __init__(self, folder: Path, top: Path) -> None:
        from burr_md.store.history.git import ask_checkout

        listed = ask_checkout(top, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0")
        self._folder, self._top = folder, top
        self.names = {name for name in listed if name.isprintable() and STORE not in name.split("/")}
        self._by_base: dict[str, list[str]] = {}
        for name in self.names:
            self._by_base.setdefault(name.rpartition("/")[2], []).append(name)

    def named_in(self, text: str) -> list[str]:
        words = (word.rstrip(".") for word in re.findall(r"[\w./~@+-]+", text.replace("file://", "")))
        # A plain word is no file, though a script may be called `build`. `Makefile` is one.
        found = (self._file(word) for word in dict.fromkeys(words) if re.search(r"[./]|^[A-Z]", word))
        return [name for name in found if name and os.path.isfile(self._top / name)]

    def _file(self, word: str) -> str | None:
        base = word.rpartition("/")[2]
        if base not in self._by_base or is_lock_file(base):
            return None
        for start in (self._folder, self._top):
            if (
                name := os.path.relpath(start / os.path.expanduser(word), self._top).replace(os.sep, "/")
            ) in self.names:
                return name
        endings = [name for name in self._by_base[base] if name.endswith(f"/{word}")]
        return endings[0] if len(endings) == 1 else None


def _dependencies_in(text: str, folder: Path, top: Path) -> list[str]:
    here, words, entries = Dependencies(folder), spelled(text), []
    for key, dependency in (here.declared or {}).items():
        # As a word, a folder or the module of a name, but not as a part of `flask-login`.
        if key in words and re.search(rf"(?<![\w-]){name_pattern(key)}(?!\w|-[a-z])", text, re.I):
            place = dependency.folder.relative_to(top).as_posix()
            entries.append(f"{dependency.name} {here.version(dependency) or _ANY} {place}".removesuffix(" ."))
    return entries


def _checksum(path: Path) -> str:
    """Another clone may have other line ends."""
    data = read_if_present(path, NOTE_LIMIT)
    return "" if data is None else format(zlib.crc32(data.replace(b"\r\n", b"\n")), "08x")


def _is_inside(top: Path, name: str) -> bool:
    return name.isprintable() and Path(os.path.realpath(top / name)).is_relative_to(top)
