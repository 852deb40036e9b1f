"""Writing a new link the way that a note's other links are written."""

import re
from collections.abc import Iterable

from burr_md.lsp.text import Mention
from burr_md.lsp.workspace import OpenNote
from burr_md.store.layout import names
from burr_md.store.layout.names import CARDS, base_name, folder_of
from burr_md.store.links.resolve import Target
from burr_md.store.links.retarget import Retargeter
from burr_md.store.links.spelling import spelled_path
from burr_md.store.notes.addresses import Address
from burr_md.text.wording import one_line

_MARKUP = r"[\\`*\[\]<|]|(?<!\w)_|_(?!\w)"


class LinkStyle:
    """The link that is being typed, at `offset`, is no example of anything."""

    def __init__(self, note: OpenNote, offset: int) -> None:
        self._note, self._resolver = note, note.sight.resolver
        text = note.text
        others = [
            each
            for each in text.mentions
            if each.address.path and not each.start <= offset <= each.end and each.start >= text.body_start
        ]
        examples = [each for each in others if not names.is_attachment_name(each.address.path)]
        self._wiki = [each for each in examples if each.address.is_wiki]
        self._urls = [each for each in examples if not each.address.is_wiki]

    def is_wiki(self, typed_as_wiki: bool) -> bool:
        """In a note that has both kinds or neither, what was typed decides."""
        return typed_as_wiki if bool(self._wiki) == bool(self._urls) else bool(self._wiki)

    def wiki(self, path: str, label: str, fragment: str = "") -> str | None:
        """What stands between the brackets. None if no wiki link can name the file."""
        is_whole = bool(self._wiki) and all("/" in each.address.path for each in self._wiki)
        typed = base_name(path).removesuffix(
            "" if _most(names.is_note_name(m.address.path) for m in self._wiki) else ".md"
        )
        retargeter = Retargeter(self._resolver, self._resolver, str)
        top = self._resolver.vault_of(self._note.path) or CARDS
        address = Address(f"folder/{typed}" if is_whole else typed, "", True)
        if not (name := retargeter.wiki_name(self._note.path, address, Target(path, "name", top), path)):
            return None
        shown = one_line(label.translate(str.maketrans("[]|", "()/")))
        needs_label = shown and names.comparable(shown) != names.comparable(name)
        return name + (fragment and f"#{fragment}") + (f"|{shown}" if needs_label else "")

    def url(self, path: str, *, is_bracketed: bool | None = None) -> str:
        relative = self._resolver.relative(path, folder_of(self._note.path))
        paths = [each.address.path for each in self._urls]
        if _most(
            each.startswith("./") for each in paths if not each.startswith("../")
        ) and not relative.startswith("../"):
            relative = f"./{relative}"
        if names.is_note_name(relative) and _most("." not in base_name(each) for each in paths):
            relative = names.without_extension(relative)
        if is_bracketed is None and " " in relative and any(map(self._has_angles, self._urls)):
            return f"<{spelled_path(relative, '', is_bracketed=True)}>"
        return spelled_path(relative, "", is_bracketed=bool(is_bracketed))

    def markdown(self, path: str, label: str, fragment: str = "") -> str:
        url, ending = self.url(path), fragment and f"#{fragment}"
        url = f"{url[:-1]}{ending}>" if url.startswith("<") else url + ending
        text = re.sub(_MARKUP, r"\\\g<0>", one_line(label))
        return f"[{text}]({url})"

    def _has_angles(self, mention: Mention) -> bool:
        return "](<" in self._note.text.text[mention.start : mention.end]


def _most(answers: Iterable[bool]) -> bool:
    return sum(1 if answer else -1 for answer in answers) > 0
