"""The logs of when each fix was shown, worked or failed. They only grow, so two machines' logs merge as sets."""

import json
import re
from collections.abc import Iterable, Iterator

from burr_md.store.layout import logs, names
from burr_md.store.layout.folders import Layout
from burr_md.store.layout.names import EVIDENCE
from burr_md.teams.sync.mirror import Mirror, RemoteFile

_LIMIT = 5 * 1024 * 1024
_FIELDS = ("time", "use", "occasion")


class Counters:
    def __init__(self, store: Layout, mirror: Mirror, remote: dict[str, RemoteFile]) -> None:
        files = (f"{EVIDENCE}/{file.name}" for file in store.root.glob(f"{EVIDENCE}/*"))
        self._store = store
        self._here = {path: _lines(logs.read(store.root / path, "use")) for path in files if _is_log(path)}
        listed = {p: f.object_id for p, f in remote.items() if _is_log(p) and f.is_file and f.size <= _LIMIT}
        differing = {
            p: each for p, each in listed.items() if each != names.blob_id(_file(self._here.get(p, ())))
        }
        contents = mirror.read(set(differing.values()))
        self._there = {
            path: _lines(logs.parse(contents[differing[path]].splitlines(), "use"))
            if path in differing
            else self._here.get(path, set())
            for path in listed
        }

    def take_in(self) -> None:
        for path, lines in self._there.items():
            for line in sorted(lines - self._here.get(path, set())):
                logs.make_folder(self._store.root, EVIDENCE)
                logs.append(self._store.root / path, json.loads(line))

    def updates(self) -> Iterator[tuple[str, bytes]]:
        for path, lines in self._here.items():
            if not lines <= (there := self._there.get(path, set())):
                yield path, _file(lines | there)


def _is_log(path: str) -> bool:
    return re.fullmatch(rf"{EVIDENCE}/[0-9a-f]{{8}}\.jsonl", path) is not None


def _lines(events: Iterable[logs.Event]) -> set[str]:
    return {json.dumps({name: str(event.get(name, ""))[:200] for name in _FIELDS}) for event in events}


def _file(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in sorted(lines)).encode()
