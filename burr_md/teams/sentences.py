"""A review in words, for the terminal, a pull request and the dashboard."""

from collections.abc import Callable, Iterator

from burr_md.teams.reviewing import CardChange, Review
from burr_md.text.wording import count


def sentence(change: CardChange, named: Callable[[str], str]) -> str:
    """Such as `moved Pool size from Bugs to Done, edited`."""

    def parent(title: str | None) -> str:
        return named(title) if title else "the top level"

    card = named(change.title) if change.kind == "card" else f"the {change.kind} {named(change.title)}"
    is_in_the_tree = change.kind == "card"
    below = f", with {count(change.below, 'card')} below it" if change.below else ""
    details = {
        "added": f" under {parent(change.parent)}" if change.parent else "",
        "removed": f" from {parent(change.old_parent)}" if change.old_parent else "",
        "moved": f" from {parent(change.old_parent)} to {parent(change.parent)}{below}"
        if is_in_the_tree
        else "",
        "reordered": f" under {parent(change.parent)}" if change.parent else "",
        "retitled": f" (it was {named(change.old_title or '')})",
    }
    return "; ".join(
        f"{what} {'it' if n else card}{details.get(what, '')}" for n, what in enumerate(change.what)
    )


def counted(review: Review) -> Iterator[str]:
    if review.links_rewritten:
        yield f"{count(review.links_rewritten, 'link')} rewritten to follow."
    if review.files_renamed:
        yield f"{count(review.files_renamed, 'file')} renamed."
