"""The table of addresses, and how a page or an error becomes a response."""

import threading
from collections.abc import Callable

import jinja2
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from burr_md.cards.counting import active_descendants
from burr_md.errors import AmbiguousError, BurrError, BusyError, InputError, UnknownError
from burr_md.notices import Collector, listening
from burr_md.store.store import Store, retrying
from burr_md.templates import template_path
from burr_md.text.dates import age
from burr_md.text.encoding import well_formed
from burr_md.text.wording import count, one_line
from burr_md.web.guard import Guard
from burr_md.web.pages import activity, cards, history, lists, memory, review, search
from burr_md.web.versions import PageVersions
from burr_md.web.view import View, Visit, note_url, url

Page = Callable[[Visit], View | Response]

_STATUSES = {UnknownError: 404, AmbiguousError: 404, InputError: 400, BusyError: 503}
_PAGES: dict[str, Page] = {
    "/": cards.card,
    "/cards/{store}": cards.card,
    "/cards/{store}/{id}": cards.card,
    "/branches/{store}": cards.branch,
    "/branches/{store}/{id}": cards.branch,
    "/files/{store}/{path:path}": cards.attachment,
    "/search": search.search,
    "/tags": lists.tags,
    "/tags/{store}": lists.tags,
    "/tasks": lists.tasks,
    "/tasks/{store}": lists.tasks,
    "/review": review.review,
    "/memory": memory.listing,
    "/memory/{store}/{id}": memory.note,
    "/history": history.changes,
    "/history/{store}": history.changes,
    "/history/{store}/{rev}": history.change,
    "/activity": activity.overview,
    "/activity/{run}": activity.run,
}


def make_app(store: Store, port: int, token: str | None = None) -> ASGIApp:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(template_path("web")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"age": age, "count": count, "line": one_line}
    templates.globals |= {
        "url": url,
        "note_url": note_url,
        "nearest": store,
        "active_descendants": active_descendants,
    }
    lock = threading.Lock()  # pages are made in threads, and a store is for one thread at a time

    versions = PageVersions(store)

    def respond(view: View, notices: list[str], version: str, status: int = 200) -> Response:
        html = templates.get_template(view.template).render(view.values, notices=notices, version=version)
        return HTMLResponse(well_formed(html), status)

    def version_now(request: Request) -> Response:
        with lock, listening(Collector()):
            return PlainTextResponse(versions.of(request.query_params.get("of", "")))

    def refuse(_: Request, error: Exception) -> Response:
        if isinstance(error, BurrError):
            cause, remedy, status = error.cause, error.remedy, _STATUSES.get(type(error), 500)
        elif isinstance(error, HTTPException):
            cause, remedy, status = error.detail, "", error.status_code
        else:
            cause, remedy, status = (
                "This page could not be made.",
                "The terminal says why. Try `burr doctor`.",
                500,
            )
        return respond(View("error.html", {"cause": cause, "remedy": remedy}), [], "", status)

    def endpoint(page: Page) -> Callable[[Request], Response]:
        def handle(request: Request) -> Response:
            with lock, listening(notices := Collector()):
                version = versions.of(request.url.path)  # first, so that a change meanwhile is not missed
                made = retrying(page)(Visit(request, store))
                return respond(made, notices.heard, version) if isinstance(made, View) else made

        return handle

    routes = [Route(path, endpoint(page)) for path, page in _PAGES.items()]
    routes.append(Route("/version", version_now))
    static = Mount("/static", StaticFiles(directory=template_path("web/static")))
    handlers = dict.fromkeys((BurrError, HTTPException, Exception), refuse)
    return Guard(Starlette(routes=[*routes, static], exception_handlers=handlers), port, token)
