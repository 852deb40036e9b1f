"""Keeping other sites out, and stored text inert even if some escaping should fail."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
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
    def __init__(self, app: ASGIApp, port: int) -> None:
        self._app = app
        self._hosts = {name + ("" if port == 80 else f":{port}") for name in ("127.0.0.1", "localhost")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in _HEADERS.items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        refusal = PlainTextResponse("The dashboard answers only its own pages, at its own address.", 403)
        await (self._app if self._is_ours(Headers(scope=scope)) else refusal)(scope, receive, send_guarded)

    def _is_ours(self, headers: Headers) -> bool:
        """A foreign Host is a name rebound to this machine. Another site may link here, but load nothing."""
        embedded = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        return (
            headers.get("host", "").lower() in self._hosts
            and headers.get("origin") in (None, *(f"http://{host}" for host in self._hosts))
            and not (embedded and headers.get("sec-fetch-dest") != "document")
        )
