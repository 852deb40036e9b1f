"""Whether a note applies where it is wanted."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from burr_md.finding import Found
from burr_md.memory import origin
from burr_md.memory.evidence import evidence_of

if TYPE_CHECKING:
    from burr_md.store.notes.document import Document

PARTS = ("repository", "language", "framework", "package", "version", "tool")

_SCOPE_STEP = 0.04
_FAMILIES = {"typescript": "javascript", "cpp": "c", "kotlin": "java"}


class Situation(NamedTuple):
    """Where a failure happened or a session runs. What is not known is empty, and rules nothing out."""

    repository: str
    languages: frozenset[str]
    manifests: str
    tool: str


def situation_of(folder: Path, output: str = "", command: str = "") -> Situation:
    spoken = origin.language_of_output(output)
    languages = [spoken] if spoken else origin.languages_of_project(folder)
    family = frozenset(_FAMILIES.get(name, name) for name in languages)
    return Situation(origin.repository_of(folder), family, origin.manifests(folder), origin.tool_of(command))


def fit(document: "Document", situation: Situation) -> dict[str, bool]:
    """For each part of its scope that a note states and that can be checked here, whether it agrees."""
    repository, language, framework, package, version, tool = (
        document.get(key).strip().lower() for key in PARTS
    )
    here = situation.repository.lower()
    pinned = origin.dependency(situation.manifests, package) if package else None
    checks = {
        # Another tool may have written `acme/shop` for `github.com/acme/shop`.
        "repository": (repository, here == repository or here.endswith(f"/{repository}")),
        "language": (
            language and situation.languages,
            _FAMILIES.get(language, language) in situation.languages,
        ),
        "framework": (
            framework and situation.manifests,
            origin.dependency(situation.manifests, framework) is not None,
        ),
        "package": (package and situation.manifests, pinned is not None),
        "version": (version and pinned, _major(version) == _major(pinned or "")),
        "tool": (tool and situation.tool, tool == situation.tool.lower()),
    }
    return {part: agrees for part, (known, agrees) in checks.items() if known}


def applies(document: "Document", kind: str, situation: Situation) -> bool:
    """Whether a note may be put before an agent unasked.

    A playbook is saved in order to travel, so its repository, framework and tool say only where it came from.
    """
    verdicts = fit(document, situation)
    binding = ("language", "package", "version") if kind == "playbook" else verdicts
    return all(verdicts.get(part, True) for part in binding)


def standing(found: Found, situation: Situation) -> float:
    """A factor near 1: more for a note that has proved itself and whose scope agrees with the situation."""
    store, snapshot, note = found
    document = snapshot.document(note)
    confidence = evidence_of(store, note.id).confidence(document.get("confidence"))
    agreement = fit(document, situation) | ({} if store.is_home else {"repository": True})
    scope = sum(_SCOPE_STEP if agrees else -_SCOPE_STEP for agrees in agreement.values())
    return (0.6 + confidence / 2) * (1 + scope)


def _major(version: str) -> list[str]:
    return re.findall(r"\d+", version)[:1]
