"""Bytes to text and back, for files and input as editors and shells really produce them."""

import codecs
import re
from typing import NamedTuple


class Encoding(NamedTuple):
    codec: str = "utf-8"
    bom: bytes = b""


# UTF-32 comes first because its little-endian mark begins with UTF-16's.
_MARKED = (
    Encoding("utf-32-le", codecs.BOM_UTF32_LE),
    Encoding("utf-32-be", codecs.BOM_UTF32_BE),
    Encoding("utf-8", codecs.BOM_UTF8),
    Encoding("utf-16-le", codecs.BOM_UTF16_LE),
    Encoding("utf-16-be", codecs.BOM_UTF16_BE),
)


def detect(data: bytes) -> tuple[str, Encoding]:
    """The text of `data`, and the encoding that gives the same bytes back."""
    candidates = [encoding for encoding in _MARKED if data.startswith(encoding.bom)]
    head = data[:64]
    if head and not any(head[1::2]) and all(head[::2]):
        candidates.append(Encoding("utf-16-le"))
    elif head and not any(head[::2]) and all(head[1::2]):
        candidates.append(Encoding("utf-16-be"))
    bom = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
    for encoding in (*candidates, Encoding()):
        try:
            return data[len(encoding.bom) :].decode(encoding.codec), encoding
        except UnicodeDecodeError:
            continue
    # One stray byte in a UTF-8 file should not turn all its other characters into Windows-1252 pairs.
    mixed = data[len(bom) :].decode("utf-8", "surrogateescape")
    if len(re.findall("[\x80-\ud7ff\ue000-\U0010ffff]", mixed)) > len(re.findall("[\udc80-\udcff]", mixed)):
        return mixed, Encoding("utf-8", bom)
    return data[len(bom) :].decode("cp1252", "surrogateescape"), Encoding("cp1252", bom)


def encode(text: str, encoding: Encoding) -> bytes:
    """`text` in `encoding`, or in UTF-8 where that encoding cannot hold it."""
    try:
        data = encoding.bom + text.encode(encoding.codec, "surrogateescape")
        if encoding.codec != "cp1252" or detect(data)[0] == text:
            return data
    except UnicodeEncodeError:
        pass
    return well_formed(text).encode()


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
