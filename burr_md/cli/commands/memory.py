from typing import Annotated

import typer

from burr_md.cli.options import AsJson, Global, nearest_store
from burr_md.cli.terminal import paint, safe, say, say_json, show
from burr_md.memory import browsing
from burr_md.memory.matching import record_of
from burr_md.text.dates import age
from burr_md.text.wording import count, one_line

NoteId = Annotated[str, typer.Argument(metavar="ID", help="An id, its first digits, or a title.")]

memory = typer.Typer(name="memory", invoke_without_command=True, rich_markup_mode=None)


@memory.callback()
def overview(ctx: typer.Context, as_json: AsJson = False) -> None:
    """Look at debugging memory, and forget parts of it."""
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
    kind: Annotated[str | None, typer.Option(help="Only playbook, signal or lesson.")] = None,
    as_json: AsJson = False,
) -> None:
    """List playbooks and open signals, newest first."""
    notes = browsing.list_memory(nearest_store(), kind)
    if as_json:
        say_json({"results": [vars(note) for note in notes]})
        return
    for note in notes:
        about = f"{note.kind:<8}  {note.store:<7}  {age(note.created) if note.created else '':<8}"
        show(f"{paint(f'[{note.id}]', 'cyan')} {paint(about, 'dim')}  {safe(one_line(note.title, 100))}")
    if not notes:
        say("Nothing yet. `burr capture` saves a failure, and `burr resolve` its fix.")


@memory.command()
def inspect(note: NoteId, as_json: AsJson = False) -> None:
    """Show one note whole."""
    found = browsing.find_memory(nearest_store().both(), note)[0]
    listed, document = browsing.listed(found), found.snapshot.document(found.note)
    if as_json:
        say_json({**vars(listed), **vars(record_of(found)), "frontmatter": document.values})
    else:
        show(f"{paint(str(listed.path), 'dim')}\n{safe(document.text.rstrip())}")


@memory.command()
def forget(note: NoteId, home: Global = False, as_json: AsJson = False) -> None:
    """Delete a note. Undo brings it back."""
    gone = browsing.forget(nearest_store(), note, home_only=home)
    if as_json:
        say_json(vars(gone))
    else:
        undo = "burr undo --global" if gone.store == "global" else "burr undo"
        say(f"Forgot the {gone.kind} [{gone.id}] {one_line(gone.title)}\nTo take that back: {undo}")
