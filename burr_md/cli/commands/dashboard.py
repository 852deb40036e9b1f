import sys
from typing import Annotated

from burr_md.cli.options import nearest_store
from burr_md.cli.parameters import Option
from burr_md.cli.terminal import say


def dashboard(
    port: Annotated[
        int | None, Option(metavar="N", help="By default $PORT, or else 4747. 0 is any free port.")
    ] = None,
    token: Annotated[
        bool, Option("--token", help="Admit whoever has a secret address, and nobody else.")
    ] = False,
) -> None:
    """Serve a read-only web view on this machine."""
    from burr_md.web.server import serve

    def ready(address: str) -> None:
        say(f"The dashboard is at {address} (Ctrl-C stops it)")
        sys.stdout.flush()

    serve(nearest_store(), port, ready, with_token=token)
