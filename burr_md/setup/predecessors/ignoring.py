"""An ignore rule that keeps the cards out of git, such as the one that burr-memory adds."""

import re
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from burr_md.setup.wiring.draft import Draft
from burr_md.setup.wiring.texts import appended
from burr_md.store.history.git import ask_checkout
from burr_md.store.layout.names import CARDS
from burr_md.store.layout.places import STORE
from burr_md.store.store import Store


@dataclass(frozen=True)
class IgnoreRule:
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


def hiding_rule(top: Path) -> IgnoreRule | None:
    found = ask_checkout(top, "check-ignore", "--no-index", "--verbose", f"{STORE}/{CARDS}/card.md")
    if match := re.match(r"(.*?):(\d+):([^!].*)\t", found):
        return IgnoreRule(match[1], int(match[2]), match[3])
    return None


def unhide(store: Store) -> list[str]:
    """Remove the rule. What else it hid, such as another program's files, stays hidden, and is returned."""
    top, ignored = store.root.parent, store.root.parent / ".gitignore"
    ours = {f"{STORE}/{path}" for path in (*store.refresh(quiet=True).files, ".gitignore")}
    shared = {str(folder) for path in ours for folder in PurePosixPath(path).parents}
    before = _untracked(top)
    while (rule := hiding_rule(top)) and rule.is_removable:
        draft = Draft(ignored, set())
        rows = re.findall(r"[^\n]*\n|[^\n]+", draft.text or "")
        draft.text = "".join(rows[: rule.line - 1] + rows[rule.line :])
        draft.write(top)
    exposed = (PurePosixPath(path) for path in _untracked(top) - before - ours)
    others = sorted(
        {
            next(str(p) for p in (*path.parents[::-1], path) if STORE in p.parts and str(p) not in shared)
            for path in exposed
        }
    )
    _add_rules(
        store.root / ".gitignore", [p.removeprefix(f"{STORE}/") for p in others if p.startswith(f"{STORE}/")]
    )
    _add_rules(ignored, [path for path in others if not path.startswith(f"{STORE}/")])
    return others


def _untracked(top: Path) -> set[str]:
    return set(ask_checkout(top, "ls-files", "-z", "--others", "--exclude-standard").split("\0")) - {""}


def _add_rules(file: Path, paths: list[str]) -> None:
    if paths:
        draft = Draft(file, set())
        rules = ("/" + re.sub(r"[\[\]*?\\ ]", r"\\\g<0>", path).replace("\n", "?") for path in paths)
        draft.text = appended(draft.text or "", "\n".join(rules))
        draft.write(file.parent)
