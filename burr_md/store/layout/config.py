"""A store's `config.json` files, and the settings that are in force."""

import errno
import os
from typing import TYPE_CHECKING

from burr_md import settings
from burr_md.errors import BurrError
from burr_md.notices import notify
from burr_md.settings import Settings
from burr_md.store.layout import disk
from burr_md.store.layout.systems import AnyPath
from burr_md.text.encoding import decode
from burr_md.text.json_file import parse_json

if TYPE_CHECKING:
    from burr_md.store.layout.folders import Layout


def read_config(path: AnyPath) -> dict[str, object]:
    """What a settings file holds: nothing if it is absent, empty, or lies behind a link."""
    data = config_bytes(path)
    if not decode(data).strip():
        return {}
    config = parse_json(data, str(path))
    if not isinstance(config, dict):
        raise BurrError(f"{path} should hold a JSON object.", 'The least it needs is {"format": 1}.')
    return config


def config_bytes(path: AnyPath) -> bytes:
    try:
        return b"" if os.path.islink(os.path.dirname(path)) else disk.read_file(path, disk.NOTE_LIMIT)
    except OSError as error:
        if error.errno == errno.EFBIG:
            raise disk.failure(error) from None
        return b""


def config_files(home: AnyPath, project: AnyPath | None) -> list[tuple[str, str]]:
    """The files that bear on a store, weakest first. A project's settings never govern the home store."""
    folders = {"global": home} | (
        {"project": project, "clone": os.path.join(project, "local")} if project else {}
    )
    return [(source, os.path.join(folder, "config.json")) for source, folder in folders.items()]


def load_settings(store: "Layout", *, only: str = "") -> Settings:
    return settings_at(store.home_root, None if store.is_home else store.root, only=only)


def settings_at(home: AnyPath, project: AnyPath | None, *, only: str = "") -> Settings:
    layers = []
    for source, path in config_files(home, project):
        if only not in ("", source):
            continue
        try:
            layers.append((source, settings.valid_values(read_config(path), path)))
        except BurrError as error:
            notify(f"{error.cause} Its settings are ignored.")
    return Settings(layers)
