from typing import Annotated

from burr_md.cli import wiring_output
from burr_md.cli.options import AsJson, DryRun, nearest_store
from burr_md.cli.parameters import Option
from burr_md.cli.terminal import say, say_json
from burr_md.setup import uninstall as removal
from burr_md.setup.wiring import connect


def update(dry_run: DryRun = False, as_json: AsJson = False) -> None:
    """Regenerate the coding agents' files for the installed version. It uses no network."""
    wirings = connect.update(nearest_store(), dry_run=dry_run)
    if as_json:
        say_json({"updated": list(map(wiring_output.wiring_json, wirings)), "dryRun": dry_run})
        return
    for wiring in wirings:
        wiring_output.report_wiring(wiring, "update", dry_run)
    wiring_output.report_steps([step for wiring in wirings for step in wiring.steps])
    if not wirings:
        say("No coding agent is connected. `burr init` and `burr global` connect them.")


def uninstall(
    hosts: wiring_output.Hosts = None,
    home: Annotated[bool, Option("--global", "-g", help="Undo `burr global`, not `burr init`.")] = False,
    yes: Annotated[bool, Option("--yes", "-y", hidden=True)] = False,  # it never asks
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Take burr out of the coding agents' files. The notes stay."""
    wiring = removal.uninstall(wiring_output.host_names(hosts), home=home, dry_run=dry_run)
    if as_json:
        say_json({**wiring_output.wiring_json(wiring), "dryRun": dry_run})
    elif wiring.hosts or wiring.written or wiring.removed:
        wiring_output.report_wiring(wiring, "disconnect", dry_run)
    else:
        say(
            "No coding agent is connected here."
            + ("" if home else " For those of `burr global`, add --global.")
        )
