import sys
from collections.abc import Iterator, Sequence
from typing import Annotated

from burr_md.cli.options import AsJson, DryRun, Global
from burr_md.cli.parameters import Option
from burr_md.cli.review_output import change_json, change_lines
from burr_md.cli.terminal import paint, safe, say, say_json, short_path, show
from burr_md.store.store import open_store
from burr_md.teams import merging
from burr_md.teams.disagreements import Disagreement
from burr_md.text.wording import count, listing, one_line, quoted


def merge(
    ours: Annotated[bool, Option("--ours", help="Decide each disagreement for our side.")] = False,
    theirs: Annotated[bool, Option("--theirs", help="Decide each disagreement for their side.")] = False,
    dry_run: DryRun = False,
    home: Global = False,
    as_json: AsJson = False,
) -> None:
    """After git stopped at a conflict: merge the notes by card, and stage them."""
    merged = merging.merge(open_store(home=home), ours=ours, theirs=theirs, dry_run=dry_run)
    if as_json:
        say_json(
            {
                "operation": merged.operation,
                "ours": merged.ours,
                "theirs": merged.theirs,
                "changes": list(map(change_json, merged.changes)),
                "disagreements": list(map(vars, merged.disagreements)),
                "decided": list(map(vars, merged.decided)),
                "otherConflicts": merged.other_conflicts,
            }
        )
    else:
        _report(merged, "ours" if ours else "theirs", dry_run)
    if merged.disagreements:
        sys.exit(1)


def _report(merged: merging.Merged, choice: str, dry_run: bool) -> None:
    verb, changes = "Would merge" if dry_run else "Merged", count(len(merged.changes), "card")
    say(f"{verb} theirs ({merged.theirs}) into ours ({merged.ours}), which changes {changes}.")
    for line in change_lines(merged.changes) if dry_run else ():
        show(line)
    if merged.decided:
        say(f"\nDecided for {choice}:")
    elif merged.disagreements:
        say(f"\n{count(len(merged.disagreements), 'disagreement')} {'would be ' * dry_run}left:")
    for line in disagreement_lines(merged.decided or merged.disagreements, "ours", "theirs"):
        show(line)
    if merged.disagreements:
        say(
            "\nEdit, move or remove each card and run `burr merge` again, or keep it as it is with `git add`."
        )
        if any(each.kind == "file" for each in merged.disagreements):
            say("A file that is not text is ours for now. `git checkout --theirs FILE` gives the other.")
        say("`burr merge --ours` or `--theirs` decides all that are left.")
    if others := [str(short_path(path)) for path in merged.other_conflicts]:
        say(f"Git still has conflicts outside the notes: {listing(others)}")
    elif not merged.disagreements and not dry_run:
        say(f"The notes are staged. Next: {merged.next_step}")


def disagreement_lines(disagreements: Sequence[Disagreement], *sides: str) -> Iterator[str]:
    width = max(map(len, sides)) + 1
    for each in disagreements:
        name = paint(quoted(each.title), "bold") + (paint(f" [{each.id}]", "dim") if each.id else "")
        yield f"{name} {safe(each.problem)}."
        for side, text in (
            zip(sides, (each.ours, each.theirs), strict=True) if each.ours or each.theirs else ()
        ):
            yield safe(f"  {f'{side}:':<{width}} {one_line(text, 200) or '(nothing)'}")
        yield paint(f"  {short_path(each.path)}", "dim")
