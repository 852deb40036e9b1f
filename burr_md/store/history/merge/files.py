"""The three-way merge of one file: a note's keys one by one and its body by lines, settings by name."""

import json
import re
from contextlib import suppress
from typing import NamedTuple

from burr_md.errors import BurrError
from burr_md.store.history.merge.dispute import Choice
from burr_md.store.history.merge.lines import Stretch, merge_lines, ours_of, side_by_side, theirs_of
from burr_md.store.layout import names
from burr_md.store.notes import properties
from burr_md.store.notes.document import Document
from burr_md.store.notes.parsing import conflict_line, why_unreadable
from burr_md.store.notes.schema import ALIAS_KEYS, TAG_KEYS
from burr_md.text.encoding import detect, encode, line_end_of, unify_line_ends, well_formed
from burr_md.text.json_file import parse_json

_MARKED = re.compile(
    r"(?ms)^<{7} [^\n]*\n(?P<ours>.*?)(?:^\|{7}\s.*?)?^={7}\r?\n(?P<theirs>.*?)^>{7} [^\n]*\n?"
)


class Clash(NamedTuple):
    """Two values for one `key` or, with no key, two versions of one passage."""

    key: str
    ours: str
    theirs: str


class MergedFile(NamedTuple):
    """The file with every clash settled our way, and their way. With no clashes, the two are the same."""

    ours: bytes
    theirs: bytes
    clashes: tuple[Clash, ...] = ()
    is_text: bool = True  # whether both versions can stand in one file, between markers

    def swapped(self) -> "MergedFile":
        clashes = tuple(Clash(key, theirs, ours) for key, ours, theirs in self.clashes)
        return MergedFile(self.theirs, self.ours, clashes, self.is_text)

    def marked(self, our_name: str, their_name: str) -> bytes:
        """With both versions of each clash, between markers such as git writes."""
        lines = []
        for ours, theirs in side_by_side(_lines(self.ours), _lines(self.theirs)):
            both = [f"<<<<<<< {our_name}", *ours, "=======", *theirs, f">>>>>>> {their_name}"]
            lines += ours if ours == theirs else both
        with suppress(BurrError):
            return _as_file(lines, self.ours)
        return well_formed("\n".join([*lines, ""])).encode()


def has_markers(data: bytes) -> bool:
    """Even in a code fence, where `doctor` takes them for a quotation."""
    return _MARKED.search(detect(data)[0]) is not None


def without_markers(data: bytes, choice: Choice) -> bytes:
    return encode(_MARKED.sub(rf"\g<{choice}>", detect(data)[0]), data)


def merge_file(path: str, base: bytes | None, ours: bytes, theirs: bytes) -> MergedFile:
    """The outcome does not depend on which side is which. `base` is None if both sides added the file."""
    if theirs in (base, ours) or ours == base:
        return MergedFile(taken := theirs if ours == base else ours, taken)
    # One version lends its bytes. If a side has changed the encoding or the line ends, that is the one.
    if (_form(theirs) == _form(base or b""), theirs) < (_form(ours) == _form(base or b""), ours):
        return merge_file(path, base, theirs, ours).swapped()
    with suppress(BurrError):
        if names.is_note_name(path):
            return merge_notes(base, ours, theirs)
        if path == names.CONFIG:
            return _merge_settings(base, ours, theirs)
    with suppress(BurrError):
        if not any("\0" in detect(data)[0] for data in (base or b"", ours, theirs)):
            return _merge_text(base, ours, theirs)
    sizes = (f"a file of {len(data):,} bytes" for data in (ours, theirs))
    return MergedFile(ours, theirs, (Clash("", *sizes),), is_text=False)


def merge_notes(base: bytes | None, ours: bytes, theirs: bytes) -> MergedFile:
    """`ours`, with what `theirs` changed of `base`. Whatever `theirs` did not change keeps its bytes."""
    if theirs in (base, ours) or ours == base:
        return MergedFile(taken := theirs if ours == base else ours, taken)
    original, mine, other = documents = list(map(Document, (base or b"", ours, theirs)))
    if any(why_unreadable(each) or conflict_line(each.text) for each in documents):
        raise BurrError("The note cannot be merged key by key.")
    keys = [key for key in {**other.values, **original.values} if not _merge_key(key, original, mine, other)]
    clashes = [Clash(key, *(side.sources().get(key, "") for side in (mine, other))) for key in keys]
    body = merge_lines(None if base is None else original.lines, mine.lines, other.lines)
    header = _merge_remarks(base or b"", mine, theirs)
    clashes += _passages([*header, *body])
    outcomes = []
    for taking in (ours_of, theirs_of) if clashes else (ours_of,):
        merged = Document(mine.to_bytes())
        if header:
            merged.splice({(0, merged.header_length): "".join(f"{line}\n" for line in taking(header))})
        for key in keys if taking is theirs_of else ():
            merged.copy(key, other)
        merged.lines = taking(body)
        outcomes.append(merged.to_bytes())
    return MergedFile(outcomes[0], outcomes[-1], tuple(clashes))


def _merge_key(key: str, original: Document, merged: Document, other: Document) -> bool:
    """False if the two sides give the key different values."""
    was, ours, theirs = (
        (side.values.get(key), side.sources().get(key)) for side in (original, merged, other)
    )
    # An id that burr wrote in stays: the note may have moved from the path that implied it.
    if theirs in (was, ours) or (key == "id" and theirs[0] is None):
        return True
    if ours == was or (ours[0] == was[0] != theirs[0]):
        merged.copy(key, other)
    elif key in (*TAG_KEYS, *ALIAS_KEYS):
        properties.merge_items(key, original, merged, other)
    elif key == "created" and was[0] is None:  # each side wrote down when it first saw the note
        if str(theirs[0]) < str(ours[0]):
            merged.copy(key, other)
    else:
        return theirs[0] in (was[0], ours[0])
    return True


def _merge_remarks(base: bytes, merged: Document, theirs: bytes) -> list[Stretch]:
    """The frontmatter's lines, if their side changed what stands between its keys, such as a comment."""
    original, other = Document(base), Document(theirs)
    if other.remarks() in (original.remarks(), merged.remarks()):
        return []
    for side in (original, other):
        for key in {**side.values, **merged.values}:
            side.copy(key, merged)
    was, ours, now = (
        unify_line_ends(side.header_text).split("\n")[:-1] for side in (original, merged, other)
    )
    return merge_lines(was or None, ours, now)


def _merge_text(base: bytes | None, ours: bytes, theirs: bytes) -> MergedFile:
    stretches = merge_lines(None if base is None else _lines(base), _lines(ours), _lines(theirs))
    mine, other = (_as_file(taking(stretches), ours) for taking in (ours_of, theirs_of))
    return MergedFile(mine, other, tuple(_passages(stretches)))


def _merge_settings(base: bytes | None, ours: bytes, theirs: bytes) -> MergedFile:
    clashes = []

    def merged(name: str, was: object, mine: object, other: object) -> tuple[object, object]:
        if other in (was, mine) or mine == was:
            return (other, other) if mine == was else (mine, mine)
        if not (isinstance(mine, dict) and isinstance(other, dict)):
            clashes.append(Clash(name.lstrip("."), json.dumps(mine), json.dumps(other)))
            return mine, other
        old = was if isinstance(was, dict) else {}
        pairs = {
            key: merged(f"{name}.{key}", old.get(key), mine.get(key), other.get(key)) for key in mine | other
        }
        first, second = ({key: pair[n] for key, pair in pairs.items() if pair[n] is not None} for n in (0, 1))
        return first, second

    outcomes = merged("", *(parse_json(data, names.CONFIG) for data in (base or b"{}", ours, theirs)))
    first, second = (f"{json.dumps(each, indent=2, ensure_ascii=False)}\n".encode() for each in outcomes)
    return MergedFile(first, second, tuple(clashes))


def _passages(stretches: list[Stretch]) -> list[Clash]:
    disputed = (each for each in stretches if each.is_disputed)
    return [Clash("", *(well_formed("\n".join(lines)) for lines in each)) for each in disputed]


def _form(data: bytes) -> object:
    text, encoding = detect(data)
    return encoding, line_end_of(text)


def _lines(data: bytes) -> list[str]:
    text = detect(data)[0]
    return text.removesuffix(end := line_end_of(text)).split(end) if text else []


def _as_file(lines: list[str], like: bytes) -> bytes:
    end = line_end_of(detect(like)[0])
    return encode("".join(line + end for line in lines), like)
