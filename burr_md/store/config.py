"""A store's `config.json` files: reading the settings in force, and changing one."""

import errno
import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from burr_md import settings
from burr_md.errors import BurrError
from burr_md.notices import notify
from burr_md.settings import FORMAT, Settings, Value
from burr_md.store import disk
from burr_md.store.disk import NOTE_LIMIT
from burr_md.store.notes.names import CONFIG
from burr_md.store.store import Store
from burr_md.text.encoding import decode
from burr_md.text.json_file import format_json, parse_json

if TYPE_CHECKING:
    from burr_md.store.change import Change


def read_config(path: Path) -> dict[str, object]:
    """What a settings file holds: nothing if it is absent, empty, or lies behind a link."""
    data = _read(path)
    if not decode(data).strip():
        return {}
    config = parse_json(data, str(path))
    if not isinstance(config, dict):
        raise BurrError(f"{path} should hold a JSON object.", 'The least it needs is {"format": 1}.')
    return config


def _read(path: Path) -> bytes:
    try:
        return b"" if path.parent.is_symlink() else disk.read_file(path, NOTE_LIMIT)
    except OSError as error:
        if error.errno == errno.EFBIG:
            raise disk.failure(error) from None
        return b""


def config_files(store: Store) -> list[tuple[str, Path]]:
    """The files that bear on a store, weakest first. A project's settings never govern the home store."""
    files = [("global", store.home.root / CONFIG)]
    return (
        files
        if store.is_home
        else [*files, ("project", store.root / CONFIG), ("clone", store.local / CONFIG)]
    )


def load_settings(store: Store, *, only: str = "") -> Settings:
    layers = []
    for source, path in config_files(store):
        if only not in ("", source):
            continue
        try:
            layers.append((source, settings.valid_values(read_config(path), str(path))))
        except BurrError as error:
            notify(f"{error.cause} Its settings are ignored.")
    return Settings(layers)


def require_known_format(store: Store) -> None:
    """Refuse to write to a store that a newer burr has laid out."""
    path = store.root / CONFIG
    # Not parsed as JSON: a file that is broken must not block the undo that would mend it.
    found = re.findall(r"""(?i)"format"\s*:\s*"?\s*([^\s",}]+)""", decode(_read(path)))
    if stated := next((value for value in found if value not in (f"{FORMAT}", f"{FORMAT}.0")), None):
        raise BurrError(
            f"{path} says format {stated}, and this version of burr writes only format {FORMAT}.",
            "Upgrade burr to change this store. Reading still works.",
        )


def write_settings(store: Store, change: "Change", values: Mapping[str, Value | None]) -> None:
    """Put `values` in the store's own file as part of `change`. The file keeps only what makes a difference."""
    config = before = read_config(store.root / CONFIG)
    inherited = {} if store.is_home else settings.flatten(read_config(store.home.root / CONFIG))
    for name, value in values.items():
        needless = name not in inherited and value == settings.SETTINGS[name].default
        config = settings.with_value(config, name, None if needless else value)
    config = {"format": FORMAT, **config}
    if config != before:
        change.write(CONFIG, format_json(config).encode())


def set_setting(store: Store, name: str, value: Value | None) -> None:
    """Change a setting or, with None, let it fall back."""
    if name in settings.HOME_ONLY and not store.is_home and value is not None:
        raise BurrError(
            f"{name} is honoured from the home store's settings only, so that a clone cannot turn it on.",
            f"Run `burr config set {name} {str(value).lower()} --global`.",
        )
    if name == "mode" and not store.is_home:
        _set_for_this_clone(store, name, value)
        return
    values = {name: value}
    if name == "triggerWords":
        values["triggerPreset"] = None if value is None else "custom"
    with store.change(f"config {'unset' if value is None else 'set'} {name}") as change:
        write_settings(store, change, values)


def _set_for_this_clone(store: Store, name: str, value: Value | None) -> None:
    from burr_md.store.transaction import holding

    with holding(store):
        config = settings.with_value(read_config(store.local / CONFIG), name, value)
        disk.replace_file(store.local / CONFIG, format_json(config).encode())
