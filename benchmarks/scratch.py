"""A scratch home, so that no benchmark touches a real store."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

from burr_md.notices import Collector, listening


@contextmanager
def scratch_home() -> Iterator[Path]:
    """A temporary folder whose `home` stands in for the user's, here and in child processes."""
    with tempfile.TemporaryDirectory(prefix="burr-benchmark-") as name:
        folder = Path(name).resolve()
        (folder / "home").mkdir()
        with mock.patch.dict(os.environ, BURR_HOME=str(folder / "home")), listening(Collector()):
            yield folder
