"""The options that many commands share."""

from typing import Annotated

from burr_md.cli import completion
from burr_md.cli.parameters import Argument, Option, UsageError
from burr_md.store.layout.location import working_folder
from burr_md.store.store import Store, find_store, open_store

CARD_HELP = (
    "An id, four or more of its first digits, a title, a title path such as bugs/flaky test, or a file."
)

AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Global = Annotated[bool, Option("--global", "-g", help="Use the home store, not the project's.")]
CardArgument = Annotated[str, Argument(metavar="CARD", help=CARD_HELP, autocompletion=completion.cards)]
CardArguments = Annotated[
    list[str], Argument(metavar="CARD...", help=CARD_HELP, autocompletion=completion.cards)
]
OptionalCard = Annotated[
    str | None,
    Argument(metavar="[CARD]", help=CARD_HELP, autocompletion=completion.cards, show_default=False),
]
IncludeArchived = Annotated[bool, Option("--include-archived", help="Include archived cards.")]
DryRun = Annotated[bool, Option("--dry-run", help="Only say what would change.")]
NoRedact = Annotated[bool, Option("--no-redact", help="Keep what looks like a credential.")]
Width = Annotated[int | None, Option(metavar="N", help="Lay the tree out for N columns.")]
# Burrow takes --width on every command, so scripts may pass it where nothing is laid out.
UnusedWidth = Annotated[int | None, Option("--width", hidden=True)]


def nearest_store(home: bool = False) -> Store:
    """For commands that work anywhere: the project's store if there is one, else the home store."""
    return (None if home else find_store(working_folder())) or open_store(home=True)


def store_for_hit(reference: str | None, home: bool) -> Store:
    from burr_md import finding

    return finding.store_for_hit(nearest_store(home), reference, home)


def assignments(typed: list[str] | None, option: str) -> list[tuple[str, str]]:
    """Each `KEY=VALUE` of a repeated option."""
    if any("=" not in each for each in typed or ()):
        raise UsageError(f"give {option} as KEY=VALUE, as in: {option} status=open")
    return [(key, value) for key, _, value in (each.partition("=") for each in typed or ())]


def either(first: str | None, second: str | None, name: str) -> str | None:
    """The value that was given as an argument or as an option."""
    if first is not None and second is not None:
        raise UsageError(f"give the {name} once, not both as an argument and as --{name}.")
    return second if first is None else first
