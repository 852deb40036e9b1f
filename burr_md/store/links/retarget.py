"""Whether a link still leads where it did after files have moved, and what its path must be if it does not."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from burr_md.store.layout import names
from burr_md.store.layout.names import CARDS, base_name, folder_of, link_name
from burr_md.store.links.resolve import Resolver, Target
from burr_md.store.notes.addresses import Address


class Mended(NamedTuple):
    path: str  # not yet escaped
    is_wiki: bool  # false also for a wiki link to a file that no wiki link can name
    needs_label: bool = False  # a wiki link would show the reader something else than it did


class Retargeter:
    """`moved` gives the path in `after` of any file or folder of `before`, or None if it has gone."""

    def __init__(self, before: Resolver, after: Resolver, moved: Callable[[str], str | None]) -> None:
        self.before, self.after, self.moved = before, after, moved

    def mend(self, source: str, address: Address) -> Mended | None:
        """None if the link, in the note that lay at `source`, led nowhere or still leads where it did."""
        old, here = self.before.resolve(source, address, leniently=True), self.moved(source)
        if not old or not here or not address.path or not (wanted := self.moved(old.path)):
            return None
        new = self.after.resolve(here, address, leniently=self.before.vault_of(source) is None)
        if self._holds(source, here, old, new, wanted):
            return None
        if not address.is_wiki:
            return Mended(self._url_path(source, here, address.path, old, wanted), False)
        if name := self.wiki_name(here, address, old, wanted):
            note = self.after.snapshot.tree.at(wanted)
            shows = link_name(name) in (link_name(address.path), note and names.comparable(note.title))
            return Mended(name, True, not shows)
        return Mended(self.after.relative(wanted, folder_of(here)), False, True)

    def _holds(self, source: str, here: str, old: Target, new: Target | None, wanted: str) -> bool:
        """A link that names a file must go on doing so, and must not come to depend on which tool follows it."""
        if new is None or new.path != wanted or (old.by in ("path", "name") and new.by != old.by):
            return False
        if not new.rivals:
            return True
        if not set(new.rivals) <= set(map(self.moved, old.rivals)):
            return False
        files = (source, old.path, *old.rivals)
        is_beside = folder_of(here) == folder_of(wanted) and folder_of(source) == folder_of(old.path)
        return is_beside or all(folder_of(self.moved(file) or file) == folder_of(file) for file in files)

    def _url_path(self, source: str, here: str, typed: str, old: Target, wanted: str) -> str:
        base, lead = folder_of(here), "./" if typed.startswith("./") else ""
        if old.by == "path" and typed.startswith("/"):
            base, lead = self._top(here, old.base, wanted), "/"
        elif old.by == "path" and old.base != folder_of(source):
            base = names.without_extension(here)
        path = self.after.relative(wanted, base)
        path = path if path.startswith("..") or path == "." else lead + path
        return self._with_ending(path, typed, old)

    def _with_ending(self, path: str, typed: str, old: Target) -> str:
        """With the extension left out or replaced, and a closing slash, if the old path was so."""
        is_shortened = names.folded(base_name(typed.rstrip("/"))) != names.folded(base_name(old.path))
        if is_shortened and path.lower().endswith((".md", ".markdown", ".mdx")):
            path = names.without_extension(path) + ".html" * typed.endswith(".html")
        return path + "/" * typed.endswith("/")

    def _top(self, here: str, base: str, wanted: str) -> str:
        """Where a path that starts with a slash will count from."""
        tops = (self.after.vault_of(here) or CARDS, self.after.project)
        holding = [top for top in tops if not self.after.relative(wanted, top).startswith("..")]
        is_from_project = base == self.before.project and self.after.project in holding
        return self.after.project if is_from_project else holding[0] if holding else folder_of(here)

    def wiki_name(self, here: str, address: Address, old: Target, wanted: str) -> str | None:
        """A name for `wanted` in the manner of a link that led to `old`, if a wiki link can name it at all."""
        from burr_md.store.links.spelling import fits_wiki_link

        for name in self._wiki_names(here, address.path, old, wanted):
            found = self.after.resolve(here, address._replace(path=name))
            if found and found.path == wanted and not found.rivals and fits_wiki_link(name):
                return name
        return None

    def _wiki_names(self, here: str, typed: str, old: Target, wanted: str) -> Iterator[str]:
        """The ways to name a file, starting with the way in which the link does."""
        last = base_name(wanted)
        if link_name(last) == link_name(typed):
            last = base_name(typed)
        elif names.is_note_name(last) and not names.is_note_name(typed):
            last = names.without_extension(last)

        def path_from(folder: str) -> str:
            return f"{self.after.relative(folder_of(wanted), folder)}/{last}".removeprefix("./")

        near = path_from(folder_of(here))
        near, whole = (
            near if near.startswith("../") else f"./{near}",
            path_from(self.after.vault_of(here) or CARDS),
        )
        if typed.startswith(("./", "../")):
            yield near
        elif typed.startswith("/"):
            yield f"/{path_from(self._top(here, old.base, wanted))}"
        elif "/" not in typed or old.by not in ("path", "name"):
            yield last
        elif not (inner := path_from(self.moved(old.base) or old.base)).startswith("../"):
            yield inner
        parts = whole.split("/")
        yield from () if parts[0] == ".." else ("/".join(parts[start:]) for start in range(len(parts)))
        yield near
