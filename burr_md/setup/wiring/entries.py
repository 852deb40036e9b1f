"""Entries in a host's JSON or TOML settings. They hold no checksum: one that is not as burr writes it is edited."""

import json
import re
import tomllib
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from burr_md.errors import BurrError
from burr_md.hosts.builder import FIRST_LAUNCHERS, LAUNCHERS
from burr_md.hosts.items import ConfigEntry
from burr_md.setup.wiring.texts import State, appended, cut
from burr_md.text import json_edit
from burr_md.text.json_file import parse_json

_VERSION = {"version": 1}


def _parsed(item: ConfigEntry, text: str | None) -> Any:
    try:
        if item.path.suffix == ".toml":
            return tomllib.loads(text or "")
        return parse_json(text.encode(errors="replace"), "") if text and text.strip() else {}
    except (tomllib.TOMLDecodeError, BurrError, RecursionError):
        raise BurrError("it cannot be parsed") from None


def _along(item: ConfigEntry, text: str | None) -> list[Any]:
    """The values from the top down along the entry's keys, as far as there are any."""
    values = [_parsed(item, text)]
    for depth, key in enumerate(item.keys):
        if not isinstance(values[-1], dict):
            raise BurrError(f"{'.'.join(item.keys[:depth]) or 'its content'} is not an object")
        if key not in values[-1]:
            return values
        values.append(values[-1][key])
    if item.mark and not isinstance(values[-1], list):
        raise BurrError(f"{'.'.join(item.keys)} is not a list")
    return values


def state_of(item: ConfigEntry, text: str | None) -> State:
    values = _along(item, text)
    if len(values) <= len(item.keys):
        return "absent"
    found = [each for each in values[-1] if item.mark in json.dumps(each)] if item.mark else values[-1:]
    if not found:
        return "absent"
    if item.value in found:
        return "current"
    return (
        "outdated" if _first_form(item).value in found else "edited" if "burr-md" in str(found) else "foreign"
    )


def _first_form(item: ConfigEntry) -> ConfigEntry:
    """The entry as the first release wrote it."""
    return replace(item, value=json.loads(json.dumps(item.value).replace(LAUNCHERS, FIRST_LAUNCHERS)))


def empty_holder(item: ConfigEntry, text: str | None) -> str | None:
    """The name of the user's own empty container that the entry will go into, which must outlast the entry."""
    values = _along(item, text)
    if item.versioned and values[0] == _VERSION:
        return holder_name(list(_VERSION))
    return holder_name(item.keys[: len(values) - 1]) if text and text.strip() and not values[-1] else None


def holder_name(keys: Sequence[str]) -> str:
    return "/" + "/".join(keys)


def put(item: ConfigEntry, text: str | None) -> str:
    if text and state_of(item, text) == "outdated":
        # In place where possible. Otherwise the host has laid the file out afresh, and the entry goes to the end.
        moved = text.replace(FIRST_LAUNCHERS, LAUNCHERS)
        return moved if state_of(item, moved) == "current" else put(item, take(item, text, ()))
    if item.path.suffix == ".toml":
        return _checked(item, appended(text or "", _toml_table(item)), "current")
    text = text if text and text.strip() else "{}" + (text or "\n")
    if item.versioned and not _parsed(item, text):
        text = json_edit.with_last(text, (), "version", _VERSION["version"])
    route = item.keys[: len(_along(item, text)) - 1]
    if route == item.keys:
        return _checked(item, json_edit.with_last(text, route, None, item.value), "current")
    value = [item.value] if item.mark else item.value
    for key in reversed(item.keys[len(route) + 1 :]):
        value = {key: value}
    return _checked(item, json_edit.with_last(text, route, item.keys[len(route)], value), "current")


def take(item: ConfigEntry, text: str, kept: Collection[str]) -> str:
    """The containers that this leaves empty go too, bar those that are `kept`."""
    item = _first_form(item) if state_of(item, text) == "outdated" else item
    if item.path.suffix == ".toml":
        return _checked(item, _without_table(item, text), "absent")
    route = [*item.keys, *([_along(item, text)[-1].index(item.value)] if item.mark else [])]
    text = without_json(text, route, kept)
    if item.versioned and _parsed(item, text) == _VERSION and holder_name(list(_VERSION)) not in kept:
        return without_json(text, list(_VERSION), kept)
    return text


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


def _toml_table(item: ConfigEntry) -> str:
    import tomlkit

    return tomlkit.dumps({item.keys[0]: {item.keys[1]: item.value}}).strip()


def _without_table(item: ConfigEntry, text: str) -> str:
    import tomlkit

    for table in (_toml_table(item), _toml_table(item).replace("\n", "\r\n")):
        if table in text:
            return cut(text, text.index(table), text.index(table) + len(table))
    document: Any = tomlkit.parse(text)  # the host has laid it out afresh
    del document[item.keys[0]][item.keys[1]]
    return tomlkit.dumps(document)


def _checked(item: ConfigEntry, text: str, state: State) -> str:
    try:
        if state_of(item, text) == state:
            return text
    except BurrError:
        pass
    raise BurrError(f"{'.'.join(item.keys)} cannot be changed in the way that it is laid out")
