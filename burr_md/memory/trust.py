"""What a reader needs in order to decide whether to rely on a fix."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from burr_md.finding import Found
from burr_md.memory.evidence import evidence_of
from burr_md.memory.origin import is_from, repository_of
from burr_md.memory.records import Record
from burr_md.store.layout.location import find_checkout
from burr_md.store.read.snapshot import Snapshot
from burr_md.store.store import Store
from burr_md.text.dates import age
from burr_md.text.wording import one_line

if TYPE_CHECKING:
    from burr_md.store.notes.document import Document

# Weakest first.
PROOFS = {"stated": "proof only stated", "output": "proof pasted", "run": "proof run by burr"}


class Trust(NamedTuple):
    created: str | None
    confidence: float
    worked: int
    failed: int
    proof: str
    outdated: tuple[str, ...]  # the reasons

    @classmethod
    def of(cls, hit: object) -> "Trust":
        """From a search hit, which has the same fields."""
        return cls(*(getattr(hit, name) for name in cls._fields))


def trust_in(found: Found, record: Record) -> Trust:
    document = found.snapshot.document(found.note)
    evidence = evidence_of(found.store, found.note.id, *document.texts("merged"))
    return Trust(
        found.note.facts.created,
        evidence.confidence(document.get("confidence")),
        evidence.worked,
        evidence.failed,
        proof_of(document, record),
        _outdated(found, document, record.fix),
    )


def proof_of(document: "Document", record: Record) -> str:
    """A note that does not say, such as one that the first release saved, is judged by its verification."""
    if (stated := document.get("proof").lower()) in PROOFS:
        return stated
    verification = record.verification
    if verification.startswith("$ ") and verification.endswith("\nexit code: 0"):
        return "run"
    if not verification:
        return "stated"
    from burr_md.memory.verification import proof_in

    return proof_in(verification)


def successor_of(found: Found, sources: Sequence[tuple[Store, Snapshot]]) -> Found:
    """The playbook that has taken this one's place, perhaps through others, or else this one."""
    return succession(found, sources)[-1]


def succession(found: Found, sources: Sequence[tuple[Store, Snapshot]]) -> list[Found]:
    """It ends at a successor that is not here, and where two branches have made a circle."""
    line = [found]
    while found.note.kind == "playbook" and (
        next_id := found.snapshot.document(found.note).get("superseded_by")
    ):
        copies = (Found(*source, note) for source in sources if (note := source[1].tree.with_id(next_id)))
        found = next((each for each in copies if each.note.kind == "playbook"), found)
        if any(found.note.id == each.note.id for each in line):
            break
        line.append(found)
    return line


def described(trust: Trust) -> str:
    """All but what is outdated, as `saved 3d ago, proof pasted, worked 2, failed 0, confidence 0.9`."""
    saved = f"saved {age(trust.created)}" if trust.created else "undated"
    uses = f"worked {trust.worked}, failed {trust.failed}"
    return f"{saved}, {PROOFS[trust.proof]}, {uses}, confidence {trust.confidence}"


def _outdated(found: Found, document: "Document", fix: str) -> tuple[str, ...]:
    reasons = [f"superseded by {successor}"] if (successor := document.get("superseded_by")) else []
    files, dependencies = document.texts("files"), document.texts("dependencies")
    folder = found.store.opened_from
    if (
        (files or dependencies)
        and (checkout := find_checkout(folder))
        and is_from(document, repository_of(folder))
    ):
        from burr_md.memory.subjects import changes_since

        reasons += changes_since(checkout.top, files, dependencies, fix)
    return tuple(one_line(reason, 200) for reason in reasons)
