"""The kinds of note, as people name them."""

from burr_md.errors import InputError
from burr_md.store.layout.names import FOLDERS

_KINDS = {**{kind: {kind} for kind in FOLDERS.values()}, "lesson": {"knowledge", "tool-strategy"}}


def kinds_named(kind: str | None) -> set[str]:
    """The kinds of note that a `--kind` stands for. With none, all that are searched."""
    if kind is None:
        return _KINDS.keys() - {"candidate"}
    name = kind.strip().lower()
    if found := _KINDS.get(name) or _KINDS.get(name.removesuffix("s")):
        return found
    raise InputError(f"There is no kind {kind}.", f"Choose from {', '.join(_KINDS)}.")
