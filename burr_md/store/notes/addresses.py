"""What a link's target says, before any file is looked for."""

import posixpath
import re
from typing import NamedTuple

from burr_md.store.layout import names

WIKI_KINDS = ("wiki", "embed")

_ELSEWHERE = r"//|[A-Za-z][A-Za-z0-9+.-]+:"
_TEMPLATE_MARKS = ("{{", "{%", "<%", "${")


class Address(NamedTuple):
    path: str  # empty for a link within its own note
    fragment: str
    is_wiki: bool

    @property
    def name_key(self) -> int:
        """That of the file or folder that it ends with. A site's `page.html` is made from `page.md`."""
        return names.name_key(posixpath.normpath(self.path).removesuffix(".html"))


def address_of(kind: str, target: str) -> Address | None:
    """None for a link to the web, one that a template is yet to fill in, and what only looks like a wiki link."""
    if any(mark in target for mark in _TEMPLATE_MARKS):
        return None
    path, _, fragment = target.partition("#")
    if kind in WIKI_KINDS:
        is_shell_or_matrix = target[:1] == target[-1:] == " " or re.match(r"[^\[]*\]", path)
        return None if is_shell_or_matrix or "://" in path else Address(path.strip(), fragment, True)
    if re.match(_ELSEWHERE, path):
        return None
    return Address(unescaped(path.partition("?")[0]), unescaped(fragment), False)


def unescaped(text: str) -> str:
    if "%" not in text:
        return text
    from urllib.parse import unquote

    return unquote(text)
