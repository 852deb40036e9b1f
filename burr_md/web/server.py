"""Listening on 127.0.0.1."""

import errno
import os
import socket
from collections.abc import Callable
from contextlib import suppress

import uvicorn

from burr_md.errors import BurrError
from burr_md.store.store import Store
from burr_md.web.app import make_app

ADDRESS, DEFAULT_PORT = "127.0.0.1", 4747


def serve(store: Store, port: int | None, ready: Callable[[str], None]) -> None:
    """Until interrupted. Port 0 is any that is free."""
    with _listening(_chosen(port)) as listener:
        port = listener.getsockname()[1]
        config = uvicorn.Config(
            make_app(store, port),
            http="h11",
            h11_max_incomplete_event_size=4 * 1024 * 1024,  # a pasted log is part of the address
            ws="none",
            lifespan="off",
            log_level="warning",
            server_header=False,
            proxy_headers=False,
            timeout_graceful_shutdown=2,
        )
        ready(f"http://{ADDRESS}:{port}/")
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
