from burr_md.cli.commands.memory import counted
from burr_md.cli.options import AsJson, nearest_store
from burr_md.cli.terminal import say, say_json
from burr_md.memory.browsing import count_memory
from burr_md.store.layout.config import load_settings


def status(as_json: AsJson = False) -> None:
    """Show the mode, and what each store holds."""
    store = nearest_store()
    settings, counts = load_settings(store), count_memory(store)
    if as_json:
        stores = {each.name: {"path": each.root, "notes": counts[each.name]} for each in store.both()}
        say_json({"mode": settings.text("mode"), "project": None, **stores})
        return
    say(f"mode:    {settings.text('mode')} ({settings.sources['mode']})")
    if store.is_home:
        say("project: none here; `burr init` makes one")
    for each in store.both():
        say(f"{each.name + ':':<9}{each.root}: {counted(counts[each.name])}")
