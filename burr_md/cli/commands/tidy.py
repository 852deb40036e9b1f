from burr_md.cards import tidy as tidying
from burr_md.cli.options import AsJson, DryRun, Global
from burr_md.cli.terminal import say, say_json
from burr_md.store.store import open_store
from burr_md.text.wording import count


def tidy(
    dry_run: DryRun = False,
    home: Global = False,
    as_json: AsJson = False,
) -> None:
    """Rename files to match titles, and give hand-made files their ids."""
    store = open_store(home=home)
    tidied = tidying.tidy(store, dry_run=dry_run)
    if as_json:
        rows = [{"id": t.id, "from": store.file(t.old_path), "to": store.file(t.new_path)} for t in tidied]
        say_json({"tidied": rows, "dryRun": dry_run})
        return
    for each in tidied:
        say(f"{each.old_path} → {'its id written in' if each.new_path == each.old_path else each.new_path}")
    say(
        f"{'Would tidy' if dry_run else 'Tidied'} {count(len(tidied), 'card')}."
        if tidied
        else "Nothing to tidy."
    )
