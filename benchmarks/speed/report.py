"""The timings as Markdown tables."""

from itertools import pairwise

from benchmarks.speed.timing import Timing

Results = dict[str, Timing]

PYTHON = "python -c pass"
_RATIOS = (
    ("read", "Burrow read"),
    ("find", "Burrow find"),
    ("add", "Burrow add"),
    ("search", "Burrow find"),
    ("read", "baseline read"),
    ("search", "baseline search"),
    ("add", "baseline add"),
    ("import and first index", "baseline import and first index"),
    ("list", "read"),
    ("search", "qmd search"),
    ("search", "Backlog.md search"),
    ("search, a log", "search"),
    ("search after a hand edit", "search"),
    ("search through MCP", "Burrow find"),
    ("model: search", "model: words only"),
    ("model: search through MCP", "model: words only through MCP"),
    ("hook before a tool", PYTHON),
    ("hook after a success", PYTHON),
    ("hook after a success, piped", PYTHON),
    ("hook after a failure", "search, with playbooks"),
    ("run -- true", PYTHON),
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


def report(sizes: dict[int, Results]) -> None:
    def table(title: str, rows: dict[str, list[str]]) -> None:
        if not any(map(any, rows.values())):
            return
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
        return [_growth(a[name], b[name]) if name in a and name in b else "" for a, b in steps]

    names = list(dict.fromkeys(name for results in sizes.values() for name in results))
    plain = [name for name in names if not name.endswith(("(fresh)", "(worn)"))]
    table("Milliseconds (peak MB)", {name: [shown(r.get(name)) for r in sizes.values()] for name in plain})
    rows = {f"{a} ÷ {b}": ratios(a, b) for a, b in _RATIOS}
    rows |= {
        f"{name}, after 2,000 changes ÷ fresh": ratios(f"{name} (worn)", f"{name} (fresh)") for name in plain
    }
    table("Ratio", rows)
    table("Time (memory) ÷ that at the size before", {name: growth(name) for name in plain})


def _growth(before: Timing, after: Timing) -> str:
    memory = f" ({after.megabytes / before.megabytes:.1f})" if before.megabytes else ""
    return f"{after.seconds / before.seconds:.1f}{memory}"
