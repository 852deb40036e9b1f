"""Where each link of a folder of notes leads, as GitHub and Obsidian would have it. Nothing here comes from burr.

A note is known by a mark that `mark_notes` puts in it, and any other file by its bytes.
"""

import hashlib
import os
import re
import unicodedata
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import unquote

from markdown_it import MarkdownIt

_MARK = re.compile(rb"<!-- (note \d+) -->")
_HIDDEN = re.compile(r"(?s)(?<![`\\])(`+)(?!`)(?:(?!\n\n).)+?(?<!`)\1(?!`)|<!--.*?-->|%%.*?%%")
_TARGET = r"(?:<(?P<{0}1>[^<>\n]*)>|(?P<{0}2>(?:\\.|[^\s()\\]|\([^\s()]*\))+))"
_LINK = re.compile(
    r"(?<!\\)\[\[(?P<wiki>(?:[^\[\]\n]|\[[^\[\]\n]*\])+?)\]\](?!\()"
    rf"|(?<!\\)\]\(\s*{_TARGET.format('inline')}(?:\s+[\"'][^\n]*?[\"'])?\s*\)"
    rf"|^ {{0,3}}\[(?!\^)[^\]\n]+\]:[ \t]*{_TARGET.format('defined')}"
    r"|<(?:img|a|video|source)\s[^<>]*?(?:src|href)=\"(?P<html>[^\"]*)\"",
    re.MULTILINE,
)


def files_below(folder: Path) -> list[Path]:
    found = []
    for above, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [Path(above, name) for name in files if not name.startswith(".")]
    return sorted(found)


def mark_notes(folder: Path) -> None:
    for number, note in enumerate(path for path in files_below(folder) if path.suffix == ".md"):
        note.write_bytes(note.read_bytes() + b"\n\n<!-- note %d -->\n" % number)


def destinations(top: Path) -> dict[tuple[str, int], tuple[str, str | None]]:
    """By a note's mark and the link's place in it, the link as typed and what it leads to."""
    files = files_below(top)
    by_name: dict[str, list[Path]] = {}
    for path in files:
        by_name.setdefault(_same(path.name), []).append(path)
    found = {}
    for note in (path for path in files if path.suffix == ".md"):
        for number, (typed, is_wiki) in enumerate(_links(note.read_text("utf-8", "replace"))):
            target = _wiki(typed, note, top, by_name) if is_wiki else _relative(typed, note, by_name)
            found[_identity(note) or "", number] = (typed, target and _identity(target))
    return found


def _links(text: str) -> Iterator[tuple[str, bool]]:
    lines = text.split("\n")
    header = lines.index("---", 1) if lines[0] == "---" and "---" in lines[1:] else 0
    for block in MarkdownIt().parse("\n".join([""] * header + lines[header:])):
        if block.type in ("fence", "code_block") and block.map:
            lines[block.map[0] : block.map[1]] = [""] * (block.map[1] - block.map[0])
    for match in _LINK.finditer(_HIDDEN.sub(" ", "\n".join(lines))):
        yield match[match.lastgroup or 0], match.lastgroup == "wiki"


def _relative(typed: str, note: Path, by_name: dict[str, list[Path]]) -> Path | None:
    path = unquote(re.sub(r"\\(\W)", r"\1", re.split("[#?]", typed)[0]))
    if not path or re.match(r"/|\w+:", path):
        return None
    whole = Path(os.path.normpath(note.parent / path))
    for wanted in (whole.with_name(f"{whole.name}.md"), whole):
        alike = by_name.get(_same(wanted.name), [])
        if twin := next((each for each in alike if _same(str(each), str) == _same(str(wanted), str)), None):
            return twin
    return whole if whole.is_file() else None


def _wiki(typed: str, note: Path, top: Path, by_name: dict[str, list[Path]]) -> Path | None:
    """Obsidian takes the path from the top or from the note, else the one name, else the one beside the note."""
    path = re.split(r"#|\\?\|", typed)[0].strip()
    for name in (f"{path}.md", path) if path else ():
        alike = by_name.get(_same(name.rpartition("/")[2]), [])
        whole = os.path.normpath((note.parent if name.startswith(("./", "../")) else top) / name.lstrip("/"))
        ending = [each for each in alike if _same(str(each)).endswith(_same(f"/{name}"))]
        for found in (
            [each for each in alike if _same(str(each)) == _same(whole)],
            ending,
            [each for each in ending if each.parent == note.parent],
        ):
            if len(found) == 1:
                return found[0]
    return None


def _same(text: str, fold: Callable[[str], str] = str.casefold) -> str:
    return fold(unicodedata.normalize("NFC", text))


def _identity(path: Path) -> str | None:
    data = path.read_bytes()
    mark = _MARK.search(data) if path.suffix == ".md" else None
    return mark[1].decode() if mark else hashlib.sha1(data).hexdigest()
