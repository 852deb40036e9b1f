from typing import Annotated

import typer

from burr_md.cli.options import AsJson, Global, nearest_store
from burr_md.cli.parameters import Option
from burr_md.cli.terminal import paint, safe, say, say_json, short_path, show
from burr_md.setup.doctor.examine import examine
from burr_md.setup.doctor.finding import Finding
from burr_md.setup.doctor.hosts import HostStatus, examine_hosts, host_statuses
from burr_md.text.dates import age
from burr_md.text.wording import count


def doctor(
    fix: Annotated[bool, Option("--fix", help="Mend what needs no guess, as one undoable change.")] = False,
    home: Global = False,
    as_json: AsJson = False,
) -> None:
    """Check the notes, history and index of both stores, and the coding agents' wiring."""
    store = nearest_store(home)
    stores = [store] if home else store.both()
    reports = [check(each, fix=fix) for each in stores for check in (examine, examine_hosts)]
    hosts = host_statuses(store)
    fixed = [finding for report in reports for finding in report.fixed]
    problems = [finding for report in reports for finding in report.problems]
    if as_json:
        findings = {"problems": list(map(_finding_json, problems)), "fixed": list(map(_finding_json, fixed))}
        say_json({**findings, "hosts": list(map(_host_json, hosts))})
    else:
        say("\n".join([*_hosts_report(hosts), ""]))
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


def _hosts_report(hosts: list[HostStatus]) -> list[str]:
    """The hosts of which there is nothing to say share one line."""
    lines, unused = [], []
    for status in hosts:
        if status.last_fired or status.left or set(status.standing.values()) - {"not wired"}:
            lines.append(_host_lines(status))
        else:
            unused.append(status.host)
    return [*lines, f"{', '.join(unused)}: not wired"] if unused else lines


def _host_lines(status: HostStatus) -> str:
    places = [
        f"{standing} ({place})" for place, standing in status.standing.items() if standing != "not wired"
    ]
    fired = f"; hook last fired {age(status.last_fired)}" if status.last_fired else ""
    silent = "; hook has never fired" if places else ""
    if {"incomplete", "outdated"} & set(status.standing.values()) and not status.left:
        places[-1] += ": run `burr update`"
    left = (f"\n          {short_path(path)} is left alone: {why}" for path, why in status.left.items())
    return f"{status.host:<10}{', '.join(places) or 'not wired'}{fired or silent}{''.join(left)}"


def _host_json(status: HostStatus) -> dict[str, object]:
    wired = any(standing in ("wired", "outdated") for standing in status.standing.values())
    left = [{"path": path, "reason": why} for path, why in status.left.items()]
    return {
        "host": status.host,
        "wired": wired,
        **status.standing,
        "lastFired": status.last_fired,
        "left": left,
    }


def _finding_json(finding: Finding) -> dict[str, object]:
    shown = {key: value for key, value in vars(finding).items() if key != "mend"}
    return {**shown, "fixable": finding.mend is not None}
