"""A model of the tree, and of what merging two branches should make of it. It shares no code with burr's merge."""

import os
import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import unquote

import burr_md

LINES = 6  # each card starts with this many, and may gain more at its end


@dataclass(frozen=True)
class Node:
    """A card goes by its title. A link in its `lines` is given as the title of the card that it leads to."""

    parent: str | None
    lines: tuple[str, ...]
    archived: bool
    tags: frozenset[str]
    path: Path = field(compare=False)


Tree = dict[str, Node]  # parents first, and siblings in their order


def read_tree(folder: Path) -> tuple[Tree, int]:
    """The cards on disk, and how many of them repeat a title or have no file."""
    queue = [(burr_md.read(burr_md.open_store(folder), depth=0, include_archived=True), None)]
    for card, _ in queue:
        queue += [(child, card.title if card.id else None) for child in card.children]
    filed = [(card, parent) for card, parent in queue[1:] if card.path and card.path.is_file()]
    titles, tree = {card.path: card.title for card, _ in filed}, {}
    for card, parent in filed:

        def target(link: re.Match[str], here: Path = card.path.parent) -> str:
            leads_to = titles.get(Path(os.path.normpath(here / unquote(link[2].strip("<>")))))
            return f"[{link[1]}]" if leads_to == link[1] else f"[{link[1]}](broken)"

        lines = re.sub(r"\[([^\]]+)\]\(([^)]+)\)", target, card.body).split("\n")
        archived = "\narchived: true\n" in card.path.read_text()
        tree[card.title] = Node(parent, tuple(lines), archived, frozenset(card.tags), card.path)
    return tree, len(queue) - 1 - len(tree)


def children(tree: Tree, parent: str | None) -> list[str]:
    return [title for title, node in tree.items() if node.parent == parent]


def subtree(tree: Tree, title: str) -> list[str]:
    found = [title]
    for each in found:
        found += children(tree, each)
    return found


def unlinked(node: Node) -> Node:
    """A link to a card that was removed is broken, which is no change to the card that has it."""
    return replace(node, lines=tuple(line.replace("(broken)", "") for line in node.lines))


@dataclass
class Branch:
    tree: Tree
    reordered: set[str]


def expected(base: Tree, ours: Branch, theirs: Branch) -> tuple[Tree, set[str]]:
    """The merged tree, and the cards about which the two truly disagree. With any of those, the tree is in doubt."""
    merged, disputed, trees = {}, set(), (base, ours.tree, theirs.tree)
    for title in {**ours.tree, **theirs.tree}:
        was, a, b = (unlinked(tree[title]) if title in tree else None for tree in trees)
        if was and a and b:
            merged[title], agrees = _merged(was, a, b)
            is_torn = title in ours.reordered & theirs.reordered and _are_apart(title, ours.tree, theirs.tree)
            disputed |= {title} if is_torn or not agrees else set()
        elif not was or (a or b) != was or title in ours.reordered | theirs.reordered:
            merged[title] = a or b
            disputed |= {title} if was else set()
    # A card that one side removed may hold one that the other side added, moved in or changed.
    placed = (
        node
        for title, node in merged.items()
        if len({each[title].parent for each in trees if title in each}) < 3
    )
    disputed |= {node.parent for node in placed if node.parent and node.parent not in merged}
    if not disputed:
        reached = {each for top in children(merged, None) for each in subtree(merged, top)}
        if len(reached) < len(merged):
            disputed.add("a loop")
    return merged, disputed


def _merged(was: Node, a: Node, b: Node) -> tuple[Node, bool]:
    triples = [(was.parent, a.parent, b.parent), (was.archived, a.archived, b.archived)]
    triples += list(zip(was.lines, a.lines, b.lines, strict=False))
    parent, archived, *lines = (second if first == old else first for old, first, second in triples)
    lines += [*a.lines[len(lines) :], *b.lines[len(lines) :]]
    tags = (a.tags | b.tags) - (was.tags - (a.tags & b.tags))
    return Node(parent, tuple(lines), archived, tags, a.path), all(len(set(each)) < 3 for each in triples)


def _are_apart(title: str, ours: Tree, theirs: Tree) -> bool:
    a, b = (children(tree, tree[title].parent) for tree in (ours, theirs))
    return any((a.index(n) < a.index(title)) != (b.index(n) < b.index(title)) for n in set(a) & set(b))


def is_as_expected(found: Tree, merged: Tree) -> bool:
    """What both sides appended may come in either order. A link must work unless its card is gone."""

    def comparable(node: Node) -> Node:
        lines = [
            re.sub(r"\[(.+)\]\(broken\)", lambda m: m[0] if m[1] in merged else f"[{m[1]}]", line)
            for line in node.lines
        ]
        return replace(node, lines=(*lines[:LINES], *sorted(lines[LINES:])))

    return {t: comparable(n) for t, n in found.items()} == {t: comparable(n) for t, n in merged.items()}


def keeps_order(found: Tree, base: Tree, branches: list[Branch]) -> bool:
    """Two siblings are in the order that a side gave them, unless the other side has placed one of them."""
    for side, other in (branches, branches[::-1]):
        placed = other.reordered | {
            t for t, n in other.tree.items() if t in base and n.parent != base[t].parent
        }
        for parent in (None, *found):
            here = [t for t in children(side.tree, parent) if t in found and t not in placed]
            if here != [title for title in children(found, parent) if title in here]:
                return False
    return True
