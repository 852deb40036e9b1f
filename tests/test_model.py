"""Random commands against a plain in-memory model of the tree."""

import copy
import random
from dataclasses import dataclass, field

import pytest

import burr_md
from tests.support import files, first_and_slow

TITLES = ["Bugs", "bugs", "no", "1.10", "a/b", "缓存", "🎉", "KeyError: 'uid'", "x" * 200, "two\nlines"]
BODIES = ["", "Plain.", "  indented\n\n", "---\nrule\n---", "one\r\ntwo"]


@dataclass
class Node:
    id: str
    title: str = ""
    body: str = ""
    flagged: bool = False
    children: list = field(default_factory=list)


def walk(node, parent=None, hidden=False):
    """Each node, with its parent and whether an ancestor is archived."""
    yield node, parent, hidden
    for child in node.children:
        yield from walk(child, node, hidden or node.flagged)


def insert(parent, node, at):
    active = [child for child in parent.children if not child.flagged]
    beyond = at is None or at >= len(active)
    parent.children.insert(len(parent.children) if beyond else parent.children.index(active[at]), node)


def expected(node, hidden=False):
    hidden = hidden or node.flagged
    return [node.id, node.title, node.body, hidden, [expected(child, hidden) for child in node.children]]


def actual(card):
    return [card.id, card.title, card.body, card.archived, [actual(child) for child in card.children]]


def act(rng, store, root):
    """Do one random command to both the store and the model."""
    everything = list(walk(root))
    action = rng.choice(["add"] * 4 + ["edit", "move", "move", "move", "archive", "unarchive", "remove"])
    target, _, target_hidden = rng.choice(everything)
    at = rng.choice([None, 0, 1, 2, 9])
    if action == "add" or len(everything) == 1:
        node = Node("", rng.choice(TITLES), rng.choice(BODIES))
        node.id = burr_md.add(store, node.title, parent=target.id, body=node.body, at=at).id
        insert(target, node, at)
        return
    node, parent, hidden = rng.choice(everything[1:])
    if action == "edit":
        node.title, node.body = rng.choice([node.title, *TITLES]), rng.choice([node.body, *BODIES])
        burr_md.edit(store, node.id, title=node.title, body=node.body)
    elif action == "move" and any(below is target for below, _, _ in walk(node)):
        with pytest.raises(burr_md.BurrError, match="own subtree"):
            burr_md.move(store, node.id, to=target.id, at=at)
    elif action == "move":
        burr_md.move(store, node.id, to=target.id or "root", at=at)
        parent.children.remove(node)
        node.flagged = node.flagged or (hidden and not (target_hidden or target.flagged))
        insert(target, node, at)
    elif action == "archive":
        burr_md.archive(store, node.id)
        node.flagged = node.flagged or not hidden
    elif action == "unarchive" and hidden:
        with pytest.raises(burr_md.BurrError, match="which is archived"):
            burr_md.unarchive(store, node.id)
    elif action == "unarchive":
        burr_md.unarchive(store, node.id)
        for below, _, _ in walk(node):
            below.flagged = False
    else:
        burr_md.remove(store, node.id)
        parent.children.remove(node)


@pytest.mark.parametrize("seed", first_and_slow(range(8)))
def test_the_store_agrees_with_the_model_and_undoing_everything_restores_every_byte(store, seed):
    rng, root = random.Random(seed), Node("", "burr")
    at_first = files(store)
    done, undone = [], []
    for _ in range(90):
        roll, before = rng.random(), (copy.deepcopy(root), files(store))
        if roll < 0.3:
            command, source, sink = (
                (burr_md.undo, done, undone) if roll < 0.19 else (burr_md.redo, undone, done)
            )
            if source:
                command(store)
                sink.append(before)
                root, on_disk = source.pop()
                assert files(store) == on_disk
            else:
                with pytest.raises(burr_md.BurrError, match=r"to (un|re)do"):
                    command(store)
        else:
            act(rng, store, root)
            if root != before[0]:
                done.append(before)
                undone.clear()
            else:
                assert files(store) == before[1]
        fresh = burr_md.open_store() if roll > 0.7 else store
        assert actual(burr_md.read(fresh, depth=0, include_archived=True)) == expected(root)
    for _ in done:
        burr_md.undo(store)
    assert files(store) == at_first


@pytest.mark.parametrize("seed", first_and_slow(range(4)))
def test_undoing_everything_works_around_a_hand_edit_that_stays(store, seed):
    """With a later edit in the store, no undo can simply return to an earlier state."""
    rng, root = random.Random(100 + seed), Node("", "burr")
    states = []
    for _ in range(45):
        before = copy.deepcopy(root), files(store)
        act(rng, store, root)
        if root != before[0]:
            states.append(before)
    (store.root / "cards/zzz.md").write_text("By hand.\n")
    for model, on_disk in reversed(states):
        burr_md.undo(store)
        assert files(store) == {**on_disk, "cards/zzz.md": b"By hand.\n"}
        assert actual(burr_md.read(store, depth=0, include_archived=True))[4][:-1] == expected(model)[4]
