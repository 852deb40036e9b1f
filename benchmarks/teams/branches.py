"""Random pairs of branches, brought together by git and then by burr, and judged against the model."""

import os
import random
import subprocess
from collections import Counter
from pathlib import Path

import burr_md
from benchmarks.scratch import scratch_home
from benchmarks.teams import model
from benchmarks.teams.model import LINES, Branch, Tree, children, read_tree, subtree
from burr_md import BurrError, Store
from burr_md.setup.doctor.examine import examine

GOOD = {"agreeing, as the model says", "disagreeing, reported", "git stopped"}

_OTHERS = ("add", "add", "edit", "edit", "append", "tag", "reorder", "archive", "remove")
_CARDS = 30


def git(folder: Path, *args: str) -> bool:
    environment = {
        **os.environ,
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_EDITOR": "true",
    }
    command = [
        "git",
        "-c",
        "user.name=Stress",
        "-c",
        "user.email=stress@example.com",
        "-c",
        "maintenance.auto=false",  # it detaches, and would change a repository that is being copied or removed
        *args,
    ]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True).returncode == 0


def commit(folder: Path) -> None:
    assert git(folder, "add", "-A")
    assert git(folder, "commit", "--allow-empty", "-m", f"work {os.urandom(4).hex()}")


def words(rng: random.Random) -> str:
    return f"{rng.getrandbits(64):016x} {rng.getrandbits(64):016x}"


def _add(rng: random.Random, store: Store, tree: Tree, title: str) -> None:
    """Every other card links to another."""
    lines, parent = [words(rng) for _ in range(LINES)], rng.choice([None, *tree])
    card = burr_md.add(store, title, parent=parent, body="\n".join(lines), tags=["one"])
    if tree and rng.random() < 0.5:
        target = rng.choice(list(tree))
        link = f"[{target}](<{os.path.relpath(tree[target].path, card.path.parent)}>)"
        burr_md.edit(store, title, replace=lines[2], with_text=f"{lines[2]} {link}")


def _diverge(rng: random.Random, store: Store, base: Tree, name: str) -> Branch:
    """Up to five moves and up to four other commands, on any cards.

    A side places a card at most once, and leaves in place a sibling that it has passed. Otherwise its commands could
    cancel out, and no merge could tell from the files which card had been reordered.
    """
    actions = ["move"] * rng.randint(0, 5) + rng.choices(_OTHERS, k=rng.randint(1, 4))
    branch, settled = Branch(base, set()), set()
    for number, action in enumerate(rng.sample(actions, len(actions))):
        tree = branch.tree
        if not (free := [title for title in tree if title not in settled]):
            break
        title = rng.choice(free)
        if action == "add":
            _add(rng, store, tree, f"Card {name}{number}x")
        elif action == "edit":
            burr_md.edit(store, title, replace=rng.choice(tree[title].lines)[:33], with_text=words(rng))
        elif action == "append":
            burr_md.edit(store, title, append=words(rng))
        elif action == "tag":
            burr_md.edit(store, title, tags=[rng.choice("abc")], untag=["one"] * (rng.random() < 0.3))
        elif action == "archive":
            burr_md.archive(store, title)
        elif action == "remove" and settled.isdisjoint(subtree(tree, title)):
            burr_md.remove(store, title)
        elif action == "move":
            parents = [
                each for each in (None, *tree) if each not in (tree[title].parent, *subtree(tree, title))
            ]
            if parents:
                burr_md.move(store, title, to=rng.choice(parents) or "root")
            settled.add(title)
        elif action == "reorder":
            first = children(tree, tree[title].parent)[0]
            if (
                first != title
                and {first, title} <= base.keys() - settled
                and not burr_md.read(store, first).archived
            ):
                burr_md.move(store, title, at=0)
                settled |= {title, first}
                branch.reordered.add(title)
        branch.tree = read_tree(store.root.parent)[0]
    return branch


def _bring_together(store: Store, operation: str, ours: str, theirs: str) -> tuple[bool, set[str]]:
    """Whether git stopped, and the cards that were reported: by `merge` if it did, and else by `doctor --fix`."""
    folder = store.root.parent
    assert git(
        folder, "switch", "--discard-changes", "-C", "together", theirs if operation == "rebase" else ours
    )
    if git(folder, operation, ours if operation == "rebase" else theirs):
        report = examine(store, fix=True)
        problems = [each for each in report.problems if each.check not in ("link", "path")]
        problems += [each for each in report.fixed if each.check == "loop"]  # it is named, and put at the top
        return False, {str(each.path) for each in problems}
    left = burr_md.merge(store).disagreements
    assert git(folder, "diff", "--quiet") != bool(left)  # all is staged unless something is left
    return True, {each.title for each in left}


def _start_afresh(folder: Path, operation: str) -> None:
    git(folder, operation, "--quit")
    assert git(folder, "reset", "--hard")
    assert git(folder, "clean", "-fd")


def merge_pairs(
    pairs: int, seed: int = 0, operation: str = "merge", *, in_place: bool = False
) -> Counter[str]:
    """Each pair is merged both ways round."""
    tally: Counter[str] = Counter()
    with scratch_home() as scratch:
        (folder := scratch / "project").mkdir()
        (folder / "docs").mkdir()
        assert git(folder, "init")
        store, rng = burr_md.init_store(folder, cards="docs" if in_place else None), random.Random(seed)
        for number in range(_CARDS):
            _add(rng, store, read_tree(folder)[0], f"Card {number}x")
        base = read_tree(folder)[0]
        commit(folder)
        assert git(folder, "tag", "base")
        for number in range(pairs):
            rng, branches = random.Random(f"{seed} {number}"), []
            for name in "ab":
                assert git(folder, "switch", "--discard-changes", "-C", name, "base")
                branches.append(_diverge(rng, store, base, name))
                commit(folder)
            verdict, stopped = _judge(store, operation, base, branches)
            tally.update(
                [
                    verdict if verdict in GOOD else f"wrong: {verdict} (seed {seed}, pair {number})",
                    *["git stopped"] * stopped,
                ]
            )
    return tally


def _judge(store: Store, operation: str, base: Tree, branches: list[Branch]) -> tuple[str, bool]:
    folder, (merged, disputed), outcomes = store.root.parent, model.expected(base, *branches), []
    written = {line[:33] for each in branches for node in each.tree.values() for line in node.lines}
    written -= {line[:33] for node in base.values() for line in node.lines}
    for ours, theirs in ("ab", "ba"):
        try:
            stopped, reported = _bring_together(store, operation, ours, theirs)
        except BurrError as error:
            _start_afresh(folder, operation)
            return f"refused: {error.cause}", False
        (found, strays), text = read_tree(folder), "".join(f.read_text() for f in folder.rglob("*.md"))
        _start_afresh(folder, operation)
        if any(line not in text for line in written):
            return "text lost", stopped
        if disputed and not (disputed - {"a loop"} <= reported if stopped and reported else reported):
            return "disagreeing, not reported", stopped
        if not disputed and (reported or strays or not model.is_as_expected(found, merged)):
            return "agreeing, but reported" if reported else "agreeing, but not as the model says", stopped
        if not disputed and not store.roots.in_place and not model.keeps_order(found, base, branches):
            return "agreeing, but out of order", stopped
        outcomes.append(list(found.items()))
    if not disputed and outcomes[0] != outcomes[1]:
        return "different with the sides swapped", stopped
    return "disagreeing, reported" if disputed else "agreeing, as the model says", stopped
