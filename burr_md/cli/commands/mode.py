from typing import Annotated

from burr_md.cli.commands import config
from burr_md.cli.options import AsJson, Global, nearest_store
from burr_md.cli.parameters import Argument
from burr_md.cli.terminal import say, say_json
from burr_md.settings import checked
from burr_md.store.layout.config import load_settings


def mode(
    value: Annotated[str | None, Argument(metavar="[on|strict|off]", help="The new mode.")] = None,
    home: Global = False,
    as_json: AsJson = False,
) -> None:
    """Print or set the mode of this clone."""
    if value is not None:
        config.apply("mode", checked("mode", value), home)
    now = load_settings(nearest_store(home)).text("mode")
    if as_json:
        say_json({"mode": now})
    else:
        say(now)


def on(home: Global = False, as_json: AsJson = False) -> None:
    """Set the mode to on, the default."""
    mode("on", home, as_json)


def strict(home: Global = False, as_json: AsJson = False) -> None:
    """Set the mode to strict: agents are also told to search before they debug."""
    mode("strict", home, as_json)


def off(home: Global = False, as_json: AsJson = False) -> None:
    """Set the mode to off: burr offers agents nothing unasked."""
    mode("off", home, as_json)
