from burr_md.cards import organizing
from burr_md.cli.card_output import report
from burr_md.cli.options import AsJson, CardArguments, Global, UnusedWidth
from burr_md.store.store import open_store


def remove(
    cards: CardArguments, home: Global = False, as_json: AsJson = False, width: UnusedWidth = None
) -> None:
    """Delete cards with their descendants. Undo brings them back."""
    outcome = organizing.remove(open_store(home=home), *cards)
    report(outcome, "Removed", as_json, tail=f"\nTo take that back: burr undo{' --global' if home else ''}")
