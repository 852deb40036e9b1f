"""Listening on 127.0.0.1."""

import asyncio
import errno
import os
import secrets
import socket
from collections.abc import Callable
from contextlib import suppress

import uvicorn
from starlette.responses import PlainTextResponse
from uvicorn.protocols.http.h11_impl import H11Protocol

from burr_md.errors import BurrError
from burr_md.notices import notify
from burr_md.store.store import Store
from burr_md.web import highlighter
from burr_md.web.access import can_tell_accounts, is_own_socket
from burr_md.web.app import make_app

ADDRESS, DEFAULT_PORT = "127.0.0.1", 4747
_STRANGER = (
    "The dashboard is for the account that started it. Through a proxy or a container's port, use --token."
)


class _OwnerOnly(H11Protocol):
    """The account is looked up once for each connection."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        if not (self.client and self.server and is_own_socket(self.client[1], self.server[1] or 0)):
            self.app = PlainTextResponse(_STRANGER, 403)


def serve(store: Store, port: int | None, ready: Callable[[str], None], *, with_token: bool = False) -> None:
    """Until interrupted. Port 0 is any that is free."""
    with _listening(_chosen(port)) as listener:
        port = listener.getsockname()[1]
        token = secrets.token_urlsafe(24) if with_token else None
        checks_accounts = not token and can_tell_accounts(listener)
        if not token and not checks_accounts:
            notify(
                "This system cannot say who connects, so other accounts on it can read the dashboard. "
                "To stop that, start it with --token."
            )
        highlighter.start()
        config = uvicorn.Config(
            make_app(store, port, token),
            http=_OwnerOnly if checks_accounts else "h11",
            h11_max_incomplete_event_size=4 * 1024 * 1024,  # a pasted log is part of the address
            ws="none",
            lifespan="off",
            log_level="warning",
            server_header=False,
            proxy_headers=False,
            timeout_graceful_shutdown=2,
        )
        ready(f"http://{ADDRESS}:{port}/" + (f"?token={token}" if token else ""))
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def _chosen(port: int | None) -> int:
    given = str(port) if port is not None else os.environ.get("PORT", "").strip() or str(DEFAULT_PORT)
    if not (given.isdecimal() and int(given) <= 65535):
        raise BurrError(f"{given[:20]} is not a port.", "Give --port, or $PORT, a number up to 65535.")
    return int(given)


def _listening(port: int) -> socket.socket:
    try:
        return socket.create_server((ADDRESS, port))
    except OSError as error:
        cause = "is in use" if error.errno == errno.EADDRINUSE else f"cannot be opened ({error.strerror})"
        raise BurrError(
            f"Port {port} {cause}.", "Choose another with --port, or any free one with --port 0."
        ) from None
