"""Putting settings in a store's `config.json` as part of a change."""

from collections.abc import Mapping

from burr_md import settings
from burr_md.settings import FORMAT, IN_PLACE_FORMAT, Value
from burr_md.store.layout.config import read_config
from burr_md.store.layout.folders import Layout
from burr_md.store.layout.names import CONFIG
from burr_md.store.layout.roots import SETTING
from burr_md.store.write.change import Change
from burr_md.text.json_file import format_json


def write_settings(
    store: Layout, change: Change, values: Mapping[str, Value | None], cards_folder: str | None = None
) -> None:
    """Put `values` in the store's own file as part of `change`. The file keeps only what makes a difference."""
    config = before = read_config(store.root / CONFIG)
    inherited = {} if store.is_home else settings.flatten(read_config(store.home_root / CONFIG))
    for name, value in values.items():
        needless = name not in inherited and value == settings.SETTINGS[name].default
        config = settings.with_value(config, name, None if needless else value)
    config = {"format": FORMAT, **config}
    if cards_folder is not None:
        config |= {"format": IN_PLACE_FORMAT, SETTING: cards_folder}
    if config != before:
        change.write(CONFIG, format_json(config).encode())
