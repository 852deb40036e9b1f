"""Writing a link's new target in the style that the link has."""

import re
from html import unescape
from urllib.parse import quote

from burr_md.store.layout import names
from burr_md.store.notes.addresses import unescaped
from burr_md.text.markdown import Link, Markdown

_DESTINATION = r"(?a)[\s>]*(?:<((?:[^<>\\\n]|\\.)*)>|(\S+))"
_UNSAFE = r"""[\x00-\x20"#%&'<>?\\|:`]|[\ud800-\udfff]"""


def target_span(text: str, link: Link) -> tuple[int, int] | None:
    """Where a link's target is typed, without any angle brackets. The parser gives only the span of the whole."""
    if link.kind == "html":
        return link.start, link.end
    if link.kind in ("wiki", "embed"):
        start = text.index("[[", link.start) + 2
        return (start, start + len(link.target)) if text.startswith(link.target, start) else None
    mark, end = ("]:", link.end) if link.kind == "definition" else ("](", link.end - 1)
    at = end
    while (at := text.rfind(mark, link.start, at)) >= 0:
        found = re.compile(_DESTINATION).match(text, at + 2, end)
        if found and _resolved(found[found.lastindex or 0]) == link.target:
            return found.span(found.lastindex or 0)
    return None


def _resolved(typed: str) -> str:
    escapes = r"\\([!-/:-@\[-`{-~])|&#?\w+;"
    return re.sub(escapes, lambda match: match[1] or unescape(match[0]), typed)


def split_url(typed: str) -> tuple[str, str]:
    """The path, and the query and fragment with their marks."""
    cut = re.search(r"\\?\?|(?<!&)\\?#|$", typed)
    return typed[: cut.start() if cut else None], typed[cut.start() :] if cut else ""


def spelled_path(path: str, old: str, *, is_bracketed: bool) -> str:
    """A part that the `old` path has too keeps its spelling. A new part is escaped as far as the old were."""
    known = {names.folded(unescaped(_resolved(part))): part for part in old.split("/")}
    unsafe = _UNSAFE + (r"|[^\x00-\x7f]" if re.search("%[89A-Fa-f]", old) else r"|\s")

    def spelled(part: str) -> str:
        typed = known.get(names.folded(part))
        if typed is not None and unescaped(_resolved(typed)).islower() == part.islower():
            return typed
        return re.sub(unsafe if is_bracketed else f"{unsafe}|[()]", escaped, part)

    def escaped(match: re.Match[str]) -> str:
        is_plain = is_bracketed and match[0] == " " and "%20" not in old
        return match[0] if is_plain else quote(match[0], safe="", errors="surrogateescape")

    return "/".join(map(spelled, path.split("/")))


def fits_wiki_link(name: str) -> bool:
    if "#" in name or name != name.strip() or not name.isprintable():
        return False
    return [(link.kind, link.target) for link in Markdown(f"[[{name}]]").links] == [("wiki", name)]
