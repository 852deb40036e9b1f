from typing import TYPE_CHECKING, Annotated

import typer

from burr_md.cli.options import AsJson, DryRun, Global, nearest_store
from burr_md.cli.parameters import Argument, Option, UsageError
from burr_md.cli.terminal import paint, safe, say, say_json, show
from burr_md.memory import browsing
from burr_md.store.store import Store
from burr_md.text.dates import age
from burr_md.text.wording import count, one_line

if TYPE_CHECKING:
    from burr_md.memory.filing import Saved

NoteId = Annotated[str, Argument(metavar="ID", help="An id, its first digits, or a title.")]

memory = typer.Typer(name="memory", invoke_without_command=True, rich_markup_mode=None)


@memory.callback()
def overview(ctx: typer.Context, as_json: AsJson = False) -> None:
    """Look at debugging memory, and look after it."""
    if ctx.invoked_subcommand is None:
        summary(as_json)


@memory.command()
def summary(as_json: AsJson = False) -> None:
    """Count the notes of each kind in each store."""
    counts = browsing.count_memory(nearest_store())
    if as_json:
        say_json(counts)
    else:
        say("\n".join(f"{name + ':':<9}{counted(kinds)}" for name, kinds in counts.items()))


def counted(kinds: dict[str, int]) -> str:
    return ", ".join(count(number, kind) for kind, number in sorted(kinds.items())) or "nothing yet"


@memory.command("list")
def list_(
    kind: Annotated[str | None, Option(help="Only playbook, signal, lesson or candidate.")] = None,
    as_json: AsJson = False,
) -> None:
    """List playbooks, open signals and lessons, newest first."""
    notes = browsing.list_memory(nearest_store(), kind)
    if as_json:
        say_json({"results": [vars(note) for note in notes]})
        return
    for note in notes:
        about = f"{note.kind:<8}  {note.store:<7}  {age(note.created) if note.created else '':<8}"
        show(f"{paint(f'[{note.id}]', 'cyan')} {paint(about, 'dim')}  {safe(one_line(note.title, 100))}")
    if not notes:
        say(
            f"No {kind} yet."
            if kind
            else "Nothing yet. `burr capture` saves a failure, and `burr resolve` its fix."
        )


@memory.command()
def inspect(note: NoteId, as_json: AsJson = False) -> None:
    """Show one note whole."""
    from burr_md.memory.records import record_of

    found = browsing.find_memory(nearest_store().both(), note)[0]
    standing = browsing.standing_of(found)
    listed, document = browsing.listed(found), found.snapshot.document(found.note)
    if as_json:
        say_json({**vars(listed), **vars(record_of(found)), "frontmatter": document.values, **standing})
    else:
        show(f"{paint(str(listed.path), 'dim')}\n{safe(document.text.rstrip())}")
        outdated = standing.pop("outdated", ())
        facts = ", ".join(f"{key} {value}" for key, value in standing.items() if value is not None)
        show(paint(f"\n{facts}", "dim"))
        if outdated:
            show(paint(f"Outdated: {'; '.join(outdated)}", "yellow"))


@memory.command()
def forget(note: NoteId, home: Global = False, as_json: AsJson = False) -> None:
    """Delete a note. Undo brings it back."""
    gone = browsing.forget(nearest_store(), note, home_only=home)
    if as_json:
        say_json(vars(gone))
    else:
        undo = "burr undo --global" if gone.store == "global" else "burr undo"
        say(f"Forgot the {gone.kind} [{gone.id}] {one_line(gone.title)}\nTo take that back: {undo}")


@memory.command()
def merge(
    keep: Annotated[str, Argument(metavar="KEEP", help="The playbook that stays: an id or a title.")],
    others: Annotated[
        list[str], Argument(metavar="OTHER...", help="The playbooks or signals to fold into it.")
    ],
    home: Global = False,
    as_json: AsJson = False,
) -> None:
    """Make one playbook that answers to every wording of an error."""
    from burr_md.memory.curation import merge_playbooks

    store = nearest_store(home).alone() if home else nearest_store()
    saved = merge_playbooks(store, keep, *others)
    _report(store, saved, f"Merged into [{saved.id}].", as_json)


@memory.command()
def supersede(
    old: Annotated[
        str, Argument(metavar="OLD", help="The playbook whose fix is out of date: an id or a title.")
    ],
    new: Annotated[str, Argument(metavar="NEW", help="The playbook that takes its place.")],
    home: Global = False,
    as_json: AsJson = False,
) -> None:
    """Make an old fix lead to its successor."""
    from burr_md.memory import curation

    store = nearest_store(home).alone() if home else nearest_store()
    saved = curation.supersede(store, old, new)
    _report(store, saved, f"[{saved.id}] now leads to its successor.", as_json)


def _report(store: Store, saved: "Saved", done: str, as_json: bool) -> None:
    if as_json:
        say_json(vars(saved))
    else:
        say(f"{done}\nTo take that back: burr undo{' --global' * saved.path.is_relative_to(store.home.root)}")


@memory.command()
def feedback(
    note: NoteId,
    worked: Annotated[bool | None, Option("--worked/--failed", help="How the fix did this time.")] = None,
    as_json: AsJson = False,
) -> None:
    """Record that a fix was tried again."""
    if worked is None:
        raise UsageError("give --worked or --failed.")
    found = browsing.give_feedback(nearest_store(), note, worked=worked)
    standing = browsing.standing_of(found)
    if as_json:
        say_json({"id": found.note.id, **standing})
    else:
        say(f"[{found.note.id}] now has confidence {standing['confidence']}.")


@memory.command()
def prune(
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Age out unused lessons, surplus candidates and old runs."""
    from burr_md.runtime import upkeep

    pruned = upkeep.prune(nearest_store(), dry_run=dry_run)
    if as_json:
        say_json({"notes": [vars(note) for note in pruned.notes], "runs": pruned.runs, "dryRun": dry_run})
        return
    for note in pruned.notes:
        say(f"{note.fate:<9}[{note.id}] {one_line(note.title, 100)}")
    done = f"{count(len(pruned.notes), 'note')} and {count(len(pruned.runs), 'run')}"
    undo = " To take back the notes' part: burr undo --global" if pruned.notes else ""
    say(f"Would prune {done}." if dry_run else f"Pruned {done}.{undo}")


@memory.command("import")
def import_(as_json: AsJson = False) -> None:
    """Convert what burr-memory left in either store. The originals are kept."""
    from burr_md.runtime import upkeep

    done = upkeep.import_burr_memory(nearest_store())
    if as_json:
        say_json(vars(done))
    else:
        say(
            f"Converted {count(done.notes, 'note')}, {count(done.runs, 'run')} and {count(done.usage, 'usage event')}."
        )
