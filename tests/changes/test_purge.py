import pytest

import burr_md
from burr_md.cards.tidy import tidy
from burr_md.changes.purge import purge
from burr_md.memory.browsing import forget
from burr_md.memory.sharing import share
from tests.support import git, grow, shape

SECRET = "zq9secretword"


def traces(store):
    history = store.state / "history"
    objects = git(history, "cat-file", "--batch-all-objects", "--batch", binary=True)
    on_disk = [path for path in (*store.state.rglob("*"), *store.root.rglob("*")) if path.is_file()]
    return objects.count(SECRET.encode()) + sum(SECRET.encode() in path.read_bytes() for path in on_disk)


@pytest.mark.parametrize("fate", ["edited", "removed"])
def test_purge_leaves_no_trace_and_the_rest_of_history_works(store, burr, fate):
    grow(store, ["Before", {f"Key {SECRET}": ["Child"]}])
    card = burr_md.edit(store, f"Key {SECRET}", body=f"It is {SECRET}")
    burr_md.search(store, "key")
    burr_md.move(store, "Child", to="Before")
    if fate == "edited":
        burr_md.edit(store, card.id, title="Key", body="In the vault")
        tidy(store)
    else:
        burr_md.remove(store, card.id)
    burr_md.add(store, "After")
    assert traces(store)

    assert "--yes" in burr.refuses("purge", card.id)
    done = burr.run("purge", card.id, "--yes")
    assert "project's own commits are yours to clean" in done.stderr
    assert traces(store) == 0
    again = burr_md.open_store()
    assert burr_md.search(again, SECRET) == []
    assert burr_md.undo(again).summary == 'add "After"'
    assert shape(again) == [{"Before": ["Child"]}, *(["Key"] if fate == "edited" else [])]
    assert burr.json("doctor")["problems"] == []


def test_a_shared_playbook_is_purged_from_both_stores_and_its_closed_signal_is_named(store):
    signal = burr_md.capture(store, "KeyError: 'uid'", attempts=[f"Logged in with {SECRET}"])
    saved = burr_md.resolve(store, "KeyError: 'uid'", cause="c", fix="f", verification="1 passed")
    share(store, saved.id)
    for _ in store.both():
        forget(store, saved.id)
    assert purge(store, saved.id).other_notes == (signal.id,)
    assert purge(store, signal.id).other_notes == ()
    assert traces(store) == traces(store.home) == 0


def test_an_undo_that_reaches_past_a_purge_says_so(store, notices):
    burr_md.add(store, "Keep")
    leak = burr_md.add(store, "Leak", body="sekrit")
    burr_md.edit(store, leak.id, body="clean")
    purge(store, leak.id)
    assert burr_md.undo(store).summary == 'add "Keep"'
    assert "older than a purge" in notices[-1]
    burr_md.redo(store)
    assert shape(store) == ["Keep", "Leak"]
