"""Whether a note applies where it is wanted."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from burr_md.finding import Found
from burr_md.memory import origin
from burr_md.memory.dependencies import Dependencies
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
    dependencies: Dependencies
    tool: str


def situation_of(folder: Path, output: str = "", command: str = "") -> Situation:
    languages = _families([*origin.languages_of_output(output), *origin.languages_of_project(folder)])
    return Situation(origin.repository_of(folder), languages, Dependencies(folder), origin.tool_of(command))


def fit(document: "Document", situation: Situation) -> dict[str, bool]:
    """For each part of its scope that a note states and that can be checked here, whether it agrees."""
    repository, language, framework, package, version, tool = (
        document.get(key).strip().lower() for key in PARTS
    )
    here, verdicts = situation.dependencies, {}
    if repository:
        verdicts["repository"] = origin.is_from(document, situation.repository)
    if language and situation.languages:
        verdicts["language"] = _FAMILIES.get(language, language) in situation.languages
    if framework and here.declared is not None:
        verdicts["framework"] = here.has(framework)
    if package and here.declared is not None:
        verdicts["package"] = here.has(package)
        if version and (dependency := here.get(package)) and (major := _major(dependency.asked)):
            verdicts["version"] = _major(version) == major
    if tool and situation.tool:
        verdicts["tool"] = tool == situation.tool.lower()
    return verdicts


def applies(found: Found, failure: str, situation: Situation) -> bool:
    """Whether a note, whose saved error is `failure`, may be put before an agent unasked.

    A playbook is saved in order to travel, so its repository, framework and tool say only where it came from. So does
    a language that was only the project's: git fails alike in all of them.
    """
    verdicts = fit(document := found.snapshot.document(found.note), situation)
    if found.note.kind != "playbook":
        return all(verdicts.values())
    if document.get("scope") != "language":
        own = _families(origin.languages_of_output(failure))
        verdicts["language"] = not (own and situation.languages) or bool(own & situation.languages)
    return all(verdicts.get(part, True) for part in ("language", "package", "version"))


def standing(found: Found, situation: Situation) -> float:
    """A factor near 1: more for a note that has proved itself and whose scope agrees with the situation."""
    store, snapshot, note = found
    document = snapshot.document(note)
    confidence = evidence_of(store, note.id, *document.texts("merged")).confidence(document.get("confidence"))
    agreement = fit(document, situation) | ({} if store.is_home else {"repository": True})
    scope = sum(_SCOPE_STEP if agrees else -_SCOPE_STEP for agrees in agreement.values())
    return (0.6 + confidence / 2) * (1 + scope)


def _families(languages: list[str]) -> frozenset[str]:
    """Any project may have a shell script."""
    return frozenset(_FAMILIES.get(name, name) for name in languages) - {"shell"}


def _major(version: str) -> list[str]:
    return re.findall(r"\d+", version)[:1]
