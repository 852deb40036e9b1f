"""Ids, slugs, and which file names are notes."""

import os
import re
import unicodedata
import zlib
from collections.abc import Iterable

from burr_md.text.encoding import well_formed
from burr_md.text.folding import CharacterMap, fold

CARDS = "cards"
KEEP = ".gitkeep"
CONFIG = "config.json"
CLONE_CONFIG = "local/config.json"  # the settings that git ignores
EVIDENCE = "metrics/evidence"  # at home: a log for each playbook, of what became of it when it was used
UNMERGED = ".unmerged"  # ends the name of a save that could not be merged into its note

# The folders that burr tracks, and the kind of note that each holds. Other programs write to ~/.burr too.
FOLDERS = {
    CARDS: "card",
    "memory/playbooks": "playbook",
    "memory/signals": "signal",
    "memory/knowledge": "knowledge",
    "memory/tool-strategies": "tool-strategy",
    "candidates": "candidate",
    "archive": "knowledge",
}

# In place, a note with one of these names, or with its folder's, is that folder's card. The first wins.
FOLDER_NOTES = ("readme", "index", "_index")

# In place, the kinds of file that belong to the notes that link to them. Source code that a note links to does not.
_ATTACHMENTS = frozenset(
    """apng avif bmp gif heic ico jpeg jpg png svg tif tiff webp  3gp flac m4a mkv mov mp3 mp4 ogg ogv opus wav webm
    csv doc docx epub odp ods odt pdf ppt pptx xls xlsx zip  base canvas drawio excalidraw""".split()
)

_SLUG_BYTES = 40
_PATH_BYTES = 150
_IN_SLUG = CharacterMap(lambda c: c if unicodedata.category(c)[0] in "LNM" else " ")
_DATE = r"(?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d"
_ID_AT_END = re.compile(rf"(?:^|-)(?!{_DATE})([0-9a-f]{{8}})$")


def new_id() -> str:
    while re.fullmatch(_DATE, candidate := os.urandom(4).hex()):
        pass
    return candidate


def is_standard_id(text: str) -> bool:
    return re.fullmatch(r"[0-9a-f]{8}", text) is not None


def usable_id(text: str) -> str:
    """Another tool's id is honoured if it can be typed as an argument and is no path."""
    if re.fullmatch(r"[0-9a-fA-F]{8}", text):
        return text.lower()
    return text if re.fullmatch(r"\w[\w.:-]{0,63}", text) and text.lower() != "root" else ""


def id_in_name(stem: str) -> str | None:
    """The id that ends a name. The eight digits of `meeting-20260301` are a date, not an id."""
    match = _ID_AT_END.search(stem[-9:].lower())
    return match[1] if match else None


def without_id(stem: str) -> str:
    return stem[:-9] if id_in_name(stem) else stem


def plain_name(stem: str) -> str:
    """A file's or folder's name as a title. Notion ends every name with the 32 digits of an id."""
    return re.sub(r"(?<=\S) [0-9a-f]{32}$", "", stem) if len(stem) > 33 else stem


def says_more(stem: str, title: str) -> bool:
    """Whether a name that a person chose has a word that the title lacks."""
    name, words = (
        set(re.findall(r"[^\W_]+", folded(re.sub("['’]", "", text)))) for text in (plain_name(stem), title)
    )
    return not id_in_name(stem) and not name <= words


def id_from_path(stem_path: str) -> str:
    """The id of a file (less its extension) or folder that states none."""
    return id_in_name(base_name(stem_path)) or hashed_id(stem_path)


def hashed_id(path: str) -> str:
    try:  # `hashlib` takes 3 ms to load OpenSSL, which pays only for whole files
        from _sha1 import sha1  # type: ignore[import-not-found]
    except ImportError:
        from hashlib import sha1

    return str(sha1(unicodedata.normalize("NFC", path).encode("utf-8", "surrogateescape")).hexdigest()[:8])


def blob_id(data: bytes) -> str:
    """The name that git gives to `data`, so that the catalog, the index and history all speak of content alike."""
    import hashlib

    return hashlib.sha1(b"blob %d\0%b" % (len(data), data), usedforsecurity=False).hexdigest()


def digest_of(path: str, blob: str) -> int:
    """A store's digest is an XOR of these, so that a change needs only its own paths hashed."""
    return int(blob_id(f"{blob}{path}".encode("utf-8", "surrogateescape")), 16)


def slug(title: str) -> str:
    """A short, lower-case form of `title` in its own script, safe on every file system. May be empty."""
    text = unicodedata.normalize("NFC", re.sub("['’]", "", title[:200]).lower())
    words = [word for word in text.translate(_IN_SLUG).split() if any(map(str.isalnum, word))]
    whole = "-".join(words).encode()
    if len(whole) > _SLUG_BYTES:
        cut = whole.rfind(b"-", _SLUG_BYTES // 2, _SLUG_BYTES + 1)
        whole = whole[: cut if cut > 0 else _SLUG_BYTES]
    return whole.decode(errors="ignore").rstrip("-")


def new_stem(title: str, note_id: str, folder: str) -> str:
    """The name, less `.md`, for a note that is to lie in `folder`."""
    if not is_standard_id(note_id):
        note_id = slug(note_id) or hashed_id(note_id)
    stem = f"{slug(title)}-{note_id}".lstrip("-")
    below_top = f"{folder}/{stem}.md".partition("/")[2]
    return stem if len(os.fsencode(below_top)) <= _PATH_BYTES else note_id


def stem_in_place(title: str) -> str:
    """The title itself, less what some system, or a wiki link, does not allow in a name."""
    allowed = "".join(c if c.isprintable() and c not in '/\\:*?"<>|#^[]' else " " for c in title)
    stem = " ".join(allowed.split()).encode()[:120].decode(errors="ignore").lstrip(".~ ").rstrip(". ")
    # Windows keeps some names for devices, and eight digits at the end would be taken for an id.
    is_special = (
        re.match(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)", stem)
        or id_in_name(stem)
        or is_dropping(stem or "?")
    )
    return f"{stem.replace('.', ' ')} note" if is_special else stem or "Untitled"


def unmerged_copy(path: str, data: bytes) -> str:
    """The path for a version of a file that could not be merged into it. A file's name may be 255 bytes long."""
    name = os.fsencode(base_name(path))[:200].decode(errors="ignore")
    return f"{folder_of(path) if kind_of(path) else CARDS}/{name}.{blob_id(data)[:6]}{UNMERGED}"


def is_attachment_name(name: str) -> bool:
    return name.rpartition(".")[2].lower() in _ATTACHMENTS and "." in name


def link_name(path: str) -> str:
    """What a link calls a file: its name in comparable form, with the extension unless it is a note."""
    name = base_name(path)
    return comparable(without_extension(name) if is_note_name(name) else name)


def name_key(path: str) -> int:
    """A number for a file's `link_name`, which keeps the catalog small. Two names may share one."""
    return zlib.crc32(link_name(path).encode())


def is_note_name(name: str) -> bool:
    return name.endswith(".md") or name.lower().endswith((".md", ".markdown"))


def is_tracked_path(path: str) -> bool:
    """Whether a store could have this file. A path from a commit may be anything."""
    parts = path.split("/")
    is_plain = all(part and not is_dropping(part) for part in parts) and KEEP not in parts[:-1]
    return path == CONFIG or (is_plain and kind_of(path) is not None and path not in FOLDERS)


def is_dropping(name: str) -> bool:
    """Whether a file or folder is hidden, or left by an editor or a file manager."""
    if name[0] == ".":
        return name != KEEP
    return (
        name[-1] == "~"
        or name[0] == name[-1] == "#"
        or name.startswith("~$")
        or name.endswith((".swp", ".tmp"))
        or name in ("Thumbs.db", "desktop.ini")
    )


def kind_of(path: str) -> str | None:
    """The kind of note that belongs at `path`, or None outside the folders that burr tracks."""
    top, _, rest = path.partition("/")
    return FOLDERS.get(top) or FOLDERS.get(f"{top}/{rest.partition('/')[0]}")


def folded(name: str) -> str:
    """The form in which a case-blind, normalizing file system would compare `name`."""
    return name.lower() if name.isascii() else unicodedata.normalize("NFC", name).casefold()


def comparable(title: str) -> str:
    return folded(" ".join(well_formed(title).split()))


def searchable(title: str) -> str:
    """The form in which a title is looked for. Unlike `comparable`, it ignores marks and width too."""
    return " ".join(fold(well_formed(title)).split())


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def folders_above(paths: Iterable[str]) -> set[str]:
    """Every folder that holds one of the paths, at any depth."""
    folders: set[str] = set()
    for path in paths:
        while (path := folder_of(path)) and path not in folders:
            folders.add(path)
    return folders


def base_name(path: str) -> str:
    return path.rpartition("/")[2]


def without_extension(path: str) -> str:
    return path.rpartition(".")[0]
