from typing import Annotated

from burr_md.cli.options import AsJson
from burr_md.cli.parameters import Argument, Option, UsageError
from burr_md.cli.review_output import as_markdown, change_json, for_terminal
from burr_md.cli.terminal import say_json, show
from burr_md.store.store import open_store
from burr_md.teams import reviewing


def review(
    revisions: Annotated[
        str | None,
        Argument(
            metavar="[BASE[..HEAD]]",
            help="Two commits, or one to compare with the files. BASE...HEAD starts where they parted.",
        ),
    ] = None,
    markdown: Annotated[bool, Option("--markdown", help="Print Markdown for a pull request.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show what changed, by card; by default what is not committed."""
    if markdown and as_json:
        raise UsageError("give --markdown or --json, not both.")
    found = reviewing.review(open_store(), revisions)
    if as_json:
        say_json(
            {
                "changes": list(map(change_json, found.changes)),
                "files": [{"path": path, "what": what} for path, what in found.files],
                "linksRewritten": found.links_rewritten,
                "filesRenamed": found.files_renamed,
            }
        )
    else:
        show(as_markdown(found) if markdown else for_terminal(found))
