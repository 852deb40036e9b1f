from functools import partial
from typing import Annotated

from burr_md.cli.memory_output import Attempts, Title, report_saved
from burr_md.cli.options import AsJson, nearest_store
from burr_md.cli.parameters import Argument, Option, UsageError
from burr_md.cli.terminal import long_text
from burr_md.memory import saving
from burr_md.memory.checks import run_check
from burr_md.memory.records import Record


def resolve(
    signal: Annotated[
        str | None,
        Argument(metavar="[SIGNAL]", help="The id or title of a signal: it is closed, and gives the error."),
    ] = None,
    last: Annotated[
        bool,
        Option(
            "--last", help="Take the error, the proof and the fix from the last failure under `burr run`."
        ),
    ] = False,
    error: Annotated[str, Option(help="The error; - reads stdin.")] = "",
    cause: Annotated[str, Option("--cause", "--root-cause", help="Why it happened.")] = "",
    fix: Annotated[str, Option(help="What put it right.")] = "",
    verify: Annotated[str, Option("--verify", "--verification", help="How the passing check ended.")] = "",
    run: Annotated[str | None, Option(metavar="CMD", help="In place of --verify: run the check now.")] = None,
    attempts: Attempts = None,
    title: Title = "",
    language: Annotated[str, Option(help="In place of the one detected.")] = "",
    framework: Annotated[str, Option(help="In place of the one detected.")] = "",
    risk: Annotated[str, Option(help="How risky the fix is, such as low.")] = "",
    confidence: Annotated[str, Option(help="How sure you are: low, medium, high, or 0 to 1.")] = "",
    project: Annotated[bool, Option("--project", help="Save it in the project, for the team.")] = False,
    as_json: AsJson = False,
) -> None:
    """Save a verified fix as a playbook, and close its signal."""
    if run is not None and verify:
        raise UsageError("give --verify or --run, not both.")
    store = nearest_store()
    error, cause, fix, verify, *tried = map(long_text, (error, cause, fix, verify, *(attempts or ())))
    saved = saving.resolve_with(
        store,
        Record(error, cause=cause, fix=fix, attempts=tuple(tried), verification=verify),
        None if run is None else partial(run_check, run, store.opened_from),
        title=title,
        details={"language": language, "framework": framework, "risk": risk, "confidence": confidence},
        project=project,
        command=run or "",
        signal=signal,
        last=last,
    )
    report_saved(saved, as_json)
