"""One problem that a check found."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from burr_md.store.write.change import Change

BY_FIX = "Run `burr doctor --fix`"


@dataclass(frozen=True)
class Finding:
    """`mend` puts the repair in a change. It is None where only a person can tell what is right."""

    check: str
    path: Path
    line: int
    problem: str
    remedy: str
    mend: Callable[[Change], object] | None = None
