from typing import Annotated

from burr_md.cards import editing
from burr_md.cards.reading import as_card
from burr_md.cli import card_options as options
from burr_md.cli.card_output import card_json, label
from burr_md.cli.editor import chosen_editor, open_in
from burr_md.cli.options import AsJson, CardArgument, Global, NoRedact, UnusedWidth, store_for_hit
from burr_md.cli.parameters import Option
from burr_md.cli.terminal import long_text, say, say_json
from burr_md.finding import find_note


def edit(
    card: CardArgument,
    title: Annotated[str | None, Option(help="A new title.")] = None,
    body: Annotated[str | None, Option(help="A new body; - reads stdin.")] = None,
    append: Annotated[str | None, Option(help="Text to add on a new line; - reads stdin.")] = None,
    pin: Annotated[bool | None, Option("--pin/--no-pin", help="Always give it to agents in full.")] = None,
    replace: Annotated[
        str | None, Option(metavar="OLD", help="Text that occurs exactly once in the body.")
    ] = None,
    with_text: Annotated[
        str | None, Option("--with", metavar="NEW", help="What to put in its place; - reads stdin.")
    ] = None,
    tag: options.Tag = None,
    untag: options.Untag = None,
    set_: options.Set = None,
    unset: options.Unset = None,
    if_version: Annotated[
        str | None, Option(metavar="V", help="Refuse unless the card's JSON still has this version.")
    ] = None,
    no_redact: NoRedact = False,
    home: Global = False,
    as_json: AsJson = False,
    width: UnusedWidth = None,
) -> None:
    """Change a card; with no option, open it in $VISUAL or $EDITOR."""
    store, properties = store_for_hit(card, home), options.properties(tag, untag, set_, unset)
    if {title, body, append, pin, replace, with_text} == {None} and not any(properties.values()):
        editor = chosen_editor("give --title, --body or --append")
        editing.require_version(find_note(store, card).note, if_version)
        edited = as_card(open_in(editor, store, card))
    else:
        body, append, with_text = (
            None if text is None else long_text(text) for text in (body, append, with_text)
        )
        edited = editing.edit(
            store,
            card,
            title=title,
            body=body,
            append=append,
            pin=pin,
            redact=not no_redact,
            replace=replace,
            with_text=with_text,
            if_version=if_version,
            **properties,
        )
    if as_json:
        say_json(card_json(edited))
    else:
        say(f"Edited {label(edited)}")
