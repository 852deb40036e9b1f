"""What two sides truly disagree about."""

from typing import Literal, NamedTuple

Choice = Literal["ours", "theirs"]
Kind = Literal[
    "key", "passage", "markers", "file", "position", "parent", "name", "loop", "removed", "children"
]

IN_THE_TEXT = ("key", "passage", "file", "position")

_PROBLEMS: dict[Kind, str] = {
    "key": "has two values for {}",
    "passage": "has two versions of one passage",
    "markers": "still has conflict markers",
    "file": "was changed on both sides",
    "position": "was put in two positions among its siblings",
    "parent": "was moved to two places",
    "name": "was given two names",
    "loop": "would lie inside itself after both sides' moves",
    "removed": "was changed on one side and removed on the other",
    "children": "was removed on one side, and has something new or changed below it on the other",
}


class Dispute(NamedTuple):
    """About the file or folder `key`. `ours` and `theirs` say what each side has, or did."""

    key: str
    kind: Kind
    ours: str
    theirs: str
    field: str = ""

    @property
    def problem(self) -> str:
        """This completes a sentence that starts with the card."""
        return _PROBLEMS[self.kind].format(self.field)
