"""What an agent is told about using burr."""

import json
from collections.abc import Sequence

from burr_md.templates import template
from burr_md.text.wording import one_line


def standing_instructions(triggers: Sequence[str]) -> str:
    """For files that a team shares, so the mode, which is one clone's, is asked for and not stated."""
    return template("hosts/instructions.md").format(saving=_saving(triggers))


def session_instructions(triggers: Sequence[str], command: str, *, in_project: bool) -> str:
    """For the head of a briefing: what holds for this user, here and now."""
    lines = [
        "burr keeps this project's cards, and fixes for past errors."
        if in_project
        else "burr keeps fixes for past errors, and personal cards (add --global: this folder has no store).",
        _saving(triggers),
        "" if command == "burr" else f"Here, run `burr` as `{command}`.",
    ]
    return " ".join(filter(None, lines))


def _saving(triggers: Sequence[str]) -> str:
    # A cloned repository chooses these, so they stay short quotations that cannot end a marked section.
    quoted = [
        json.dumps(one_line(phrase, 40).replace("<", "‹"), ensure_ascii=False) for phrase in triggers[:12]
    ]
    when = (
        f"When the user says {' or '.join(quoted) if len(quoted) < 3 else ', '.join(quoted) + ' or the like'}"
    )
    how = '`burr add "TITLE" --body "DETAILS"`, with `--pin` for a rule that must always hold'
    return f"{when}, save a card: {how}." if quoted else f"Save a card only when asked to: {how}."
