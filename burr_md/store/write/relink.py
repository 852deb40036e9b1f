"""The last step of planning a change: rewriting the links that it would break."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from burr_md.errors import EncodingError
from burr_md.store.in_place.ignored import resolver_for
from burr_md.store.layout import names
from burr_md.store.links.graph import links_from, links_naming, names_of
from burr_md.store.links.retarget import Retargeter
from burr_md.store.notes.addresses import Address
from burr_md.store.notes.opening import open_document
from burr_md.store.write.plan import Plan


class Retitle(NamedTuple):
    old: str
    new: str
    is_heading: bool  # the opening heading changes with it, and links may lead to that


Titles = Mapping[str, Retitle]  # by the note's present path


def keep_links(plan: Plan, future_folder: Callable[[str], str], titles: Titles) -> tuple[Plan, int]:
    """The plan with the rewrites added, and how many links they change."""
    before = plan.before
    suspects = _suspects(plan, future_folder, titles)
    if not suspects and not titles:
        return plan, 0
    after = plan.result()

    def moved(path: str) -> str | None:
        if path in plan.deletes:
            return None
        if path in before.tree.nesting.owners or before.roots.file(path).is_dir():
            is_kept = before.roots.in_place and path not in before.tree.nesting.owners
            return path if is_kept else future_folder(path)
        return plan.moves.get(path, path)

    retargeter = Retargeter(resolver_for(before), resolver_for(after), moved)
    writes, total = dict(plan.writes), 0
    for source in dict.fromkeys([*suspects, *titles]):
        addresses = suspects.get(source, set())
        is_hit = any(retargeter.mend(source, each) or (titles and each.fragment) for each in addresses)
        if (here := moved(source)) and (is_hit or source in titles):
            data = plan.writes[here] if here in plan.writes else before.read(source)
            data, number = relinked(data, source, retargeter, titles, addresses)
            writes |= {here: data} if number else {}
            total += number
    return (Plan(plan.before, plan.deletes, plan.moves, writes), total) if total else (plan, 0)


def _suspects(plan: Plan, future_folder: Callable[[str], str], titles: Titles) -> dict[str, set[Address]]:
    """By note, the links that the plan may affect: those in what moves, and those that use a name that does."""
    before, tree = plan.before, plan.before.tree
    touched = [*plan.moves.values(), *(path for path in plan.writes if path not in plan.overwritten)]
    touched += [title.new for title in titles.values()]
    for path in (*plan.moves, *titles):
        touched += names_of(before, note) if (note := tree.at(path)) else [path]
        while (path := names.folder_of(path)) and future_folder(path) != path:
            touched += [path, ".", ".."]
    rows = [*links_naming(before, touched), *(row for path in plan.moves for row in links_from(before, path))]
    found: dict[str, set[Address]] = {}
    for row in rows:
        found.setdefault(row.source, set()).add(row.address)
    return found


def relinked(
    data: bytes, source: str, retargeter: Retargeter, titles: Titles, only: Iterable[Address] | None = None
) -> tuple[bytes, int]:
    """The note that lay at `source` with its links mended, and their number.

    Given `only`, other links are left alone: the change itself has put them there, and they are meant as they are.
    """
    from burr_md.store.links.rewrite import Repair, rewrite_links
    from burr_md.text.fragments import anchor, as_fragment

    wanted = None if only is None else set(only)

    def repair_of(address: Address) -> Repair:
        if wanted is not None and address.path and address not in wanted:
            return Repair(None)
        target = retargeter.before.resolve(source, address) if titles and address.fragment else None
        title, fragment = titles.get(target.path) if target else None, None
        if title and title.is_heading and anchor(address.fragment) == anchor(title.old):
            is_anchor = address.fragment == anchor(title.old) and address.fragment != title.old
            fragment = anchor(title.new) if is_anchor else as_fragment(title.new)
        return Repair(retargeter.mend(source, address), None if fragment == address.fragment else fragment)

    document = open_document(data)
    try:
        number = rewrite_links(document, repair_of)
        return document.to_bytes(), number
    except EncodingError as error:
        path = retargeter.before.snapshot.roots.shown(source)
        raise EncodingError(f"A link in {path} cannot be rewritten. {error.cause}") from None
