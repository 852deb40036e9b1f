"""The bare addresses that GitHub turns into links, and the tags in prose."""

import re
from collections.abc import Callable, Collection
from html import escape

_FOUND = re.compile(
    r"(?P<web>(?<![^\s*_~(])(?i:https?://|www\.)[\w-][^\s<]*)"
    r"|(?P<mail>(?<![\w.+-])[\w.+-]{1,64}+@[\w-]{1,63}+\.[\w.-]{0,200}[^\W_])"
    r"|(?<!\S)#(?P<tag>[\w/-]+)"
)


def linked_text(text: str, tags: Collection[str], tag_link: Callable[[str], str]) -> str:
    """`text` as HTML. Only what is among `tags` is a tag."""
    pieces, at = [], 0
    for found in _FOUND.finditer(text):
        if found["tag"] and found["tag"] not in tags:
            continue
        typed = _trimmed(found[0]) if found["web"] else found[0]
        scheme = "mailto:" if found["mail"] else "http://" if typed[0] in "wW" else ""
        link = (
            tag_link(found["tag"])
            if found["tag"]
            else f'<a href="{escape(scheme + typed)}" rel="noreferrer">{escape(typed)}</a>'
        )
        pieces += [escape(text[at : found.start()]), link]
        at = found.start() + len(typed)
    return "".join(pieces) + escape(text[at:])


def _trimmed(address: str) -> str:
    """Less the punctuation that ends its sentence, and the closing brackets that it did not open."""
    end, spare = len(address), address.count(")") - address.count("(")
    while address[end - 1] in "?!.,:;*_~'\"" or (address[end - 1] == ")" and (spare := spare - 1) >= 0):
        end -= 1
    return address[:end]
