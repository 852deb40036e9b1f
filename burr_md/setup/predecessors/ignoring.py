"""An ignore rule that keeps the cards out of git, such as the one that burr-memory adds."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from burr_md.setup.wiring.draft import Draft
from burr_md.store.git import ask_checkout
from burr_md.store.location import STORE
from burr_md.store.notes.names import CARDS, CONFIG
from burr_md.store.store import Store

_SHARED = (CARDS, CONFIG, "memory", "local", ".gitignore")


@dataclass(frozen=True)
class Rule:
    source: str
    line: int
    pattern: str

    def __str__(self) -> str:
        return f"{self.source}:{self.line} ({self.pattern})"

    @property
    def is_removable(self) -> bool:
        """A rule that is wider, or stands in someone's own excludes, has reasons that burr cannot know."""
        only_ours = re.fullmatch(rf"(/|\*\*/)?\{STORE}(/\*{{0,2}})?", self.pattern.strip())
        return self.source == ".gitignore" and only_ours is not None


def hiding_rule(top: Path) -> Rule | None:
    found = ask_checkout(top, "check-ignore", "--no-index", "--verbose", f"{STORE}/{CARDS}/card.md")
    if match := re.match(r"(.*?):(\d+):([^!].*)\t", found):
        return Rule(match[1], int(match[2]), match[3])
    return None


def unhide(store: Store) -> list[str]:
    """Remove the rule. What else it hid, such as another program's files, stays hidden, and is returned."""
    others = sorted(set(os.listdir(store.root)) - set(_SHARED))
    if others:
        own = Draft(store.root / ".gitignore", set())
        rules = ("/" + re.sub(r"[\[\]*?\\ ]", r"\\\g<0>", name).replace("\n", "?") for name in others)
        own.text = "\n".join([*(own.text or "").splitlines(), *rules, ""])
        own.write(store.root)
    top = store.root.parent
    while (rule := hiding_rule(top)) and rule.is_removable:
        draft = Draft(top / rule.source, set())
        rows = re.findall(r"[^\n]*\n|[^\n]+", draft.text or "")
        draft.text = "".join(rows[: rule.line - 1] + rows[rule.line :])
        draft.write(top)
    return others
