"""Leaving the hosts' files as they were before burr."""

from collections.abc import Sequence

from burr_md.hosts import NAMES
from burr_md.setup.predecessors.instructions import reinstate
from burr_md.setup.wiring.connect import Wiring, disconnect
from burr_md.setup.wiring.site import Site
from burr_md.store.layout.location import find_checkout, working_folder
from burr_md.store.layout.places import STORE, is_home
from burr_md.store.store import Store, find_store, open_store


def uninstall(names: Sequence[str] | None, *, home: bool, dry_run: bool) -> Wiring:
    site = Site(open_store(home=True) if home else _project())
    done = disconnect(site, names or NAMES, dry_run=dry_run)
    if not dry_run and not site.wired():
        reinstate(site, done)
    return done


def _project() -> Store:
    """The wiring can be taken out even after the store has been deleted."""
    folder = working_folder()
    checkout = find_checkout(folder)
    if checkout and not is_home(checkout.top) and find_store(folder) is None:
        return Store(checkout.top / STORE, "project", folder)
    return open_store(folder)
