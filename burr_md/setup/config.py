"""Changing a setting."""

from burr_md import settings
from burr_md.errors import BurrError
from burr_md.settings import Value
from burr_md.store.layout import disk
from burr_md.store.layout.config import read_config
from burr_md.store.layout.names import CLONE_CONFIG
from burr_md.store.store import Store, retrying
from burr_md.store.write.settings import write_settings
from burr_md.text.json_file import format_json


@retrying
def set_setting(store: Store, name: str, value: Value | None) -> None:
    """Change a setting or, with None, let it fall back."""
    if name in settings.HOME_ONLY and not store.is_home and value is not None:
        raise BurrError(
            f"{name} is honoured from the home store's settings only, so that a clone cannot turn it on.",
            f"Run `burr config set {name} {str(value).lower()} --global`.",
        )
    values = {name: value}
    if name == "triggerWords":
        values["triggerPreset"] = None if value is None else "custom"
    with store.change(f"config {'unset' if value is None else 'set'} {name}") as change:
        if name == "mode" and not store.is_home:
            old = disk.read_if_present(path := store.root / CLONE_CONFIG)
            change.clone_config = (
                old,
                format_json(settings.with_value(read_config(path), name, value)).encode(),
            )
        else:
            write_settings(store, change, values)
