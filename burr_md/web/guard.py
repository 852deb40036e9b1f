"""Keeping other sites out, and stored text inert even if some escaping should fail."""

from secrets import compare_digest

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
    "Cache-Control": "no-store",
}


class Guard:
    """With a `token`, a request needs it: in the address the first time, and from then on in a cookie."""

    def __init__(self, app: ASGIApp, port: int, token: str | None) -> None:
        self._app, self._token, self._cookie = app, token, f"burr-{port}"
        self._hosts = {name + ("" if port == 80 else f":{port}") for name in ("127.0.0.1", "localhost")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in _HEADERS.items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        await self._answerer(Request(scope))(scope, receive, send_guarded)

    def _answerer(self, request: Request) -> ASGIApp:
        if not self._is_ours(request.headers):
            return PlainTextResponse("The dashboard answers only its own pages, at its own address.", 403)
        if self._token is None or self._is_token(request.cookies.get(self._cookie)):
            return self._app
        if not self._is_token(request.query_params.get("token")):
            return PlainTextResponse("Open the whole address that `burr dashboard --token` printed.", 403)
        admission = RedirectResponse(request.url.remove_query_params("token"), 303)
        admission.set_cookie(self._cookie, self._token, httponly=True)
        return admission

    def _is_token(self, given: str | None) -> bool:
        return compare_digest(ascii(given), ascii(self._token))

    def _is_ours(self, headers: Headers) -> bool:
        """A foreign Host is a name rebound to this machine. Another site may link here, but load nothing."""
        embedded = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        return (
            headers.get("host", "").lower() in self._hosts
            and headers.get("origin") in (None, *(f"http://{host}" for host in self._hosts))
            and not (embedded and headers.get("sec-fetch-dest") != "document")
        )
