"""What became of each note when it was used. This is logged at home, so using a fix never rewrites it."""

from pathlib import Path
from typing import Literal, NamedTuple

from burr_md.store.layout import logs
from burr_md.store.layout.names import EVIDENCE, hashed_id, is_standard_id
from burr_md.store.store import Store

Use = Literal["observed", "shown", "worked", "failed", "pruned"]

_STATED = {"low": 0.6, "medium": 0.75, "high": 0.9}
_GAIN, _LOSS, _LOWEST, _HIGHEST = 0.05, 0.15, 0.10, 0.99
VERIFIED, LEARNED = 0.8, 0.65


class Evidence(NamedTuple):
    """Each count is of distinct occasions, such as sessions, so that replaying a run adds nothing."""

    observed: int = 0
    shown: int = 0
    worked: int = 0
    failed: int = 0
    last_used: str | None = None

    @property
    def earned(self) -> float:
        """The two sightings that admit a lesson are in its stated confidence already."""
        return _GAIN * (self.worked + max(0, self.observed - 2)) - _LOSS * self.failed

    def confidence(self, stated: str) -> float:
        """From 0.10 to 0.99, starting from the `confidence` that the note states."""
        base = stated_confidence(stated)
        return round(min(_HIGHEST, max(_LOWEST, (VERIFIED if base is None else base) + self.earned)), 2)


def stated_confidence(text: str) -> float | None:
    """None unless it is low, medium, high or a number from 0 to 1."""
    try:
        return number if 0 <= (number := float(text)) <= 1 else None
    except ValueError:
        return _STATED.get(text.lower())


def evidence_file(store: Store, note_id: str) -> Path:
    return store.home.root / EVIDENCE / f"{note_id if is_standard_id(note_id) else hashed_id(note_id)}.jsonl"


def uses_of(store: Store, note_id: str) -> list[logs.Event]:
    """Each has a `time`, a `use` and an `occasion`. The oldest comes first."""
    return [{"occasion": "", **event} for event in logs.read(evidence_file(store, note_id), "use")]


def day_here(store: Store, what: str, time: str) -> str:
    """The occasion for what counts once a day. Each machine has its own, so that synced counts add up."""
    from socket import gethostname

    return f"{hashed_id(f'{what} {gethostname()} {store.home_root}')} {time[:10]}"


def was_noted(store: Store, note_id: str, use: Use, occasion: str) -> bool:
    return any((event["use"], event["occasion"]) == (use, occasion) for event in uses_of(store, note_id))


def note_use(store: Store, note_id: str, use: Use, occasion: str, time: str | None = None) -> bool:
    """Log a use. False if that occasion has been counted already."""
    if was_noted(store, note_id, use, occasion):
        return False
    logs.make_folder(store.home.root, EVIDENCE)
    logs.append(
        evidence_file(store, note_id), {"use": use, "occasion": occasion, **({"time": time} if time else {})}
    )
    return True


def evidence_of(store: Store, *note_ids: str) -> Evidence:
    """Several ids are those of a playbook and of the ones that were merged into it."""
    events = [event for note_id in note_ids for event in uses_of(store, note_id)]
    pairs = {(event["use"], str(event.get("occasion"))) for event in events}
    # A fix that worked in the end did not fail on that occasion.
    uses = [use for use, occasion in pairs if use != "failed" or ("worked", occasion) not in pairs]
    last_used = max(
        (event["time"] for event in events if event["use"] not in ("failed", "pruned")), default=None
    )
    return Evidence(
        uses.count("observed"), uses.count("shown"), uses.count("worked"), uses.count("failed"), last_used
    )
