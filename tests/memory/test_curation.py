import pytest

import burr_md
from burr_md import BurrError
from burr_md.memory.browsing import give_feedback, list_memory
from burr_md.recall.offering import fix_for
from tests.support import files, write

PORT = "Error: listen EADDRINUSE: address already in use :::3000"
BIND = "OSError: [Errno 98] could not bind the development socket"
DOCKER = "Bind for 0.0.0.0:5432 failed: port is already allocated"


def save(store, error, fix="Stop the other server.", **more):
    return burr_md.resolve(
        store, error, **{"cause": "A server runs.", "verification": "3 passed", **more}, fix=fix
    )


def same(store, error):
    return [hit.id for hit in burr_md.search(store, error, same=True)]


def test_a_merged_playbook_answers_to_every_wording_and_keeps_all_that_was_known(store, burr):
    keep = save(store, PORT)
    other = save(store, BIND, "Choose another port.", cause="It was left over.", attempts=["Waited"])
    write(other.path, other.path.read_text().replace("kind:", "tags: [network]\nkind:"))
    signal = burr_md.capture(store, DOCKER, force=True)
    give_feedback(store, other.id, worked=True)
    before = files(store.home)
    assert "burr undo --global" in burr("memory", "merge", keep.id, other.id, signal.id)
    assert [note.id for note in list_memory(store)] == [keep.id]
    for error in (PORT, BIND, DOCKER):
        assert same(store, error) == [keep.id]
        assert fix_for(store, error, "").record.fix == "Stop the other server."
    text = keep.path.read_text()
    assert all(part in text for part in ("Choose another port.", "It was left over.", "Waited", "[network]"))
    assert burr_md.search(store, PORT)[0].worked == 1
    burr("undo", "--global")
    assert {name: files(store.home)[name] for name in before} == before


def test_wordings_that_differ_only_in_a_code_both_survive_merges_of_merges(store):
    first, second, third = (
        save(store, text) for text in (PORT, "error TS2307: bad import", "error TS2792: bad import")
    )
    burr_md.merge_playbooks(store, second.id, third.id)
    burr_md.merge_playbooks(store, first.id, second.id)
    assert same(store, "error TS2792: bad import") == same(store, "error TS2307: bad import") == [first.id]


def test_a_merge_that_cannot_be_one_change_is_refused(store):
    mine, teams = save(store, PORT), save(store, BIND, project=True)
    for others, reason in (
        ([teams.id], "not all in one store"),
        ([mine.id], "into itself"),
        (["ffff"], "There is no"),
    ):
        with pytest.raises(BurrError, match=reason):
            burr_md.merge_playbooks(store, mine.id, *others)
    assert len(list_memory(store)) == 2


def test_a_superseded_playbook_leads_to_the_last_of_its_successors(store, burr):
    old, middle, new = save(store, PORT), save(store, BIND, "Kill it."), save(store, DOCKER, "Use port 0.")
    burr("memory", "supersede", old.id, middle.id)
    burr_md.supersede(store, middle.id, new.id)
    assert fix_for(store, PORT, "").id == new.id
    first, second = burr_md.search(store, PORT, same=True)
    assert (first.id, first.outdated) == (new.id, ())
    assert (second.id, second.outdated) == (old.id, (f"superseded by {middle.id}",))
    with pytest.raises(BurrError, match="would lead to itself"):
        burr_md.supersede(store, new.id, old.id)
    burr("undo", "--global")
    assert fix_for(store, PORT, "").id == middle.id


def test_a_successor_that_is_merged_away_is_followed_and_one_that_is_forgotten_leaves_the_old_fix(
    store, burr
):
    old, middle, new = save(store, PORT), save(store, BIND, "Kill it."), save(store, DOCKER, "Use port 0.")
    burr_md.supersede(store, old.id, middle.id)
    burr_md.merge_playbooks(store, new.id, middle.id)
    assert fix_for(store, PORT, "").id == new.id
    burr("memory", "forget", new.id)
    assert fix_for(store, PORT, "").id == old.id


def test_the_teams_playbook_cannot_lead_to_a_private_one(store):
    teams, mine = save(store, PORT, project=True), save(store, BIND)
    with pytest.raises(BurrError, match="burr share"):
        burr_md.supersede(store, teams.id, mine.id)


def test_audit_suggests_pairs_until_they_are_dealt_with(store, burr):
    first, second = (
        save(store, f"Error: Cannot find module './{name}'", "Build first.") for name in ("config", "routes")
    )
    old, new = save(store, PORT), save(store, PORT, "Use port 0.")
    save(store, DOCKER)
    suggested = [[each["action"], *each["ids"]] for each in burr.json("audit")["suggestions"]]
    assert suggested == [["supersede", old.id, new.id], ["merge", first.id, second.id]]
    for words in suggested:
        assert f"burr memory {' '.join(words)}" in burr("audit")
        burr("memory", *words)
    assert burr.json("audit")["suggestions"] == []
