from collections.abc import Iterator
from typing import Annotated

from burr_md.cli import card_options as options
from burr_md.cli.options import AsJson, Global, IncludeArchived, either, nearest_store
from burr_md.cli.parameters import Argument, Option, UsageError
from burr_md.cli.terminal import long_text, paint, safe, say_json, short_path, show, show_lines
from burr_md.recall import search as recall
from burr_md.recall.search import Hit
from burr_md.store.store import open_store
from burr_md.text.wording import one_line

_OF_A_FIX = ("cause", "fix", "created", "confidence", "worked", "failed", "proof", "outdated")


def search(
    words: Annotated[
        list[str] | None, Argument(metavar="QUERY...", help="Words or a pasted error; - reads stdin.")
    ] = None,
    query: Annotated[str | None, Option(help="The query, in place of the arguments.")] = None,
    kind: Annotated[str | None, Option(help="Only card, playbook, signal, lesson or candidate.")] = None,
    tag: options.Tagged = None,
    no_tag: options.NotTagged = None,
    where: options.Where = None,
    since: options.Since = None,
    under: options.Under = None,
    links_to: options.LinksTo = None,
    orphans: options.Orphans = False,
    limit: Annotated[int, Option(metavar="N", help="How many hits to show.")] = 10,
    words_only: Annotated[
        bool, Option("--words-only", help="Leave out the model, if one is installed.")
    ] = False,
    same: Annotated[
        bool, Option("--same", help="Only the same failure. Exits with 1 if there is none.")
    ] = False,
    paths: options.Paths = False,
    include_archived: IncludeArchived = False,
    home: Global = False,
    as_json: AsJson = False,
) -> None:
    """Search cards and debugging memory, here and at home."""
    text = either(" ".join(words) if words else None, query, "query")
    if text is None:
        raise UsageError("give some words, or - to read an error from stdin.")
    filters = options.filters(tag, no_tag, where, since, under, links_to, orphans)
    hits = recall.search(
        open_store(home=True).alone() if home else nearest_store(),
        long_text(text),
        kind=kind,
        limit=limit,
        include_archived=include_archived,
        words_only=words_only,
        same=same,
        **filters,
    )
    if as_json:
        say_json({"results": [_hit_json(hit) for hit in hits]})
    elif paths:
        show_lines((safe(str(short_path(hit.path))) for hit in hits), "miss")
    else:
        show("\n\n".join("\n".join(_hit_lines(hit)) for hit in hits) or "miss")
    if same and not hits:
        raise SystemExit(1)


def _hit_json(hit: Hit) -> dict[str, object]:
    keys = ("id", "kind", "store", "title", "path", "line", "score", "confident", "by_meaning", "snippet")
    shown = {key: getattr(hit, key) for key in (*keys, *(_OF_A_FIX if hit.fix is not None else ()))}
    for key in ("matched", "differing") if hit.kind != "card" else ():
        shown[key] = [{"saved": saved, "query": seen} for saved, seen in getattr(hit, key)]
    return shown


def _hit_lines(hit: Hit) -> Iterator[str]:
    labels = [
        hit.kind if hit.kind != "card" else "",
        "global" if hit.store == "global" and hit.kind == "card" else "",
    ]
    labels += [
        "archived" if hit.archived else "",
        "related" if hit.kind != "card" and not hit.confident else "",
        "by meaning" if hit.by_meaning else "",
    ]
    verdict = paint(" same failure", "green") if hit.confident else ""
    about = f" ({', '.join(filter(None, labels))})" if any(labels) else ""
    yield f"{paint(f'[{hit.id}]', 'cyan')} {paint(one_line(hit.breadcrumb), 'bold')}{paint(about, 'dim')}{verdict}"
    if hit.cause or hit.fix:
        yield from _fix_lines(hit)
    elif hit.snippet:
        yield f"  {_highlighted(hit)}"
    yield paint(f"  {short_path(hit.path)}:{hit.line}", "dim")


def _fix_lines(hit: Hit) -> Iterator[str]:
    from burr_md.memory.trust import Trust, described

    if hit.outdated:
        yield paint(f"  Outdated: {'; '.join(hit.outdated)}", "yellow")
    for name, text in (("Cause: ", hit.cause), ("Fix:   ", hit.fix)):
        if text:
            yield f"  {name}" + safe(text).replace("\n", "\n         ")
    if hit.confident:
        yield from (paint(f"  Match: {one_line(saved, 100)}", "dim") for saved, _ in hit.matched[:1])
    elif hit.matched:  # it looks the same, so say why it is not
        for saved, seen in hit.differing:
            yield paint(f"  Saved: {one_line(saved, 100)}\n  Yours: {one_line(seen, 100)}", "dim")
    yield paint(f"  Trust: {described(Trust.of(hit))}", "dim")


def _highlighted(hit: Hit) -> str:
    pieces, at = [], 0
    for start, end in hit.highlights:
        pieces += [safe(hit.snippet[at:start]), paint(hit.snippet[start:end], "mark")]
        at = end
    return "".join(pieces) + safe(hit.snippet[at:])
