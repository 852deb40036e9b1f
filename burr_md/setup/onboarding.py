"""`init` and `global` from end to end: what is found, what is offered, and what is left to the user."""

import os
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from burr_md.cards.importing import import_cards
from burr_md.errors import BurrError
from burr_md.hosts import host_named
from burr_md.setup.predecessors import ignoring, instructions, stores
from burr_md.setup.wiring.connect import Wiring, connect, disconnect
from burr_md.setup.wiring.site import Site
from burr_md.store.store import Store
from burr_md.text.wording import count, listing

# Given a question and its choices, of which the first is the default, it returns one of them.
Choose = Callable[[str, Sequence[str]], str]

_FOR_STANDING = {"wired": "keep", "outdated": "upgrade", "incomplete": "repair"}


@dataclass
class Onboarded:
    done: list[str] = field(default_factory=list)
    connected: Wiring = field(default_factory=Wiring)
    disconnected: Wiring = field(default_factory=Wiring)
    steps: list[str] = field(default_factory=list)


class Onboarding:
    """With neither `choose` nor `yes`, hosts are connected, and nothing of another tool's is touched."""

    def __init__(self, store: Store, *, choose: Choose | None, yes: bool, dry_run: bool) -> None:
        self._store, self._site = store, Site(store)
        self._choose, self._yes, self._dry_run = choose, yes, dry_run
        self._result = Onboarded()

    def run(self, hosts: Sequence[str] | None) -> Onboarded:
        """`hosts` is None for those that are found, and empty to touch no host's files."""
        result, replaced = self._result, []
        if self._store.is_home or self._take_in_burr_memory():
            replaced.append("burr-memory")
        if not self._store.is_home:
            replaced += ["Burrow"] if self._take_in_burrow() else []
            self._unhide_cards()
        if hosts is None or hosts:
            wanted, unwanted = (hosts, []) if hosts else self._choose_hosts()
            for tool in replaced if wanted else ():
                self._retire(tool)
            if unwanted:
                result.disconnected = disconnect(self._site, unwanted, dry_run=self._dry_run)
            result.connected = connect(self._site, wanted, dry_run=self._dry_run)
            result.steps += result.connected.steps
            self._mention_reach()
        return result

    def _offer(self, deed: str, action: Callable[[], str]) -> bool:
        """Do something if the user agrees, and note it as done, or else as a step that is left."""
        if not (self._yes or (self._choose and self._choose(f"{deed}?", ("yes", "no")) == "yes")):
            again = "burr global" if self._store.is_home else "burr init"
            self._result.steps.append(f"{deed}: run `{again} --yes`.")
            return False
        try:
            self._result.done.append(f"Would {deed[0].lower()}{deed[1:]}." if self._dry_run else action())
        except BurrError as error:
            self._result.steps.append(f"{deed}. That failed: {error.cause} {error.remedy}")
            return False
        return True

    def _take_in_burrow(self) -> bool:
        def take_in() -> str:
            return f"Imported {count(import_cards(self._store, path).added, 'card')} from {name}, which stays as it is."

        for path in stores.burrow_files(self._site.top):
            name = path.relative_to(self._site.top)
            if not stores.is_imported(self._store, path) and not self._offer(
                f"Import Burrow's cards from {name}", take_in
            ):
                return False
        return True

    def _take_in_burr_memory(self) -> bool:
        def take_in() -> str:
            private = stores.private_leftovers(self._store)
            notes = count(stores.take_over_memory(self._store).notes, "note")
            moved = " What it left in the project is now in .burr/local/burr-memory." if private else ""
            return f"Converted {notes} of burr-memory's into your home store.{moved}"

        return not stores.has_burr_memory(self._store) or self._offer("Bring in burr-memory's notes", take_in)

    def _unhide_cards(self) -> None:
        def unhide() -> str:
            others = ignoring.unhide(self._store)
            still = f" These stay hidden: {listing(others)}." if others else ""
            return f"Removed {rule}, which kept the cards out of git.{still}"

        if not self._site.top.is_dir() or (rule := ignoring.hiding_rule(self._site.top)) is None:
            return
        if not self._dry_run and stores.private_leftovers(self._store):
            self._result.steps.append(
                f"{rule} keeps the cards out of git. It also hides burr-memory's records: bring those in first."
            )
        elif rule.is_removable:
            self._offer(f"Remove {rule}, which keeps the cards out of git", unhide)
        if not self._dry_run and (rule := ignoring.hiding_rule(self._site.top)) and not rule.is_removable:
            self._result.steps.append(
                f"{rule} keeps the cards out of git. Remove or narrow it to commit them."
            )

    def _retire(self, tool: str) -> None:
        def retire() -> str:
            instructions.retire(self._site, drafts)
            return f"Retired {tool}'s instructions in {listing(names, 8)}. `burr uninstall` puts them back."

        if drafts := instructions.retirements(self._site, tool):
            names = [str(draft.path.relative_to(self._site.top)) for draft in drafts]
            self._offer(f"Retire {tool}'s instructions to agents ({listing(names, 2)})", retire)

    def _choose_hosts(self) -> tuple[list[str], list[str]]:
        wired, wanted, unwanted = self._site.wired(), [], []
        # A host that was declined or removed is not connected again unasked.
        found = self._site.detected() if self._choose or self._yes or not self._site.connected() else []
        for name in dict.fromkeys([*wired, *found]):
            standing, title = self._site.survey(name, wired).standing, host_named(name).TITLE
            choices = (_FOR_STANDING[standing], "remove", "skip") if name in wired else ("install", "skip")
            choice = self._choose(f"{title} is {standing}.", choices) if self._choose else choices[0]
            wanted += [name] if choice == choices[0] else []
            unwanted += [name] if choice == "remove" else []
        if not wired and not found:
            again = "burr global" if self._store.is_home else "burr init"
            self._result.steps.append(
                f"No coding agent was found. To connect one, name it: `{again} --host claude`."
            )
        return wanted, unwanted

    def _mention_reach(self) -> None:
        if not self._result.connected.hosts:
            return
        if not shutil.which("burr"):
            self._result.steps.append(
                "Put `burr` on your PATH, as pipx does, so that agents can run it by that name."
            )
        if os.environ.get("BURR_HOME") and self._store.home.root.parent != self._site.top.home().resolve():
            self._result.steps.append(
                "BURR_HOME is set. Set it for your coding agents too, or they will not find burr."
            )
