"""A child process that lists folders on another core when asked to. It keeps nothing, and ends with its parent."""

import marshal
import os
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO, NoReturn

from burr_md.store.catalog_file import patched
from burr_md.store.listing import Listed, Lister, Listing


class Helper:
    """Only a process that has no threads yet may make one. If it dies, its answers are empty."""

    def __init__(self) -> None:
        (requests, asking), (answers, answering) = os.pipe(), os.pipe()
        if not (child := os.fork()):
            # It must not hold the terminal open, nor any helper's pipes at the parent's end.
            _serve(requests, answering, closing=range(max(requests, asking, answers, answering) + 1))
        os.close(requests)
        os.close(answering)
        self.process = child
        self._asking, self._answers = open(asking, "wb"), open(answers, "rb")  # noqa: SIM115 - until `dismiss`
        self._asked: Listing = {}

    def ask(self, lister: Lister, prefixes: list[str]) -> None:
        """Have it begin on some folders that `lister` knows."""
        self.answer()  # to a question that an error made the caller abandon
        if not prefixes:
            return
        self._asked = {prefix: lister.known[prefix] for prefix in prefixes}
        rows = {prefix: tuple(listed) for prefix, listed in self._asked.items()}
        with suppress(OSError):
            _send(self._asking, (lister.root, rows, lister.device))

    def answer(self) -> Listing:
        """Those folders as they are now."""
        asked, self._asked = self._asked, {}
        if not asked or (changed := _receive(self._answers)) is None:
            return {}
        return patched(asked, changed, Listed._make)

    def dismiss(self) -> None:
        for pipe in (self._asking, self._answers):
            with suppress(OSError):
                pipe.close()
        with suppress(ChildProcessError):
            os.waitpid(self.process, 0)


def _serve(requests: int, answering: int, closing: range) -> NoReturn:
    try:
        for descriptor in set(closing) - {requests, answering}:
            with suppress(OSError):
                os.close(descriptor)
        with open(requests, "rb") as source, open(answering, "wb") as sink:
            while request := _receive(source):
                root, rows, device = request
                lister = Lister(Path(root), patched({}, rows, Listed._make), device)
                found = {prefix: lister.folder(prefix) for prefix in rows}
                _send(sink, {p: now and tuple(now) for p, now in found.items() if now is not lister.known[p]})
    finally:
        os._exit(0)


def _send(pipe: BinaryIO, message: Any) -> None:
    data = marshal.dumps(message, 2)
    pipe.write(len(data).to_bytes(8) + data)
    pipe.flush()


def _receive(pipe: BinaryIO) -> Any:
    """None if the other side has gone."""
    with suppress(EOFError, ValueError):
        return marshal.loads(pipe.read(int.from_bytes(pipe.read(8))))
    return None
