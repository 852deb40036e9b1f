"""The settings: their names, defaults and checks, and how layers of them combine."""

import json
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from burr_md.errors import BurrError
from burr_md.notices import notify

FORMAT = 1
IN_PLACE_FORMAT = 2  # the first release would not find such a store's cards, so it must not write to it

Value = bool | int | float | str | list[str]

TRIGGER_PRESETS = {
    "broad": [
        "remember",
        "don't forget",
        "always do",
        "note this",
        "save this",
        "keep track of",
        "burr this",
    ],
    "minimal": ["burr this"],
    "none": [],
}


class Setting(NamedTuple):
    default: Value
    expected: str
    allows: Callable[[Any], bool]


def _choice(default: str, *others: str) -> Setting:
    return Setting(default, f"one of {', '.join((default, *others))}", (default, *others).__contains__)


def _whole(default: int, low: int, high: int | None = None) -> Setting:
    expected = f"a whole number from {low}" + (f" to {high}" if high else " up")
    return Setting(default, expected, lambda n: type(n) is int and low <= n <= (high or n))


def _flag(default: bool) -> Setting:
    return Setting(default, "true or false", lambda value: isinstance(value, bool))


SETTINGS = {
    "mode": _choice("on", "strict", "off"),
    "loadMode": _choice("auto", "full", "index", "none"),
    "autoThreshold": _whole(4000, 1),
    "indexDepth": _whole(0, 0),
    "triggerPreset": _choice("broad", "minimal", "none", "custom"),
    "triggerWords": Setting(
        TRIGGER_PRESETS["broad"],
        "a list of phrases",
        lambda words: isinstance(words, list) and all(isinstance(w, str) and w.strip() for w in words),
    ),
    "autoCommit": _flag(False),
    "runtime.enabled": _flag(True),
    "runtime.warnScore": _whole(50, 1, 100),
    "runtime.blockScore": _whole(70, 1, 100),
    "runtime.fuzzyThreshold": Setting(
        0.85, "a number from 0 to 1", lambda n: type(n) in (int, float) and 0 <= n <= 1
    ),
    "runtime.recentWindow": _whole(40, 2, 1000),
    "memory.maxRetrieved": _whole(5, 1),
    "memory.staleAfterDays": _whole(30, 1),
    "memory.archiveAfterDays": _whole(60, 1),
    "memory.runRetentionDays": _whole(7, 1),
    "memory.maxCandidates": _whole(100, 1),
}

# A cloned repository must not be able to make burr commit on someone's branch.
HOME_ONLY = frozenset({"autoCommit"})


def setting_name(typed: str) -> str:
    for name in SETTINGS:
        if name.casefold() == typed.strip().casefold():
            return name
    raise BurrError(f"There is no setting named {typed}.", "`burr config list` shows them all.")


def checked(name: str, value: object) -> Value:
    """`value` as the setting's own type. Text is read as a person would mean it."""
    setting = SETTINGS[name]
    meant: Any = _from_text(value.strip(), setting.default) if isinstance(value, str) else value
    if isinstance(meant, float) and meant.is_integer() and type(setting.default) is int:
        meant = int(meant)
    if not setting.allows(meant):
        shown = json.dumps(value, ensure_ascii=False)[:60]
        example = setting.default if isinstance(setting.default, str) else json.dumps(setting.default)
        raise BurrError(f"{name} must be {setting.expected}, not {shown}.", f"The default is {example}.")
    result: Value = meant
    return result


def _from_text(text: str, like: Value) -> object:
    if isinstance(like, str):
        return text.lower()
    if isinstance(like, bool):
        return truth(text)
    if isinstance(like, list) and not text.startswith("["):
        return [phrase.strip() for phrase in text.split(",") if phrase.strip()]
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text


def truth(text: str) -> bool | None:
    """What a typed yes or no means, or None if it is neither."""
    word = text.strip().lower()
    if word in ("true", "yes", "y", "on", "1"):
        return True
    return False if word in ("false", "no", "n", "off", "0") else None


def flatten(config: Mapping[str, object]) -> dict[str, object]:
    """The known settings in a config file, nested or dotted, by name. Other keys are left to their owners."""
    names = {name.casefold(): name for name in SETTINGS}
    pairs = list(config.items())
    for group, value in config.items():
        if isinstance(value, dict):
            pairs += [(f"{group}.{key}", inner) for key, inner in value.items()]
    return {names[key.strip().casefold()]: value for key, value in pairs if key.strip().casefold() in names}


def valid_values(config: Mapping[str, object], source: str) -> dict[str, Value]:
    """The usable settings in a config file, with a notice for each that is not."""
    values = {}
    for name, value in flatten(config).items():
        try:
            values[name] = checked(name, value)
        except BurrError as error:
            notify(f"{source}: {error.cause} It is ignored.")
    return values


def with_value(config: Mapping[str, object], name: str, value: Value | None) -> dict[str, object]:
    """A copy of a config file's content with one setting changed or, for None, removed."""
    result: dict[str, Any] = {
        key: dict(inner) if isinstance(inner, dict) else inner for key, inner in config.items()
    }
    group, _, key = name.rpartition(".")
    if group and not isinstance(result.get(group), dict):
        result[group] = {}
    holder = result[group] if group else result
    for table, spelling in ((result, name), (holder, key)):
        for other in [k for k in table if k.strip().casefold() == spelling.casefold() and k != key]:
            del table[other]
    if value is None:
        holder.pop(key, None)
    else:
        holder[key] = value
    if group and not holder:
        del result[group]
    return result


class Settings:
    """The settings in force: later layers win over earlier ones, and `BURR_MODE` over all."""

    def __init__(self, layers: Iterable[tuple[str, Mapping[str, Value]]]) -> None:
        self.values = {name: setting.default for name, setting in SETTINGS.items()}
        self.sources = dict.fromkeys(SETTINGS, "default")
        mode = {"mode": os.environ["BURR_MODE"]} if os.environ.get("BURR_MODE") else {}
        for source, values in (*layers, ("BURR_MODE", valid_values(mode, "BURR_MODE"))):
            for name, value in values.items():
                if name not in HOME_ONLY or source == "global":
                    self.values[name], self.sources[name] = value, source
        if self.sources["triggerPreset"] == "default" and self.sources["triggerWords"] != "default":
            self.values["triggerPreset"] = "custom"
        if (preset := self.text("triggerPreset")) != "custom":
            self.values["triggerWords"] = TRIGGER_PRESETS[preset]
            self.sources["triggerWords"] = self.sources["triggerPreset"]

    def text(self, name: str) -> str:
        return str(self.values[name])

    def number(self, name: str) -> int:
        value = self.values[name]
        assert isinstance(value, int)
        return value

    def phrases(self, name: str) -> list[str]:
        value = self.values[name]
        assert isinstance(value, list)
        return value

    def flag(self, name: str) -> bool:
        return self.values[name] is True
