"""Finishing the catalog and the index after a hook has run out of time, so that the next one need not."""

import subprocess
import sys
from contextlib import suppress


def warm_in_background(folder: str) -> None:
    command, nothing = [sys.executable, "-P", "-m", __name__, folder], subprocess.DEVNULL
    subprocess.Popen(command, stdin=nothing, stdout=nothing, stderr=nothing, start_new_session=True)


def _warm(folder: str) -> None:
    from burr_md.errors import BusyError
    from burr_md.index.searcher import with_searcher
    from burr_md.store.store import open_store
    from burr_md.store.write.lock import locked

    home = open_store(folder, home=True)
    with suppress(BusyError), locked(home.local / "warming", wait=0):
        with_searcher(home.refresh_both(), lambda _: None)


if __name__ == "__main__":
    _warm(sys.argv[1])
