"""A short text that changes when anything does that a page shows. An open page asks for it every second."""

from collections.abc import Iterable
from pathlib import Path

from burr_md.errors import BurrError
from burr_md.store.following import Follower
from burr_md.store.layout.names import EVIDENCE, hashed_id
from burr_md.store.layout.stamps import stamp_of
from burr_md.store.store import Store


class PageVersions:
    def __init__(self, nearest: Store) -> None:
        self._nearest, self._followers = nearest, [Follower(store) for store in nearest.both()]

    def of(self, path: str) -> str:
        """For the page at this path."""
        try:
            digests = [follower.snapshot().digest for follower in self._followers]
        except BurrError as error:
            return hashed_id(error.cause)
        return hashed_id(str([*digests, *map(stamp_of, self._logs(path.strip("/").partition("/")[0]))]))

    def _logs(self, section: str) -> Iterable[Path]:
        """The files besides the notes that a section of the dashboard reads."""
        store, home = self._nearest, self._nearest.home.root
        if section == "activity":
            return [*home.glob("runs/*"), home / "metrics/activity.jsonl", *store.local.glob("*.jsonl")]
        if section == "memory":
            return home.glob(f"{EVIDENCE}/*")
        if section == "review" and (checkout := store.checkout):
            moved = ("HEAD", "logs/HEAD", "index", "FETCH_HEAD", "reftable")
            return [checkout.git_dir / name for name in moved]
        histories = (each.state / "history/refs/heads" for each in store.both() if each.state)
        return histories if section == "history" else ()
