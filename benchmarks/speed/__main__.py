"""Time whole processes at several sizes of store, beside each peer that is given, and print Markdown tables."""

import argparse
import compileall
import json
import os
import sys
from pathlib import Path

import burr_md
from benchmarks.scratch import scratch_home
from benchmarks.speed import branches, linked, open_windows, peers, syncing, vault
from benchmarks.speed.corpus import make_cards
from benchmarks.speed.report import PYTHON, Results, report
from benchmarks.speed.timing import in_turn, summary, timed
from benchmarks.speed.work import Project

_FULL = {"sizes": [1000, 10_000, 100_000], "linked": 10_000, "wear": 10_000, "rounds": 12, "builds": 3}
_SHORT = {"sizes": [1000, 10_000], "linked": 1000, "wear": 0, "rounds": 5, "builds": 1}


def build(folder: Path, options: argparse.Namespace) -> dict[int, list[Project]]:
    """The sizes and the baseline take turns, so that the machine's drift falls on all of them alike."""
    sources, built = {}, {size: [] for size in options.sizes}
    for size in options.sizes:
        top, cards = make_cards(size)
        (cards_file := folder / f"{size}.json").write_text(json.dumps({"version": 2, "cards": top}, indent=2))
        sources[size] = cards_file, cards
    for number in range(options.builds):
        for size, (cards_file, cards) in sources.items():
            built[size].append(project := Project(folder / f"{size}-{number}", cards_file, cards))
            if options.baseline:
                project.built |= peers.build_baseline(options.baseline, _beside(project), cards_file)
    return built


def _beside(project: Project) -> Path:
    return project.folder.with_name(f"{project.folder.name}-baseline")


def measure(projects: list[Project], options: argparse.Namespace) -> Results:
    project, results = projects[-1], summary([each.built for each in projects])
    cards_file, cards = project.cards_file, project.cards
    with scratch_home() as folder:
        notes = project.folder / ".burr/cards"
        others = peers.ripgrep(notes)
        others |= peers.burrow(options.burrow, folder / "burrow", cards_file) if options.burrow else {}
        others |= peers.qmd(options.qmd, folder / "qmd", notes) if options.qmd else {}
        others |= peers.baseline(options.baseline, _beside(project)) if options.baseline else {}
        adding = {name: others.pop(name) for name in list(others) if name.endswith("add")}
        with project.serving() as served:
            # What is compared is timed in the same rounds. The last search brings the server level again.
            tasks = {
                "search after a hand edit": project.search_after_edit,
                "": lambda n: served(n + 1000),
                **project.reading(),
                "search through MCP": served,
            }
            results |= in_turn({**tasks, **others}, options.rounds)
        del results[""]
        results |= in_turn({**project.writing(), **adding}, options.rounds)
        bare = {PYTHON: lambda _: timed([sys.executable, "-c", "pass"], folder)}
        results |= in_turn({**project.hooks(), **project.running(), **bare}, options.rounds * 2)
        if options.backlog and len(cards) <= 10_000:  # past that, one of its searches takes a minute
            results |= in_turn(peers.backlog(options.backlog, folder / "backlog", cards), 3)
        if len(cards) == options.linked:
            plain = linked.make_vault(folder / "vault", cards, packages=0)
            crowded = linked.make_vault(folder / "crowded", cards, packages=3 * len(cards))
            with open_windows.editing(plain) as editing:
                results |= in_turn(linked.reading(plain, crowded) | editing, options.rounds)
            results |= in_turn(linked.writing(plain), options.rounds)
            results |= open_windows.idle_page(plain, 3 * options.rounds) if sys.platform == "linux" else {}
            results |= in_turn(
                branches.diverging(Project(folder / "team", cards_file, cards)), options.rounds
            )
            results |= in_turn(syncing.two_homes(folder / "homes", cards_file), options.rounds)
        if len(cards) == options.model:
            results |= project.with_model(options.rounds)
        if len(cards) == options.wear:
            fresh, worn = (Project(folder / name, cards_file, cards) for name in ("fresh", "worn"))
            worn.wear(2000)
            for group in (Project.reading, Project.writing):
                pairs = {
                    f"{name} ({each.folder.name})": group(each)[name]
                    for name in group(fresh)
                    for each in (fresh, worn)
                }
                results |= in_turn(pairs, options.rounds)
        return results | in_turn(project.remembering(), options.rounds)


def main() -> None:
    def path(text: str) -> Path:
        return Path(text).absolute()

    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("--burrow", type=path, help="a checkout of Burrow")
    parser.add_argument("--qmd", type=path, help="the qmd program")
    parser.add_argument("--backlog", type=path, help="Backlog.md's program")
    parser.add_argument("--baseline", type=path, help="the program of another installation of burr")
    parser.add_argument("--vault", type=path, help="a real folder of notes, a copy of which is used in place")
    parser.add_argument("--short", action="store_true", help="smaller defaults, for a run of a few minutes")
    parser.add_argument("--linked", type=int, help="the size at which links, branches and sync are timed")
    parser.add_argument("--model", type=int, help="a size at which to download and use the embedding model")
    parser.add_argument("--sizes", type=int, nargs="+")
    parser.add_argument("--wear", type=int, help="the size at which 2,000 changes are made; 0 for none")
    parser.add_argument("--rounds", type=int)
    parser.add_argument("--builds", type=int, help="the rounds of import and first index")
    parser.set_defaults(**_SHORT if parser.parse_args().short else _FULL)
    options = parser.parse_args()
    # Node would load these certificates at every start, which doubles Burrow's time in a small store.
    os.environ.pop("NODE_EXTRA_CA_CERTS", None)
    compileall.compile_dir(burr_md.__path__[0], quiet=1)  # as installing does, unless it is editable
    with scratch_home() as folder:
        report({size: measure(projects, options) for size, projects in build(folder, options).items()})
    if options.vault:
        with scratch_home() as folder:
            report(vault.measure(options.vault, folder / "vault", options.rounds))


main()
