import os
import shlex
import subprocess
from typing import Annotated

import typer

from burr_md.cards import editing, reading
from burr_md.cli.card_output import card_json, label
from burr_md.cli.options import AsJson, CardArgument, Global, NoRedact, UnusedWidth, store_for_hit
from burr_md.cli.terminal import long_text, say, say_json
from burr_md.errors import BurrError
from burr_md.store.store import Store


def edit(
    card: CardArgument,
    title: Annotated[str | None, typer.Option(help="A new title. The file keeps its name.")] = None,
    body: Annotated[str | None, typer.Option(help="A new body; - reads stdin.")] = None,
    append: Annotated[str | None, typer.Option(help="Text to add on a new line; - reads stdin.")] = None,
    pin: Annotated[
        bool | None, typer.Option("--pin/--no-pin", help="Always give it to agents in full.")
    ] = None,
    no_redact: NoRedact = False,
    home: Global = False,
    as_json: AsJson = False,
    width: UnusedWidth = None,
) -> None:
    """Change a card; with no option, open it in $VISUAL or $EDITOR."""
    store = store_for_hit(card, home)
    if (title, body, append, pin) == (None, None, None, None):
        edited = _in_editor(store, card)
    else:
        body, append = (None if text is None else long_text(text) for text in (body, append))
        edited = editing.edit(
            store, card, title=title, body=body, append=append, pin=pin, redact=not no_redact
        )
    if as_json:
        say_json(card_json(edited))
    else:
        say(f"Edited {label(edited)}")


def _in_editor(store: Store, card: str) -> reading.Card:
    editor = os.environ.get("VISUAL", "").strip() or os.environ.get("EDITOR", "").strip()
    if not editor:
        raise BurrError(
            "Neither $VISUAL nor $EDITOR is set.", "Set one, or give --title, --body or --append."
        )
    found = editing.give_file(store, card)
    path = str(reading.file_of(found))
    with found.store.writer.editing_by_hand(found.note):
        # As for git, the variable is a shell command, and may have arguments of its own.
        quoted = shlex.quote(path) if os.name == "posix" else f'"{path}"'
        status = subprocess.call(f"{editor} {quoted}", shell=True)
    if status:
        raise BurrError(f"The editor ({editor}) exited with {status}.", "Whatever it saved has been kept.")
    tree = found.store.refresh().tree
    return reading.read(found.store, (tree.at(found.note.path or "") or found.note).id)
