from typing import Annotated

import typer

from burr_md.cli.options import AsJson, Global, nearest_store
from burr_md.cli.terminal import paint, safe, say, say_json, short_path, show
from burr_md.setup.doctor.examine import examine
from burr_md.setup.doctor.finding import Finding
from burr_md.text.wording import count


def doctor(
    fix: Annotated[
        bool, typer.Option("--fix", help="Mend what needs no guess, as one undoable change.")
    ] = False,
    home: Global = False,
    as_json: AsJson = False,
) -> None:
    """Check the notes, the history and the index of both stores."""
    store = nearest_store(home)
    reports = [examine(each, fix=fix) for each in ([store] if home else store.both())]
    fixed = [finding for report in reports for finding in report.fixed]
    problems = [finding for report in reports for finding in report.problems]
    if as_json:
        say_json({"problems": list(map(_finding_json, problems)), "fixed": list(map(_finding_json, fixed))})
    else:
        for finding in fixed:
            show(
                f"{paint('fixed', 'green')} {safe(f'{short_path(finding.path)}:{finding.line}: {finding.problem}')}"
            )
        for finding in problems:
            show(f"{paint(f'{short_path(finding.path)}:{finding.line}:', 'bold')} {safe(finding.problem)}")
            say(f"  {finding.remedy}")
        say(f"{count(len(problems), 'problem')}." if problems else "No problems.")
    if problems:
        raise typer.Exit(1)


def _finding_json(finding: Finding) -> dict[str, object]:
    shown = {key: value for key, value in vars(finding).items() if key != "mend"}
    return {**shown, "fixable": finding.mend is not None}
