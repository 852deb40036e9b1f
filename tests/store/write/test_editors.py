"""An editor saves at the worst moment: after burr's last look at the file, and before its rename."""

import os
import subprocess
import sys
import threading
import time
from functools import partial

import pytest

import burr_md
from benchmarks.editors import saves_in
from burr_md.changes.log import log
from burr_md.changes.purge import purge
from burr_md.changes.restore import restore_all
from burr_md.store.layout import renames, seals
from burr_md.store.write import displaced
from tests.support import during_the_renames, files, git, grow, shape, write


def append(path):
    with path.open("ab") as file:
        file.write(b"Saved\n")


def in_place(path):
    path.write_bytes(path.read_bytes() + b"Saved\n")


def by_rename(path):
    write(path.with_suffix(".tmp"), path.read_bytes() + b"Saved\n").replace(path)


WRITES = {
    "edit": (lambda s: burr_md.edit(s, "Card", title="New"), lambda c: c.title == "New"),
    "append": (lambda s: burr_md.edit(s, "Card", append="Mine"), lambda c: c.body.endswith("Saved\nMine")),
    "move": (lambda s: burr_md.move(s, "Card", to="Other"), lambda c: c.path.parent.name != "cards"),
    "archive": (lambda s: burr_md.archive(s, "Card", "Other"), lambda c: c.archived),
    "remove": (lambda s: burr_md.remove(s, "Card"), lambda c: c.body == "One\nTwo\nSaved"),
    "undo": (burr_md.undo, lambda c: c.body == "One\nSaved"),
    "restore": (lambda s: restore_all(s, "HEAD~1"), lambda c: c.body == "One\nSaved"),
}


@pytest.fixture
def card(store):
    burr_md.add(store, "Other")
    burr_md.add(store, "Card", body="One")
    return burr_md.edit(store, "Card", append="Two")


@pytest.fixture(params=["swap", "three renames"])
def any_system(request, monkeypatch):
    if request.param != "swap":
        monkeypatch.setattr(renames, "_system_call", lambda: None)


@pytest.mark.parametrize("editor", [append, in_place, by_rename])
@pytest.mark.parametrize(("command", "is_done"), WRITES.values(), ids=WRITES)
def test_the_save_and_the_command_both_count(store, card, notices, any_system, editor, command, is_done):
    with during_the_renames(lambda: editor(card.path)):
        command(store)
    after = burr_md.read(store, card.id)
    assert (after.body.count("Saved"), is_done(after)) == (1, True)
    assert "was saved while burr was changing it" in notices[0]


@pytest.mark.parametrize(("command", "is_done"), WRITES.values(), ids=WRITES)
def test_a_save_through_a_file_that_was_open_all_along_is_found_by_the_next_read(
    store, card, command, is_done
):
    with card.path.open("ab", buffering=0) as file:
        command(store)
        file.write(b"Saved\n")
        assert is_done(burr_md.read(store, card.id))
        burr_md.move(store, card.id, to="Other")
        file.write(b"Again\n")
    assert "Saved\nAgain" in burr_md.read(store, card.id).body


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can tell whether a file is open")
def test_a_displaced_file_is_kept_for_just_as_long_as_it_is_open(store, card, monkeypatch):
    monkeypatch.setattr(displaced, "_GRACE", 0)
    with card.path.open("r+b", buffering=0) as file:
        burr_md.edit(store, "Card", pin=True)
        text = file.read()
        file.truncate(file.seek(0))
        assert burr_md.read(store, "Card").body == "One\nTwo"  # half a save is not taken for a deletion
        file.write(text.replace(b"One", b"Uno"))
    assert (burr_md.read(store, "Card").body, burr_md.read(store, "Card").pinned) == ("Uno\nTwo", True)
    assert not any(shelf.exists() for shelf in store.shelves)


def test_undo_takes_back_the_command_and_leaves_the_save(store, card):
    with during_the_renames(lambda: append(card.path)):
        burr_md.edit(store, "Card", append="Mine")
    assert [entry.kind for entry in log(store)[:2]] == ["outside", "command"]
    burr_md.undo(store)
    assert burr_md.read(store, "Card").body == "One\nTwo\nSaved"


def test_a_save_of_the_same_line_is_kept_whole_beside_the_note(store, card, notices, burr):
    saved = card.path.read_bytes().replace(b"Two", b"The person's")
    with during_the_renames(lambda: card.path.write_bytes(saved)):
        burr_md.edit(store, "Card", body="One\nThe command's")
    (copy,) = card.path.parent.glob("*.unmerged")
    assert (copy.read_bytes(), burr_md.read(store, "Card").body) == (saved, "One\nThe command's")
    assert notices[0].endswith(f"kept whole as {copy}")
    assert copy.name in burr.run("doctor").stdout


def test_a_note_that_is_empty_in_mid_save_when_burr_looks_ends_up_whole(store, card):
    text = card.path.read_bytes()
    with card.path.open("wb", buffering=0) as file:
        burr_md.edit(store, card.id, append="Mine")
        file.write(text)
    after = burr_md.read(store, card.id)
    assert (after.title, after.body) == ("Card", "One\nTwo\nMine")


def test_a_file_that_appears_where_a_card_is_moving_is_not_overwritten(store, card):
    target = burr_md.read(store, "Other").path.with_suffix("") / card.path.name
    with during_the_renames(lambda: write(target, "---\nid: 0badc0de\n---\nThe person's")):
        burr_md.move(store, card.id, to="Other")
    assert {child.body for child in burr_md.read(store, "Other").children} == {"The person's", "One\nTwo"}


def test_a_save_during_the_archiving_of_500_cards_is_kept(store, cards):
    paths = [write(cards / f"{n}.md", f"---\nid: {0xA0000000 + n:x}\n---\nText\n") for n in range(500)]
    with during_the_renames(lambda: by_rename(paths[321])):
        burr_md.archive(store, *(path.stem for path in paths))
    assert paths[321].read_text().endswith("archived: true\n---\nText\nSaved\n")


@pytest.mark.slow
def test_a_loop_that_appends_beside_60_commands_loses_no_line(store, card):
    done, made = threading.Event(), []

    def loop():
        while not done.wait(0.05):
            with card.path.open("ab") as file:
                file.write(b"save loop %d.\n" % len(made))
            made.append(1)

    thread = threading.Thread(target=loop)
    thread.start()
    try:
        for number in range(60):
            burr_md.edit(store, "Card", append=f"save burr {number}.")
    finally:
        done.set()
        thread.join()
    body = burr_md.read(store, "Card").body
    assert len(saves_in(body.encode())) == body.count("save") == 60 + len(made)


def test_a_save_outlives_burr_being_killed_just_after_the_rename(store, card):
    dying = "import burr_md, os; from burr_md.store.history.recorder import Recorder;"
    dying += "Recorder.record = lambda *_: os._exit(9); burr_md.edit(burr_md.open_store(), 'Card', pin=True)"
    with card.path.open("ab") as file:
        assert subprocess.call([sys.executable, "-c", dying]) == 9
        file.write(b"Saved\n")
    after = burr_md.read(store, "Card")
    assert (after.body, after.pinned) == ("One\nTwo\nSaved", True)


@pytest.mark.parametrize("command", [burr_md.remove, burr_md.archive])
def test_git_clean_in_mid_change_costs_no_card(store, repo, cards, command):
    grow(store, ["Top"])
    for number in range(2000 if command is burr_md.remove else 30):
        write(cards / f"many/{number}.md", f"Text {number}\n")
    before = files(store)
    named = ["many"] if command is burr_md.remove else [str(number) for number in range(30)]
    with during_the_renames(lambda: git(repo, "clean", "-Xdf"), after=7):
        command(store, *named)
    burr_md.undo(store)
    assert files(store) == before


@pytest.mark.parametrize("step", ["applying", "applied"])
def test_git_clean_just_before_or_after_the_renames_costs_no_card(store, repo, monkeypatch, step):
    grow(store, [{"Parent": ["Child"]}])
    before, cleans = files(store), [lambda: git(repo, "clean", "-Xdf")]

    def cleaning(real, source, target):
        if cleans and os.path.basename(target) == step:
            cleans.pop()()
        real(source, target)

    for name in ("rename", "replace"):
        monkeypatch.setattr(os, name, partial(cleaning, getattr(os, name)))
    assert burr_md.remove(store, "Parent").total == 2
    burr_md.undo(store)
    assert (files(store), cleans) == (before, [])


def test_git_clean_does_not_take_a_file_that_an_editor_holds_open(store, repo, card):
    with card.path.open("ab", buffering=0) as file:
        burr_md.edit(store, "Card", pin=True)
        git(repo, "clean", "-Xdf")
        file.write(b"Saved\n")
    assert burr_md.read(store, "Card").body == "One\nTwo\nSaved"


def test_a_late_save_follows_its_note_and_not_its_old_path(store, card):
    with card.path.open("ab", buffering=0) as file:
        burr_md.move(store, "Card", to="Other")
        write(card.path, "---\nid: 0badc0de\n---\nA stranger\n")
        file.write(b"Saved\n")
    assert [burr_md.read(store, name).body for name in (card.id, "0badc0de")] == [
        "One\nTwo\nSaved",
        "A stranger",
    ]


def test_a_save_to_a_note_with_the_longest_name_can_still_be_kept_beside_it(store, cards):
    path = write(cards / f"{'議' * 84}.md", "# Long\n\nOne\n")
    with during_the_renames(lambda: path.write_text("# Long\n\nThe person's\n")):
        burr_md.edit(store, "Long", body="The command's")
    assert [copy.read_text() for copy in cards.glob("*.unmerged")] == ["# Long\n\nThe person's\n"]


def test_a_merge_keeps_a_byte_that_the_encoding_lacks(store, cards):
    path = write(cards / "mix.md", text := "naïve résumé\n".encode() + b"caf\xe9\n")
    burr_md.edit(store, "mix", append="Mine")
    append(path)
    burr_md.undo(store)
    assert path.read_bytes().endswith(text + b"Saved\n")


def test_a_purge_leaves_no_displaced_copy(store, card):
    burr_md.edit(store, "Card", body="Clean")
    purge(store, card.id)
    assert not any(b"Two" in path.read_bytes() for path in store.root.parent.rglob("*") if path.is_file())


def test_a_change_that_the_first_release_left_half_done_is_rolled_back(store, card):
    before, new = files(store), card.path.read_bytes() + b"Half done\n"
    path, blob = (
        f"cards/{card.path.name}",
        git(store.root, "hash-object", write(store.local / "new", new)).strip(),
    )
    write(store.local / "pending/old-0", card.path.read_bytes())
    seals.seal(store.local / "pending")
    record = f'{{"blobs": {{"{path}": "{blob}"}}, "deletes": [], "moves": [], "writes": ["{path}"]}}'
    write(store.local / "pending/applying", record)
    os.replace(store.local / "new", card.path)
    time.sleep(0.02)
    assert (shape(store), files(store)) == (["Other", "Card"], before)
