"""A tool's arguments as a model sent them, turned into what the tool's schema says, or refused with what to send."""

import json
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from burr_md.errors import InputError
from burr_md.text.wording import listing

Schema = Mapping[str, Any]

_MAY_BE_EMPTY = ("body", "with_text")  # for every other optional argument, "" means that it is not given
_NAMES_A_CARD = ("card", "cards", "parent", "to", "under", "links_to")
_LABEL = re.compile(r"\[([0-9a-f]{8})\](?: .*)?")  # a card as the tools print it


def understood(tool: str, schema: Schema, given: Mapping[str, Any]) -> dict[str, Any]:
    parameters, required = schema["properties"], schema.get("required", ())
    names = {_stem(name): name for name in parameters}
    names["id"] = names["cardid"] = names.get("card", "")
    takes = f"It takes {listing(list(parameters), len(parameters))}."
    result: dict[str, Any] = {}
    for key, value in given.items():
        name = names.get(_stem(key))
        if value is None or (value in ("", [], {}) and name not in (*required, *_MAY_BE_EMPTY)):
            continue
        # Ignoring it would be worse: a misnamed `to` would move the cards to the top level.
        if not name or name in result:
            raise InputError(f"{tool} has no argument {key}. {takes}")
        result[name] = _converted(name, parameters[name], value)
    if missing := [name for name in required if name not in result]:
        raise InputError(f"{tool} needs {listing(missing)}. {takes}")
    return {name: value for name, value in result.items() if value is not None}


def _stem(name: str) -> str:
    """The same for `include_archived` and `includeArchived`, and for `card` and `cards`."""
    return re.sub(r"[_-]|s$", "", name.lower())


def _converted(name: str, schema: Schema, value: Any) -> Any:
    schema = schema.get("anyOf", [schema])[0]
    convert, expected = _KINDS[schema["type"]]
    if choices := schema.get("enum"):
        if choice := {_stem(each): each for each in choices}.get(_stem(str(value))):
            return choice
        raise InputError(f"`{name}` must be one of {', '.join(choices)}.")
    if schema["type"] != "string" and name != "cards" and value in ("null", "None"):
        return None
    try:
        value = convert(value)
    except (ValueError, TypeError, KeyError):
        raise InputError(f"`{name}` must be {expected}.") from None
    if "tag" in name:
        return [tag for each in value for tag in re.split(r"\s*,\s*", each) if tag]
    if name in _NAMES_A_CARD:
        return list(map(_card, value)) if isinstance(value, list) else _card(value)
    return value


def _card(reference: str) -> str:
    return label[1] if (label := _LABEL.fullmatch(reference)) else reference


def _decoded(value: Any, kind: type) -> Any:
    """Models often send a list or an object as its JSON."""
    with suppress(ValueError, TypeError, RecursionError):
        if isinstance(inner := json.loads(value), kind) and not _LABEL.fullmatch(value):
            return inner
    return value


def _text(value: Any) -> str:
    if isinstance(value, list):
        return "\n".join(map(_text, value))
    if isinstance(value, dict):
        raise TypeError
    return value if isinstance(value, str) else json.dumps(value)


def _whole_number(value: Any) -> int:
    if isinstance(value, bool) or not float(value).is_integer():
        raise ValueError
    return int(float(value))


def _truth(value: Any) -> bool:
    return {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}[str(value).lower()]


def _texts(value: Any) -> list[str]:
    value = _decoded(value, list)
    return [_text(each) for each in (value if isinstance(value, list) else [value]) if each not in (None, "")]


def _pairs(value: Any) -> dict[str, str]:
    if not isinstance(value := _decoded(value, dict), dict):
        value = dict(re.split(r"\s*[=:]\s*", each, maxsplit=1) for each in _texts(value))
    if any(isinstance(each, list) for each in value.values()):
        raise TypeError
    return {key: _text(each) for key, each in value.items() if each is not None}


_KINDS: dict[str, tuple[Callable[[Any], Any], str]] = {
    "string": (_text, "text"),
    "integer": (_whole_number, "a whole number, such as 2"),
    "boolean": (_truth, "true or false"),
    "array": (_texts, 'a list of texts, such as ["one", "two"]'),
    "object": (_pairs, 'an object with one value for each name, such as {"status": "open"}'),
}
