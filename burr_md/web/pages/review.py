from html import escape

from markupsafe import Markup

from burr_md.errors import BurrError
from burr_md.store.store import require_project
from burr_md.teams import reviewing
from burr_md.teams.sentences import counted, sentence
from burr_md.text.wording import one_line
from burr_md.web.view import View, Visit, note_url

_AT_ONCE = 50


def review(visit: Visit) -> View:
    revisions, store = visit.text("revisions").strip(), visit.nearest
    values: dict[str, object] = {"revisions": revisions, "refusal": None}
    try:
        found = reviewing.review(require_project(store), revisions)
    except BurrError as error:
        return View("review.html", {**values, "refusal": error})
    tree, start = store.refresh().tree, visit.start(len(found.changes), _AT_ONCE)

    def told(change: reviewing.CardChange) -> Markup:
        address = note_url(store.name, change.kind, change.id) if tree.with_id(change.id) else ""

        def named(title: str) -> str:
            text = escape(one_line(title, 200))
            return (
                f'<a href="{escape(address)}">{text}</a>'
                if address and title is change.title
                else f"<i>{text}</i>"
            )

        return Markup(sentence(change, named))

    changes = [(told(change), change.passages) for change in found.changes[start : start + _AT_ONCE]]
    files = [(path.relative_to(store.root.parent), what) for path, what in found.files]
    values |= {
        "changes": changes,
        "files": files,
        "counts": list(counted(found)),
        "total": len(found.changes),
    }
    return View("review.html", {**values, "start": start, "size": _AT_ONCE})
