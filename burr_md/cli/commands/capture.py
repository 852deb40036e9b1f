from typing import Annotated

from burr_md.cli.memory_output import Attempts, Title, report_saved
from burr_md.cli.options import AsJson, either, nearest_store
from burr_md.cli.parameters import Argument, Option
from burr_md.cli.terminal import long_text
from burr_md.memory import saving


def capture(
    words: Annotated[list[str] | None, Argument(metavar="[ERROR]", help="The error; - reads stdin.")] = None,
    error: Annotated[str | None, Option(help="The error, in place of the argument.")] = None,
    why: Annotated[str, Option(help="Why it is worth keeping.")] = "",
    stack: Annotated[str, Option(help="The stack trace; - reads stdin.")] = "",
    command: Annotated[str, Option(help="The command that failed.")] = "",
    exit_code: Annotated[
        int | None, Option("--exit", "--exit-code", metavar="N", help="Its exit code.")
    ] = None,
    attempts: Attempts = None,
    title: Title = "",
    force: Annotated[bool, Option("--force", help="Keep it even if it looks like temporary noise.")] = False,
    as_json: AsJson = False,
) -> None:
    """Save an unsolved failure as a signal."""
    saved = saving.capture(
        nearest_store(),
        long_text(either(" ".join(words) if words else None, error, "error") or ""),
        why=long_text(why),
        stack=long_text(stack),
        command=command,
        exit_code=exit_code,
        attempts=[long_text(attempt) for attempt in attempts or ()],
        title=title,
        force=force,
    )
    report_saved(saved, as_json)
