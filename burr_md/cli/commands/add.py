from typing import Annotated

from burr_md.cards.adding import add_card
from burr_md.cards.properties import Properties
from burr_md.cli import card_options as options
from burr_md.cli import completion
from burr_md.cli.card_output import card_json, label
from burr_md.cli.editor import chosen_editor, open_in
from burr_md.cli.options import AsJson, Global, NoRedact, UnusedWidth, either
from burr_md.cli.parameters import Argument, Option, UsageError
from burr_md.cli.terminal import long_text, say, say_json
from burr_md.store.store import open_store


def add(
    words: Annotated[list[str] | None, Argument(metavar="[TITLE]", help="The title.")] = None,
    title: Annotated[str | None, Option(help="The title, in place of the argument.")] = None,
    parent: Annotated[
        str | None,
        Option(metavar="CARD", help="The card to put it below.", autocompletion=completion.cards),
    ] = None,
    body: Annotated[str, Option(help="Markdown text; - reads stdin.")] = "",
    at: Annotated[int | None, Option(metavar="N", help="Its place among active siblings, from 0.")] = None,
    pin: Annotated[bool, Option("--pin", help="Always give it to agents in full.")] = False,
    tag: options.Tag = None,
    untag: options.Untag = None,
    set_: options.Set = None,
    unset: options.Unset = None,
    template: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="Start from decision, bug, runbook or .burr/templates/NAME.md.",
            autocompletion=completion.templates,
        ),
    ] = None,
    edit: Annotated[bool, Option("--edit", help="Then open it in $VISUAL or $EDITOR.")] = False,
    no_redact: NoRedact = False,
    home: Global = False,
    as_json: AsJson = False,
    width: UnusedWidth = None,
) -> None:
    """Make a card."""
    given = either(" ".join(words) if words else None, title, "title")
    if given is None:
        raise UsageError('give a title, as in: burr add "Flaky login test"')
    properties = Properties.of(**options.properties(tag, untag, set_, unset))
    editor = chosen_editor("leave out --edit") if edit else None
    store = open_store(home=home)
    added = add_card(store, given, parent, long_text(body), at, pin, not no_redact, template, properties)
    if editor:
        added = open_in(editor, store, added.note.id)
    if as_json:
        from burr_md.cards.reading import as_card

        say_json(card_json(as_card(added)))
    else:
        say(f"Added {label(added.note)}")
