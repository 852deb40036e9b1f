"""`review` and `merge` of a change to twenty cards, in a project whose notes are committed."""

import time

import burr_md
from benchmarks.speed.timing import Task, Timing
from benchmarks.speed.work import Project
from benchmarks.teams.branches import commit, git


def diverging(project: Project) -> dict[str, Task]:
    """Each of two branches moves, edits and adds twenty cards. Some of those that one moves, the other edits."""
    folder, store = project.folder, burr_md.open_store(project.folder)
    leaves = [card["id"] for card in project.cards if not card["children"]]
    parents = [
        card["id"]
        for card in project.cards
        if card["children"] and not any(c["children"] for c in card["children"])
    ]
    commit(folder)
    assert git(folder, "tag", "base")
    for number, name in enumerate(("theirs", "ours")):
        assert git(folder, "switch", "-c", name, "base")
        burr_md.move(store, parents[number], to=project.cards[0]["id"])
        burr_md.move(store, *leaves[-20:][number * 10 :][:7], to=parents[2 + number])
        for leaf in leaves[-20:][(1 - number) * 10 :][:8]:
            burr_md.edit(store, leaf, append=f"Seen by {name}.")
        burr_md.edit(store, leaves[0], fields={name: "yes"})  # neighbouring lines, at which git must stop
        for title in "abc":
            burr_md.add(store, f"{name} {title}", parent=parents[1 - number])
        commit(folder)

    def after_git(*command: str) -> None:
        assert git(folder, *command) == (command[0] != "merge")
        time.sleep(0.05)

    def merge(_: int) -> Timing:
        after_git("merge", "theirs")
        timing = project.run("merge", expect="The notes are staged")
        after_git("reset", "--hard")
        project.run("read")
        return timing

    return {
        "merge": merge,
        "review": lambda _: project.run("review", "base", expect="moved"),
        "review of two commits": lambda _: project.run("review", "base..theirs", expect="moved"),
        "add, beside merge": lambda n: project.run("add", f"Card {n}", expect="Added"),
    }
