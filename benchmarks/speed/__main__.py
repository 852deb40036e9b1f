"""Time whole processes at several sizes of store, beside each peer that is given, and print Markdown tables."""

import argparse
import compileall
import json
import sys
from itertools import pairwise
from pathlib import Path

import burr_md
from benchmarks.scratch import scratch_home
from benchmarks.speed import branches, linked, open_windows, peers
from benchmarks.speed.corpus import make_cards
from benchmarks.speed.timing import Timing, in_turn, summary, timed
from benchmarks.speed.work import Project

Results = dict[str, Timing]

_PYTHON = "python -c pass"
_RATIOS = (
    ("read", "Burrow read"),
    ("find", "Burrow find"),
    ("add", "Burrow add"),
    ("search", "Burrow find"),
    ("read", "baseline read"),
    ("search", "baseline search"),
    ("add", "baseline add"),
    ("search", "qmd search"),
    ("search", "Backlog.md search"),
    ("search, a log", "search"),
    ("search after a hand edit", "search"),
    ("search through MCP", "Burrow find"),
    ("model: search", "model: words only"),
    ("model: search through MCP", "model: words only through MCP"),
    ("hook before a tool", _PYTHON),
    ("hook after a success", _PYTHON),
    ("hook after a success, piped", _PYTHON),
    ("hook after a failure", "search, with playbooks"),
    ("merge", "add, beside merge"),
    ("review", "add, beside merge"),
    ("review of two commits", "add, beside merge"),
    ("in place: completion", "in place: read"),
    ("in place: definition", "in place: read"),
    ("in place: links", "in place: read"),
    ("in place: list --tag", "in place: read"),
    ("in place: read beside node_modules", "in place: read"),
    ("in place: move with backlinks", "in place: add"),
)


def build(folder: Path, sizes: list[int], rounds: int) -> dict[int, list[Project]]:
    """The sizes take turns, so that the machine's drift does not pass for the cost of a larger store."""
    sources = {}
    for size in sizes:
        top, cards = make_cards(size)
        (cards_file := folder / f"{size}.json").write_text(json.dumps({"version": 2, "cards": top}, indent=2))
        sources[size] = cards_file, cards
    built = [{size: Project(folder / f"{size}-{n}", *sources[size]) for size in sizes} for n in range(rounds)]
    return {size: [each[size] for each in built] for size in sizes}


def measure(projects: list[Project], options: argparse.Namespace) -> Results:
    project, results = projects[-1], summary([each.built for each in projects])
    cards_file, cards = project.cards_file, project.cards
    with scratch_home() as folder:
        notes = project.folder / ".burr/cards"
        others = peers.ripgrep(notes)
        others |= peers.burrow(options.burrow, folder / "burrow", cards_file) if options.burrow else {}
        others |= peers.qmd(options.qmd, folder / "qmd", notes) if options.qmd else {}
        others |= (
            peers.baseline(options.baseline, folder / "baseline", cards_file) if options.baseline else {}
        )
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
        bare = {_PYTHON: lambda _: timed([sys.executable, "-c", "pass"], folder)}
        results |= in_turn({**project.hooks(), **bare}, options.rounds * 2)
        if options.backlog and len(cards) <= 10_000:  # past that, one of its searches takes a minute
            results |= in_turn(peers.backlog(options.backlog, folder / "backlog", cards), 3)
        if len(cards) == options.linked:
            plain = linked.make_vault(folder / "vault", cards, packages=0)
            crowded = linked.make_vault(folder / "crowded", cards, packages=3 * len(cards))
            with open_windows.editing(plain) as editing:
                results |= in_turn(linked.reading(plain, crowded) | editing, options.rounds)
            results |= in_turn(linked.writing(plain), options.rounds)
            results |= open_windows.idle_page(plain) if sys.platform == "linux" else {}
            results |= in_turn(
                branches.diverging(Project(folder / "team", cards_file, cards)), options.rounds
            )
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


def report(sizes: dict[int, Results]) -> None:
    def table(title: str, rows: dict[str, list[str]]) -> None:
        print(
            f"\n| {title} | {' | '.join(f'{size:,} notes' for size in sizes)} |\n|---|{'--:|' * len(sizes)}"
        )
        print("\n".join(f"| {name} | {' | '.join(cells)} |" for name, cells in rows.items() if any(cells)))

    def shown(timing: Timing | None) -> str:
        memory = f" ({timing.megabytes:.0f})" if timing and timing.megabytes else ""
        return f"{timing.seconds * 1000:,.0f}{memory}" if timing else ""

    def ratios(a: str, b: str) -> list[str]:
        return [f"{r[a].seconds / r[b].seconds:.2f}" if a in r and b in r else "" for r in sizes.values()]

    def growth(name: str) -> list[str]:
        steps = pairwise([{}, *sizes.values()])
        return [
            f"{b[name].seconds / a[name].seconds:.1f}" if name in a and name in b else "" for a, b in steps
        ]

    names = list(dict.fromkeys(name for results in sizes.values() for name in results))
    plain = [name for name in names if not name.endswith(("(fresh)", "(worn)"))]
    table("Milliseconds (peak MB)", {name: [shown(r.get(name)) for r in sizes.values()] for name in plain})
    rows = {f"{a} ÷ {b}": ratios(a, b) for a, b in _RATIOS}
    rows |= {
        f"{name}, after 2,000 changes ÷ fresh": ratios(f"{name} (worn)", f"{name} (fresh)") for name in plain
    }
    table("Ratio", rows)
    table("Time ÷ that at the size before", {name: growth(name) for name in plain})


def main() -> None:
    def path(text: str) -> Path:
        return Path(text).absolute()

    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("--burrow", type=path, help="a checkout of Burrow")
    parser.add_argument("--qmd", type=path, help="the qmd program")
    parser.add_argument("--backlog", type=path, help="Backlog.md's program")
    parser.add_argument("--baseline", type=path, help="the program of another installation of burr")
    parser.add_argument(
        "--linked", type=int, default=10_000, help="the size of the vault that is used in place"
    )
    parser.add_argument("--model", type=int, help="a size at which to download and use the embedding model")
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 10_000, 100_000])
    parser.add_argument(
        "--wear", type=int, default=10_000, help="the size at which 2,000 changes are made; 0 for none"
    )
    parser.add_argument("--rounds", type=int, default=12)
    parser.add_argument("--builds", type=int, default=3, help="the rounds of import and first index")
    options = parser.parse_args()
    compileall.compile_dir(burr_md.__path__[0], quiet=1)  # as installing does, unless it is editable
    with scratch_home() as folder:
        built = build(folder, options.sizes, options.builds)
        report({size: measure(projects, options) for size, projects in built.items()})


main()
