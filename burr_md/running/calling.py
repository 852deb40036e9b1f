"""`burr run` for Python programs."""

import subprocess
import sys
from collections.abc import Sequence

from burr_md.errors import InputError
from burr_md.store.store import Store


def run(store: Store, command: Sequence[str]) -> int:
    """Run a program as `burr run` does, in the folder that the store was opened from, and return its exit code.

    This happens in a process of its own, so that the caller's signal handlers and terminal settings are left alone.
    """
    if isinstance(command, str) or not command:
        raise InputError(
            "A command is a list of a program and its arguments.", 'For example: ["pytest", "-q"]'
        )
    return subprocess.call(
        [sys.executable, "-P", "-m", "burr_md", "run", "--", *command], cwd=store.opened_from
    )
