"""Entries in a host's JSON or TOML settings. They hold no checksum: one that is not as burr writes it is edited."""

import json
import re
import tomllib
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from burr_md.errors import BurrError
from burr_md.hosts.kit import FIRST_LAUNCHERS, LAUNCHERS
from burr_md.hosts.pieces import Entry
from burr_md.setup.wiring.texts import State, appended, cut
from burr_md.text import json_edit
from burr_md.text.json_file import parse_json


def _parsed(piece: Entry, text: str | None) -> Any:
    try:
        if piece.path.suffix == ".toml":
            return tomllib.loads(text or "")
        return parse_json(text.encode(errors="replace"), "") if text and text.strip() else {}
    except (tomllib.TOMLDecodeError, BurrError, RecursionError):
        raise BurrError("it cannot be parsed") from None


def _along(piece: Entry, text: str | None) -> list[Any]:
    """The values from the top down along the entry's keys, as far as there are any."""
    values = [_parsed(piece, text)]
    for depth, key in enumerate(piece.keys):
        if not isinstance(values[-1], dict):
            raise BurrError(f"{'.'.join(piece.keys[:depth]) or 'its content'} is not an object")
        if key not in values[-1]:
            return values
        values.append(values[-1][key])
    if piece.mark and not isinstance(values[-1], list):
        raise BurrError(f"{'.'.join(piece.keys)} is not a list")
    return values


def state_of(piece: Entry, text: str | None) -> State:
    values = _along(piece, text)
    if len(values) <= len(piece.keys):
        return "absent"
    found = [item for item in values[-1] if piece.mark in json.dumps(item)] if piece.mark else values[-1:]
    if not found:
        return "absent"
    if piece.value in found:
        return "current"
    return (
        "outdated"
        if _first_form(piece).value in found
        else "edited"
        if "burr-md" in str(found)
        else "foreign"
    )


def _first_form(piece: Entry) -> Entry:
    """The entry as the first release wrote it."""
    return replace(piece, value=json.loads(json.dumps(piece.value).replace(LAUNCHERS, FIRST_LAUNCHERS)))


def empty_holder(piece: Entry, text: str | None) -> str | None:
    """The name of the user's own empty container that the entry will go into, which must outlast the entry."""
    values = _along(piece, text)
    return holder_name(piece.keys[: len(values) - 1]) if text and text.strip() and not values[-1] else None


def holder_name(keys: Sequence[str]) -> str:
    return "/" + "/".join(keys)


def put(piece: Entry, text: str | None) -> str:
    if text and state_of(piece, text) == "outdated":
        # In place where possible. Otherwise the host has laid the file out afresh, and the entry goes to the end.
        moved = text.replace(FIRST_LAUNCHERS, LAUNCHERS)
        return moved if state_of(piece, moved) == "current" else put(piece, take(piece, text, ()))
    if piece.path.suffix == ".toml":
        return _checked(piece, appended(text or "", _toml_table(piece)), "current")
    text = text if text and text.strip() else "{}" + (text or "\n")
    route = piece.keys[: len(_along(piece, text)) - 1]
    if route == piece.keys:
        return _checked(piece, json_edit.with_last(text, route, None, piece.value), "current")
    value = [piece.value] if piece.mark else piece.value
    for key in reversed(piece.keys[len(route) + 1 :]):
        value = {key: value}
    return _checked(piece, json_edit.with_last(text, route, piece.keys[len(route)], value), "current")


def take(piece: Entry, text: str, kept: Collection[str]) -> str:
    """The containers that this leaves empty go too, bar those that are `kept`."""
    piece = _first_form(piece) if state_of(piece, text) == "outdated" else piece
    if piece.path.suffix == ".toml":
        return _checked(piece, _without_table(piece, text), "absent")
    route = [*piece.keys, *([_along(piece, text)[-1].index(piece.value)] if piece.mark else [])]
    return without_json(text, route, kept)


def without_json(text: str, route: json_edit.Route, kept: Collection[str]) -> str:
    text = json_edit.without(text, route)
    holder: Any = parse_json(text.encode(errors="replace"), "")
    for step in route[:-1]:
        holder = holder[step]
    if holder or holder_name(list(map(str, route[:-1]))) in kept:
        return text
    return (
        without_json(text, route[:-1], kept) if len(route) > 1 else re.sub(r"\A\s*\{\s*\}(?=\s*\Z)", "", text)
    )


def _toml_table(piece: Entry) -> str:
    import tomlkit

    return tomlkit.dumps({piece.keys[0]: {piece.keys[1]: piece.value}}).strip()


def _without_table(piece: Entry, text: str) -> str:
    import tomlkit

    for table in (_toml_table(piece), _toml_table(piece).replace("\n", "\r\n")):
        if table in text:
            return cut(text, text.index(table), text.index(table) + len(table))
    document: Any = tomlkit.parse(text)  # the host has laid it out afresh
    del document[piece.keys[0]][piece.keys[1]]
    return tomlkit.dumps(document)


def _checked(piece: Entry, text: str, state: State) -> str:
    try:
        if state_of(piece, text) == state:
            return text
    except BurrError:
        pass
    raise BurrError(f"{'.'.join(piece.keys)} cannot be changed in the way that it is laid out")
