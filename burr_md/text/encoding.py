"""Bytes to text and back, for files and input as editors and shells really produce them."""

import re
from contextlib import suppress
from typing import NamedTuple

from burr_md.errors import EncodingError

_MARK = "\ufeff"


class Encoding(NamedTuple):
    codec: str = "utf-8"
    mark: str = ""  # the byte order mark, if the file opens with one


def detect(data: bytes) -> tuple[str, Encoding]:
    """The text of `data`, and its encoding. A byte that UTF-8 or Windows-1252 lacks becomes a lone surrogate."""
    codec = "utf-8" if _is_utf8(data) else _guess(data)
    text = data.decode(codec, "surrogateescape" if codec in ("utf-8", "cp1252") else "replace")
    return text.removeprefix(_MARK), Encoding(codec, _MARK if text.startswith(_MARK) else "")


def _is_utf8(data: bytes) -> bool:
    """chardet cannot be asked this: it calls a coloured log binary, and gives UTF-8 up for one damaged byte."""
    try:
        return "\0" not in data.decode()[:2]  # as there is in UTF-16 with no mark
    except UnicodeDecodeError:
        intact = data.decode(errors="ignore")
        return len(intact) - len(intact.encode("ascii", "ignore")) > len(data) - len(intact.encode())


def _guess(data: bytes) -> str:
    """A few accents fit several encodings about as well, and then Windows-1252 is by far the commonest."""
    import chardet

    era = chardet.EncodingEra.MODERN_WEB
    # Words of another script are runs of high bytes. chardet would take a lone `è` for a Russian word.
    latin = None if re.search(rb"[\x80-\xff]{2}|\0", data) else ("cp1252", "cp1250", "cp1254", "cp1257")
    guesses = chardet.detect_all(
        data, True, encoding_era=era, include_encodings=latin, prefer_superset=True, compat_names=False
    )
    best = max(
        guesses, key=lambda g: g["confidence"] * 2 + 0.01 if g["encoding"] == "cp1252" else g["confidence"]
    )
    codec = (best["encoding"] or "cp1252").removesuffix("-sig")
    # Naming the byte order keeps it when the text is written back.
    return codec + (("-le" if data[0] == 0xFF else "-be") if codec in ("utf-16", "utf-32") else "")


def encode(text: str, original: bytes) -> bytes:
    """An edited text, in the encoding of the `original` file. It is refused unless it will read back the same."""
    before, (codec, mark) = detect(original)
    if text == before:
        return original
    problem = "burr cannot be sure that it would read back the same"
    try:
        data = (mark + text).encode(codec, "surrogateescape")
    except UnicodeEncodeError as error:
        problem = f"that has no {well_formed(error.object[error.start])!r}"
    else:
        with suppress(UnicodeEncodeError):
            if (mark + before).encode(codec, "surrogateescape") == original and detect(data)[0] == text:
                return data
    raise EncodingError(f"The file is in the encoding {codec}, and {problem}.")


def decode(data: bytes) -> str:
    return well_formed(detect(data)[0])


def well_formed(text: str) -> str:
    """`text` without the lone surrogates that stand for undecodable bytes."""
    return text if text.isascii() else re.sub("[\ud800-\udfff]", "\ufffd", text)


def line_end_of(text: str) -> str:
    first = re.search(r"\r\n|\n|\r", text)
    return first[0] if first else "\n"


def readable(text: str, line_end: str) -> str:
    """With LF for a file's own `line_end`. In a file of LF lines a CR is content, and comes back as given."""
    return well_formed(text if line_end == "\n" else text.replace(line_end, "\n"))


def unify_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
