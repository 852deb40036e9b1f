"""Running every check on a store, and making the repairs as one change."""

from dataclasses import dataclass

from burr_md.errors import BurrError
from burr_md.notices import notify
from burr_md.setup.doctor import layout, links, machinery, merges, notes
from burr_md.setup.doctor.finding import Finding
from burr_md.store.read.snapshot import Snapshot
from burr_md.store.store import Store, retrying
from burr_md.store.write.change import Change
from burr_md.text.wording import count

_MENDABLE_CHECKS = (
    notes.frontmatter,
    layout.duplicate_ids,
    layout.misplaced_children,
    merges.left_by_a_merge,
    links.broken_links,
)
_OTHER_CHECKS = (
    notes.settings,
    notes.unreadable_files,
    notes.unmerged_saves,
    notes.secrets,
    layout.unportable_paths,
    machinery.ignored_notes,
    machinery.missing_folder,
)


@dataclass(frozen=True)
class Report:
    fixed: list[Finding]
    problems: list[Finding]


def examine(store: Store, *, fix: bool = False) -> Report:
    if not store.root.is_dir():
        return Report([], [])
    damage, fixed = list(machinery.damaged_state(store)), []
    if fix:
        machinery.mend_state(store, damage)
        fixed = [finding for finding in damage if finding.mend] + _mend(store)
        damage = [finding for finding in damage if not finding.mend]
    return Report(fixed, damage + _findings(store))


@retrying
def _findings(store: Store) -> list[Finding]:
    store.mention_conflicts(snapshot := store.refresh(quiet=True))
    found = [finding for check in (*_MENDABLE_CHECKS, *_OTHER_CHECKS) for finding in check(store, snapshot)]
    return sorted(found, key=lambda finding: (finding.path, finding.line))


def _mendable(store: Store, snapshot: Snapshot) -> list[Finding]:
    return [finding for check in _MENDABLE_CHECKS for finding in check(store, snapshot) if finding.mend]


@retrying
def _mend(store: Store) -> list[Finding]:
    if not _mendable(store, store.refresh(quiet=True)):
        return []
    with store.change() as change:
        findings = _mendable(store, change.snapshot)
        if {finding.check == "link" for finding in findings} == {True, False}:
            # A link is mended for the place that its note ends up in, so the other repairs are planned first.
            mended = _apply(
                [f for f in findings if f.check != "link"], first := Change.draft(change.snapshot)
            )
            second = Change.draft((moving := first.plan()).result())
            mended += _apply([f for f in links.broken_links(store, second.snapshot) if f.mend], second)
            change.become(second.plan().result(), moving.moves)
        else:
            mended = _apply(findings, change)
        change.summary = f"doctor --fix: {count(len(mended), 'problem')}"
    return mended


def _apply(findings: list[Finding], change: Change) -> list[Finding]:
    mended = []
    for finding in findings:
        try:
            assert finding.mend is not None
            finding.mend(change)
            mended.append(finding)
        except BurrError as error:  # such as conflict markers, which are reported in their own right
            notify(f"Left for later: {error.cause}")
    return mended
