import re
from typing import Annotated

from burr_md.cli.options import AsJson, nearest_store
from burr_md.cli.parameters import Argument
from burr_md.cli.terminal import say, say_json
from burr_md.runtime import reports

RunName = Annotated[str, Argument(metavar="RUN", help="A run's name, or its start, from `burr stats`.")]


def stats(as_json: AsJson = False) -> None:
    """Count what the runtime observed, and list the runs that are kept."""
    observed = reports.stats(nearest_store())
    if as_json:
        say_json({**vars(observed), "runs": [vars(run) for run in observed.runs]})
        return
    if observed.since is None:
        say("No session has been observed yet.")
    else:
        say(
            "\n".join(
                [f"Since {observed.since[:10]}", *(f"{_label(k):<18}{n}" for k, n in observed.counts.items())]
            )
        )
    for number, run in enumerate(observed.runs[:10]):
        counts = ", ".join(f"{name} {run.counts[name]}" for name in ("calls", "failures", "blocks"))
        say(f"{'' if number else chr(10)}{run.run}  {run.started[:16].replace('T', ' ')}  {counts}")


def compare(first: RunName, second: RunName, as_json: AsJson = False) -> None:
    """Show two runs side by side."""
    store = nearest_store()
    a, b = (reports.run_report(store, name) for name in (first, second))
    if as_json:
        say_json({"runs": [vars(a), vars(b)]})
        return
    rows = [
        ("", a.run, b.run),
        ("started", a.started[:19], b.started[:19]),
        ("ended", a.ended[:19], b.ended[:19]),
    ]
    rows += [(_label(name), str(number), str(b.counts[name])) for name, number in a.counts.items()]
    width = max(len(row[1]) for row in rows) + 2
    say("\n".join(f"{label:<18}{left:<{width}}{right}" for label, left, right in rows))


def _label(name: str) -> str:
    return re.sub("(?=[A-Z])", " ", name).lower()
