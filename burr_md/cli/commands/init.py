from typing import Annotated

from burr_md.cli import wiring_output
from burr_md.cli.options import AsJson, DryRun
from burr_md.cli.parameters import Argument, Option, UsageError
from burr_md.cli.terminal import say, say_json
from burr_md.cli.wiring_output import Hosts, Yes
from burr_md.setup import init as setup
from burr_md.setup.cards_folder import suggestion
from burr_md.setup.onboarding import Onboarding
from burr_md.store.layout.location import working_folder
from burr_md.store.layout.names import CARDS
from burr_md.store.layout.places import STORE
from burr_md.store.store import Store, open_store
from burr_md.text.wording import count


def init(
    folder: Annotated[str | None, Argument(metavar="[DIR]", help="A folder of the project.")] = None,
    cards: Annotated[
        str | None,
        Option(metavar="FOLDER", help="Use this folder's Markdown in place, changing none of it."),
    ] = None,
    yes: Yes = False,
    hosts: Hosts = None,
    no_hosts: Annotated[bool, Option("--no-hosts", help="Touch no coding agent's files.")] = False,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Make the store at the root of this repository and connect coding agents, or repair both."""
    if hosts and no_hosts:
        raise UsageError("give --host or --no-hosts, not both.")
    names = [] if no_hosts else wiring_output.host_names(hosts)
    made = setup.init(folder, cards=cards, dry_run=dry_run)
    if not as_json:
        say(_made(made, dry_run))
    choose = wiring_output.asking(yes or as_json or dry_run)
    store = Store(made.root, "project", made.root.parent)
    # The agents' instructions lie at the top of the repository, and --cards promises to change no file in its folder.
    holds_back = cards is not None and names is None and made.cards == made.root.parent
    result = Onboarding(store, choose=choose, yes=yes, dry_run=dry_run).run([] if holds_back else names)
    if holds_back:
        result.steps.append("To connect your coding agents, which adds to their instruction files: burr init")
    if made.created and not dry_run:
        result.steps += _first_steps(Store(made.root, "project", working_folder()))
    if as_json:
        say_json({**vars(made), **wiring_output.onboarded_json(result), "dryRun": dry_run})
    else:
        wiring_output.report_onboarded(result, dry_run)


def _first_steps(store: Store) -> list[str]:
    if store.roots.in_place:
        notes = count(len(store.refresh(quiet=True).tree.where("kind = 'card'")), "note")
        return [f"Commit .burr with the project. To see the {notes} in {store.roots.cards}: burr read"]
    first = 'Commit .burr with the project. To make a card: burr add "My first card"'
    return [first, *filter(None, [suggestion(store)])]


def _made(made: setup.Initialized, dry_run: bool) -> str:
    if not made.created:
        return f"The store at {made.root} is in order."
    if dry_run:
        return f"Would make, in {made.root.parent}: {', '.join(made.created)}"
    if f"{STORE}/.gitignore" not in made.created and made.cards != made.root / CARDS:
        return f"The store at {made.root} now has its cards in {made.cards}"
    return f"Made {'a git repository and ' if '.git' in made.created else ''}the store {made.root}"


def global_(yes: Yes = False, hosts: Hosts = None, dry_run: DryRun = False, as_json: AsJson = False) -> None:
    """Connect coding agents for you, in every project."""
    names, choose = wiring_output.host_names(hosts), wiring_output.asking(yes or as_json or dry_run)
    result = Onboarding(open_store(home=True), choose=choose, yes=yes, dry_run=dry_run).run(names)
    if as_json:
        say_json({**wiring_output.onboarded_json(result), "dryRun": dry_run})
    else:
        wiring_output.report_onboarded(result, dry_run)
