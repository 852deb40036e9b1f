"""Stores as untidy as merges and editors can leave them."""

import shutil
from collections import Counter

from hypothesis import example, given, settings
from hypothesis import strategies as st

import burr_md
from burr_md.cards.counting import active_descendants
from burr_md.store.read.reader import Reader
from tests.support import write

IDS = ["aaaaaaaa", "bbbbbbbb", "cccccccc"]
STEMS = st.sampled_from(["x", "y", *IDS, *(f"x-{each}" for each in IDS)])
PATHS = st.builds(
    lambda folders, stem, end: "/".join([*folders, stem + end]),
    st.lists(STEMS, max_size=3),
    STEMS,
    st.sampled_from([".md", ".md", ".md", ".png"]),
)
TEXTS = st.builds(
    "---\nid: {}\narchived: {}\n---\n".format,
    st.sampled_from(["", *IDS]),
    st.sampled_from(["false", "false", "true"]),
)
STORES = st.dictionaries(PATHS, TEXTS, max_size=10)


def seen_afresh(store):
    return Reader(store.roots, None).look()


def described(snapshot):
    notes = (snapshot.tree.root, *snapshot.tree.root.descendants())
    return snapshot.digest, [(n.id, n.path, n.folders, n.facts, active_descendants(n)) for n in notes]


@settings(max_examples=300)
@given(STORES)
@example({"x.md": "", "y/bbbbbbbb/x/x.md": "---\nid: bbbbbbbb\n---\n"})
def test_each_note_is_in_the_tree_once_under_an_id_of_its_own(store, cards, texts):
    shutil.rmtree(cards, ignore_errors=True)
    for path, text in texts.items():
        write(cards / path, text)
    tree = seen_afresh(store).tree
    every = list(tree.root.descendants())
    assert Counter(n.path for n in every if n.path) == {f"cards/{p}": 1 for p in texts if p.endswith(".md")}
    assert [tree.with_id(note.id) for note in every] == every
    for note in (tree.root, *every):
        assert all(child.parent is note for child in note.children)
        assert active_descendants(note) == sum(not below.archived for below in note.descendants())


@settings(max_examples=25)
@given(STORES, st.lists(PATHS))
def test_the_saved_catalog_always_agrees_with_a_first_look(store, cards, texts, deleted):
    for path, text in texts.items():
        write(cards / path, text)
    for path in deleted:
        (cards / path).unlink(missing_ok=True)
    store.refresh()
    assert described(burr_md.open_store().refresh()) == described(seen_afresh(store))
