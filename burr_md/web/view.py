"""What a page is given and what it gives back."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, urlencode

from starlette.exceptions import HTTPException
from starlette.requests import Request

from burr_md.store.store import Store


@dataclass(frozen=True)
class Visit:
    request: Request
    nearest: Store

    @property
    def store(self) -> Store:
        """The one that the address names, or else the nearest."""
        name = self.request.path_params.get("store", self.nearest.name)
        for store in self.nearest.both():
            if store.name == name:
                return store
        raise HTTPException(404, f"There is no {name} store here.")

    def part(self, name: str) -> str:
        return str(self.request.path_params.get(name, ""))

    def text(self, name: str) -> str:
        return self.request.query_params.get(name, "")

    def number(self, name: str, default: int = 0) -> int:
        given = self.text(name)
        return int(given) if given.isdecimal() and len(given) < 9 else default

    def start(self, total: int, size: int) -> int:
        """Where a page of a list starts. One past the end is the last."""
        return min(self.number("start"), max(0, total - 1) // size * size)


@dataclass(frozen=True)
class View:
    template: str
    values: dict[str, Any]


def url(*parts: str, **query: object) -> str:
    given = urlencode({key: 1 if value is True else value for key, value in query.items() if value})
    return (
        "/"
        + "/".join(quote(part, errors="surrogateescape") for part in parts if part)
        + (f"?{given}" if given else "")
    )


def note_url(store: str, kind: str, note_id: str) -> str:
    return url("cards" if kind == "card" else "memory", store, note_id)
