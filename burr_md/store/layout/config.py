"""A store's `config.json` files, and the settings that are in force."""

import errno
import re
from pathlib import Path

from burr_md import settings
from burr_md.errors import BurrError
from burr_md.notices import notify
from burr_md.settings import FORMAT, IN_PLACE_FORMAT, Settings
from burr_md.store.layout import disk
from burr_md.store.layout.disk import NOTE_LIMIT
from burr_md.store.layout.folders import Layout
from burr_md.store.layout.names import CONFIG
from burr_md.store.layout.roots import SETTING, stated_folder
from burr_md.text.encoding import decode
from burr_md.text.json_file import parse_json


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


def config_files(store: Layout) -> list[tuple[str, Path]]:
    """The files that bear on a store, weakest first. A project's settings never govern the home store."""
    files = [("global", store.home_root / CONFIG)]
    return (
        files
        if store.is_home
        else [*files, ("project", store.root / CONFIG), ("clone", store.local / CONFIG)]
    )


def load_settings(store: Layout, *, only: str = "") -> Settings:
    layers = []
    for source, path in config_files(store):
        if only not in ("", source):
            continue
        try:
            layers.append((source, settings.valid_values(read_config(path), str(path))))
        except BurrError as error:
            notify(f"{error.cause} Its settings are ignored.")
    return Settings(layers)


def require_known_format(store: Layout) -> None:
    """Refuse to write to a store that a newer burr has laid out."""
    path = store.root / CONFIG
    # Not parsed as JSON: a file that is broken must not block the undo that would mend it.
    found = re.findall(r"""(?i)"format"\s*:\s*"?\s*([^\s",}]+)""", decode(data := _read(path)))
    known = (FORMAT,) if store.is_home or stated_folder(data) is None else (FORMAT, IN_PLACE_FORMAT)
    if stated := next((value for value in found if value.removesuffix(".0") not in map(str, known)), None):
        raise BurrError(
            f"{path} says format {stated}, and this version of burr writes only format {FORMAT}, "
            f"or format {IN_PLACE_FORMAT} with a {SETTING}.",
            "Upgrade burr to change this store. Reading still works.",
        )
