"""The results of a search as text and as JSON."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from burr_md.cli.terminal import paint, safe, short_path
from burr_md.recall.ranked import Ranked
from burr_md.recall.results import Result
from burr_md.recall.snippets import Snippet
from burr_md.store.read.lookup import breadcrumb
from burr_md.text.wording import one_line

if TYPE_CHECKING:
    from burr_md.memory.records import Record
    from burr_md.memory.trust import Trust

_OF_A_FIX = ("cause", "fix", "created", "confidence", "worked", "failed", "proof", "outdated")


def result_json(result: Result) -> dict[str, object]:
    from burr_md.recall.search import as_hit

    hit = as_hit(result)
    keys = ("id", "kind", "store", "title", "path", "line", "score", "confident", "by_meaning", "snippet")
    shown = {key: getattr(hit, key) for key in (*keys, *(_OF_A_FIX if hit.fix is not None else ()))}
    for key in ("matched", "differing") if hit.kind != "card" else ():
        shown[key] = [{"saved": saved, "query": seen} for saved, seen in getattr(hit, key)]
    return shown


def result_lines(result: Result) -> Iterator[str]:
    ranked, snippet, record, trust = result
    store, _, note = ranked.found
    labels = [
        note.kind if note.kind != "card" else "",
        "global" if store.is_home and note.kind == "card" else "",
        "archived" if note.archived else "",
        "related" if note.kind != "card" and not ranked.confident else "",
        "by meaning" if ranked.by_meaning else "",
    ]
    verdict = paint(" same failure", "green") if ranked.confident else ""
    about = f" ({', '.join(filter(None, labels))})" if any(labels) else ""
    yield f"{paint(f'[{note.id}]', 'cyan')} {paint(one_line(breadcrumb(note)), 'bold')}{paint(about, 'dim')}{verdict}"
    if record and trust and (record.cause or record.fix):
        yield from _fix_lines(ranked, record, trust)
    elif snippet.text:
        yield f"  {_highlighted(snippet)}"
    yield paint(f"  {short_path(result.path)}:{snippet.line}", "dim")


def _fix_lines(ranked: Ranked, record: "Record", trust: "Trust") -> Iterator[str]:
    from burr_md.memory.trust import described

    if trust.outdated:
        yield paint(f"  Outdated: {'; '.join(trust.outdated)}", "yellow")
    for name, text in (("Cause: ", record.cause), ("Fix:   ", record.fix)):
        if text:
            yield f"  {name}" + safe(text).replace("\n", "\n         ")
    if (likeness := ranked.likeness) and ranked.confident:
        yield from (paint(f"  Match: {one_line(saved, 100)}", "dim") for saved, _ in likeness.matched[:1])
    elif likeness and likeness.matched:  # it looks the same, so say why it is not
        for saved, seen in likeness.differing:
            yield paint(f"  Saved: {one_line(saved, 100)}\n  Yours: {one_line(seen, 100)}", "dim")
    yield paint(f"  Trust: {described(trust)}", "dim")


def _highlighted(snippet: Snippet) -> str:
    pieces, at = [], 0
    for start, end in snippet.highlights:
        pieces += [safe(snippet.text[at:start]), paint(snippet.text[start:end], "mark")]
        at = end
    return "".join(pieces) + safe(snippet.text[at:])
