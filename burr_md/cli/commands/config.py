import json
from typing import Annotated

import typer

from burr_md.cli.options import AsJson, Global, nearest_store
from burr_md.cli.parameters import Argument
from burr_md.cli.terminal import long_text, paint, safe, say, say_json, short_path, show
from burr_md.notices import notify
from burr_md.settings import Value, checked, setting_name
from burr_md.setup.config import set_setting
from burr_md.store.layout.config import load_settings
from burr_md.store.store import open_store
from burr_md.text.wording import listing

Key = Annotated[str, Argument(metavar="KEY", help="A setting's name, as in `burr config list`.")]

config = typer.Typer(
    name="config", help="Show and change the settings.", no_args_is_help=True, rich_markup_mode=None
)


@config.command("list")
def list_(home: Global = False, as_json: AsJson = False) -> None:
    """Show every setting, and where its value comes from."""
    settings = load_settings(nearest_store(home))
    if as_json:
        say_json(settings.values)
        return
    for name, value in settings.values.items():
        source = "" if settings.sources[name] == "default" else f"  ({settings.sources[name]})"
        show(f"{name:<24} {safe(_shown(value))}{paint(source, 'dim')}")


@config.command()
def get(key: Key, home: Global = False, as_json: AsJson = False) -> None:
    """Print the value in force."""
    name, settings = setting_name(key), load_settings(nearest_store(home))
    if as_json:
        say_json({"key": name, "value": settings.values[name], "source": settings.sources[name]})
    else:
        say(_shown(settings.values[name]))


# So that a value may begin with a dash.
@config.command("set", context_settings={"ignore_unknown_options": True})
def set_(
    key: Key,
    value: Annotated[str, Argument(metavar="VALUE", help="A list is JSON, or separated by commas.")],
    home: Global = False,
    as_json: AsJson = False,
) -> None:
    """Change a setting for the project, or with --global for every project."""
    name = setting_name(key)
    _change(name, checked(name, long_text(value)), home, as_json)


@config.command()
def unset(key: Key, home: Global = False, as_json: AsJson = False) -> None:
    """Let a setting fall back to the home store's value, or the default."""
    _change(setting_name(key), None, home, as_json)


def apply(name: str, value: Value | None, home: bool) -> Value:
    """Change a setting, and say so if a stronger layer hides the change."""
    store = open_store(home=home)
    set_setting(store, name, value)
    if name.startswith("memory.") and name != "memory.maxRetrieved" and not home and value is not None:
        notify("A project's settings never age out the home store. For this to take effect, add --global.")
    if name.startswith("trigger"):
        from burr_md.setup.wiring.connect import follow_settings

        if written := follow_settings(store):
            notify(f"The agents' instructions follow: {listing([str(short_path(path)) for path in written])}")
    settings = load_settings(store)
    now = settings.values[name] if value is None else value
    if settings.values[name] != now:
        notify(
            f"Here it is overridden: {name} is {_shown(settings.values[name])} ({settings.sources[name]})."
        )
    return now


def _change(name: str, value: Value | None, home: bool, as_json: bool) -> None:
    now = apply(name, value, home)
    if as_json:
        say_json({"key": name, "value": now})
    else:
        say(f"{name} = {_shown(now)}")


def _shown(value: Value) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
