from typing import Annotated

from burr_md.cli.memory_output import report_saved
from burr_md.cli.options import AsJson, nearest_store
from burr_md.cli.parameters import Argument
from burr_md.memory import sharing


def share(
    playbook: Annotated[str, Argument(metavar="ID", help="A playbook in the home store.")],
    as_json: AsJson = False,
) -> None:
    """Copy a playbook from the home store into this project, or merge the two copies."""
    report_saved(sharing.share(nearest_store(), playbook), as_json)


def promote(
    playbook: Annotated[str | None, Argument(metavar="[ID|PATH]", help="By default, the newest.")] = None,
    as_json: AsJson = False,
) -> None:
    """Copy a playbook from this project into the home store."""
    report_saved(sharing.promote(nearest_store(), playbook), as_json)
