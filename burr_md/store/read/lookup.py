"""From what a user types to the notes that it may mean."""

import re
from collections.abc import Iterable

from burr_md.errors import AmbiguousError, UnknownError
from burr_md.store.layout.names import comparable
from burr_md.store.read.tree import Note, Tree
from burr_md.text.encoding import well_formed
from burr_md.text.wording import listing, one_line, quoted


def breadcrumb(note: Note) -> str:
    """`Parent › Card`."""
    return " › ".join(one_line(step.title) for step in (*note.ancestors(), note))


def matches(tree: Tree, reference: str, *, cards_only: bool) -> list[Note]:
    """By id, the start of an id, title or title path; failing those, by a heading that used to be the title."""

    def wanted(notes: Iterable[Note]) -> list[Note]:
        return [note for note in notes if note.kind == "card" or not cards_only]

    identified = wanted(by_id(tree, reference))
    if len(identified) == 1 and len(identified[0].id) == len(reference.strip("[] ")):
        return identified
    last = re.split("[/›]", typed := comparable(reference))[-1].strip()
    titled = wanted(note for note in tree.titled(last) if _has_title_path(note, typed, headings=False))
    if identified or titled:
        return list(dict.fromkeys([*identified, *titled]))
    former = dict.fromkeys([*tree.titled(last), *tree.where("instr(folded_heading, ?)", last)])
    return wanted(note for note in former if _has_title_path(note, typed, headings=True))


def by_id(tree: Tree, reference: str) -> list[Note]:
    if not isinstance(reference, str):
        raise TypeError(f"name a card by its id or title, not by a {type(reference).__name__}")
    typed = well_formed(reference).strip("[] ")
    if exact := tree.with_id(typed) or tree.with_id(typed := typed.lower()):
        return [exact]
    return tree.with_id_start(typed) if len(typed) >= 4 else []


def _has_title_path(note: Note, typed: str, *, headings: bool) -> bool:
    """Whether `typed` is the note's title after those of none, some or all of its ancestors.

    A title may itself hold a slash, so this peels titles off the end. A leading slash stands for the top level.
    """
    for step in (note, *reversed(note.ancestors())):
        titles = map(comparable, [step.title, *(step.facts.heading.splitlines() if headings else ())])
        if not (title := next((each for each in titles if typed.endswith(each)), None)):
            return False
        if not (typed := typed[: -len(title)].rstrip()) or typed[-1] not in "/›":
            return not typed
        typed = typed[:-1].rstrip()
    return not typed


def only(reference: str, found: list[Note]) -> Note:
    if not found:
        raise unknown(reference)
    if len(found) > 1:
        cards = listing(sorted(f"[{note.id}] {one_line(breadcrumb(note), 100)}" for note in found), 10)
        raise AmbiguousError(f"{quoted(reference)} is ambiguous: it matches {cards}.", "Name one by its id.")
    return found[0]


def unknown(reference: str, remedy: str = "Look for it with `burr find` or `burr search`.") -> UnknownError:
    return UnknownError(f"No card has the id or title {quoted(reference)}.", remedy)
