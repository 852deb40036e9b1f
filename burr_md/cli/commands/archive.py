from burr_md.cards import organizing
from burr_md.cli.card_output import report
from burr_md.cli.options import AsJson, CardArguments, Global, UnusedWidth
from burr_md.store.store import open_store


def archive(
    cards: CardArguments, home: Global = False, as_json: AsJson = False, width: UnusedWidth = None
) -> None:
    """Hide cards, with their subtrees, from reading and search."""
    report(organizing.archive(open_store(home=home), *cards), "Archived", as_json, idle="already archived")


def unarchive(
    cards: CardArguments, home: Global = False, as_json: AsJson = False, width: UnusedWidth = None
) -> None:
    """Make archived cards active again, with their subtrees."""
    report(organizing.unarchive(open_store(home=home), *cards), "Unarchived", as_json, idle="not archived")
