"""What the steps of ranking hand to each other."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, NamedTuple

from burr_md.finding import Found

if TYPE_CHECKING:
    from burr_md.memory.failures.verdict import Likeness

Accept = Callable[[Found], bool]


class Ranked(NamedTuple):
    found: Found
    score: float
    share: float = 1.0  # how much of the query it has, with each word weighed by its rarity
    words: frozenset[str] = frozenset()  # which of the query's words those are
    confident: bool = False
    by_meaning: bool = False
    passage: tuple[int, int] | None = None  # the first and last line of what is near in meaning
    likeness: "Likeness | None" = None

    @property
    def is_complete(self) -> bool:
        return self.share == 1


def by_score(ranked: Iterable[Ranked]) -> list[Ranked]:
    return sorted(ranked, key=lambda each: (-each.score, each.found.store.is_home, each.found.note.id))


def put_first(leading: Iterable[Ranked], ranked: Iterable[Ranked]) -> list[Ranked]:
    """`leading`, and then the rest of `ranked` in the order that it has."""
    first = {each.found.note: each for each in leading}
    return [*first.values(), *(each for each in ranked if each.found.note not in first)]
