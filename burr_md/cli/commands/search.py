from typing import Annotated

from burr_md.cards.filters import Filters
from burr_md.cli import card_options as options
from burr_md.cli.options import AsJson, Global, IncludeArchived, either, nearest_store
from burr_md.cli.parameters import Argument, Option, UsageError
from burr_md.cli.search_output import result_json, result_lines
from burr_md.cli.terminal import long_text, safe, say_json, short_path, show, show_lines
from burr_md.recall.results import look_up, note_search
from burr_md.store.store import open_store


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
    chosen = options.filters(tag, no_tag, where, since, under, links_to, orphans)
    store = open_store(home=True).alone() if home else nearest_store()
    results = look_up(
        store,
        long_text(text),
        kind=kind,
        filters=Filters.of(store, **chosen),
        limit=limit,
        include_archived=include_archived,
        words_only=words_only,
        same=same,
    )
    note_search(store, results)
    if as_json:
        say_json({"results": list(map(result_json, results))})
    elif paths:
        show_lines((safe(str(short_path(result.path))) for result in results), "miss")
    else:
        show("\n\n".join("\n".join(result_lines(result)) for result in results) or "miss")
    if same and not results:
        raise SystemExit(1)
