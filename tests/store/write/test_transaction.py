import ctypes
import itertools
import os
import resource
import shutil
import signal
import sys

import pytest

import burr_md
from burr_md import BurrError
from burr_md.changes.log import log
from burr_md.changes.purge import purge
from burr_md.setup.config import set_setting
from burr_md.store.layout.config import load_settings
from burr_md.store.write.lock import locked
from tests.support import files, git, grow, shape, titles, write

pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")


def test_eight_processes_add_five_cards_each(store, burr):
    for batch in range(5):
        burr.together([["add", f"Card {writer}.{batch}"] for writer in range(8)])
    assert len(set(shape(store))) == len(log(store)) - 1 == 40


def test_two_processes_edit_one_cards_title_and_body(store, burr):
    card = burr_md.add(store, "Old")
    burr.together([["edit", card.id, "--title", "New"], ["edit", card.id, "--body", "Text"]])
    assert (burr_md.read(store, "New").body, len(log(store))) == ("Text", 4)


def test_a_reader_does_not_wait_for_a_writer(store, cards, burr):
    write(cards / "hand.md", "apple")
    with locked(store.local / "lock"):
        assert "hand" in burr("search", "apple")
    assert log(store)[0].summary == 'add "hand"'


def test_an_edit_made_while_a_command_runs_is_not_overwritten(store):
    card = burr_md.add(store, "Card")

    def overtaken():
        with store.change("edit") as change:
            change.edit(change.tree.with_id(card.id)).body = "burr's"
            write(card.path, "the editor's")

    with pytest.raises(BurrError, match="changed while"):
        overtaken()
    assert card.path.read_text() == "the editor's"


def dies_at_step(step, action):
    """Run `action` in a child that is killed just before its nth change to the disk. False if it finished."""
    if (child := os.fork()) == 0:
        steps = itertools.count()

        def watch(event, args):
            writing = event == "open" and isinstance(args[2], int) and args[2] & os.O_CREAT
            if (
                writing or event in ("os.rename", "os.remove", "os.mkdir", "os.rmdir", "subprocess.Popen")
            ) and next(steps) == step:
                os.kill(os.getpid(), signal.SIGKILL)

        sys.addaudithook(watch)
        try:
            action(burr_md.open_store())
            os._exit(0)
        finally:
            os._exit(1)
    status = os.waitpid(child, 0)[1]
    assert status in (0, signal.SIGKILL)
    return bool(status)


@pytest.mark.slow
@pytest.mark.parametrize(
    "action",
    [
        lambda s: burr_md.move(s, "A", "Lone", to="B"),
        lambda s: burr_md.remove(s, "A1"),
        lambda s: burr_md.edit(s, "A", body="x"),
    ],
    ids=["move", "remove", "edit"],
)
def test_a_command_killed_at_any_step_is_whole_or_absent_and_can_be_undone(store, action):
    grow(store, [{"A": [{"A1": ["A2"]}]}, "B", {"C": ["Lone"]}])
    old = files(store)
    action(store)
    new = files(store)
    burr_md.undo(store)
    outcomes = set()
    for step in itertools.count():
        killed = dies_at_step(step, action)
        burr_md.read(burr_md.open_store())
        assert files(store) in (old, new)
        outcomes.add((killed, files(store) == new))
        if files(store) == new:
            burr_md.undo(burr_md.open_store())
            assert files(store) == old
        if not killed:
            break
    assert outcomes == {(True, False), (True, True), (False, True)}
    assert not any(entry.outside for entry in log(store))


@pytest.mark.slow
def test_a_purge_that_is_killed_at_any_step_is_finished_by_the_next_command_or_never_began(store):
    card = burr_md.add(store, "Card")
    for step in itertools.count():
        burr_md.edit(store, "Card", body=f"leak{step}")
        burr_md.edit(store, "Card", body="Clean")
        killed = dies_at_step(step, lambda store: purge(store, card.id))
        is_purged = log(burr_md.open_store())[0].kind == "purge"
        objects = git(store.state / "history", "cat-file", "--batch-all-objects", "--batch", binary=True)
        assert (b"leak%d\n" % step in objects) != is_purged
        if not killed:
            break
    assert is_purged


def test_a_setting_of_one_clone_is_whole_or_absent_after_a_kill_and_stays_out_of_history(store):
    for step in itertools.count():
        set_setting(store, "mode", "off")
        killed = dies_at_step(step, lambda store: set_setting(store, "mode", "strict"))
        assert (len(log(store)), load_settings(store).text("mode") in ("off", "strict")) == (1, True)
        if not killed:
            break
    assert load_settings(store).text("mode") == "strict"


def test_locks_left_by_a_killed_git_are_cleared(store):
    write(store.state / "history/refs/heads/main.lock", "")
    burr_md.add(store, "Card")
    assert log(store)[0].summary == 'add "Card"'


def test_a_write_that_runs_out_of_room_changes_nothing(store, burr):
    burr_md.add(store, "Card", body="Safe")
    before = files(store)

    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    burr.refuses("edit", "Card", "--body", "x " * 30_000, preexec_fn=little_room)
    assert files(store) == before
    burr("edit", "Card", "--body", "Short")


def bound_by_permissions():
    """Root ignores file modes until it gives up the capability to."""
    if os.geteuid() == 0:
        drop_from_bounding_set, override_file_modes = 24, 1
        assert ctypes.CDLL(None).prctl(drop_from_bounding_set, override_file_modes, 0, 0, 0) == 0


@pytest.fixture
def read_only():
    changed = {}

    def protect(folder):
        for path in (folder, *folder.rglob("*")):
            changed[path] = path.stat().st_mode
            path.chmod(changed[path] & ~0o222)

    def release():
        while changed:
            path, mode = changed.popitem()
            path.chmod(mode)

    protect.release = release
    yield protect
    release()


def test_with_a_read_only_git_directory_reads_are_current_and_only_unheld_text_is_protected(
    store, repo, cards, burr, read_only
):
    grow(store, ["Held apple", "Other"])
    burr_md.search(store, "apple")
    read_only(repo / ".git")
    sandboxed = {"preexec_fn": bound_by_permissions}
    assert "will catch up" in burr.run("add", "Unheld apple", **sandboxed).stderr
    assert len(burr.json("search", "apple", **sandboxed)["results"]) == 2
    for harmless in (
        ["move", "Unheld apple", "--to", "Other"],
        ["edit", "Unheld apple", "--append", "x"],
        ["remove", "Held apple"],
    ):
        burr(*harmless, **sandboxed)
    for harmful in (["remove", "Other"], ["edit", "Unheld apple", "--body", "y"], ["undo"]):
        assert "History cannot be written" in burr.refuses(*harmful, **sandboxed)
    read_only.release()
    assert log(store)[0].summary == 'add "Unheld apple", remove "Held apple"'


def test_a_download_with_no_git_directory_works_until_init_gives_it_a_history(store, repo, notices):
    burr_md.add(store, "Apple")
    shutil.rmtree(repo / ".git")
    download = burr_md.open_store(repo)
    burr_md.add(download, "Apple pie")
    assert titles(burr_md.search(download, "pie")) == ["Apple pie"]
    with pytest.raises(BurrError, match="burr init"):
        burr_md.remove(download, "Apple")
    assert "catch up" in notices[0]
    burr_md.remove(burr_md.init_store(repo), "Apple")


def test_a_home_store_that_cannot_be_written_says_what_to_do_instead(store, home, burr, read_only):
    fix = ["resolve", "--error", "KeyError: 'x'", "--cause", "c", "--fix", "f", "--verify", "3 passed"]
    burr(*fix)
    read_only(home)
    assert "--project" in burr.refuses(*fix, preexec_fn=bound_by_permissions)
    assert "same failure" in burr("search", "KeyError: 'x'", preexec_fn=bound_by_permissions)
    burr(*fix, "--project", preexec_fn=bound_by_permissions)


def test_an_unreadable_file_or_folder_hides_no_neighbour(store, cards, burr):
    for name in ("good.md", "locked.md", "shut/inner.md"):
        write(cards / name, "apple")
    for name in ("locked.md", "shut"):
        (cards / name).chmod(0)

    def unable_to_read():
        bound_by_permissions()
        if os.geteuid() == 0:
            ctypes.CDLL(None).prctl(24, 2, 0, 0, 0)  # and the capability to read anything

    done = burr.run("search", "apple", preexec_fn=unable_to_read)
    (cards / "shut").chmod(0o755)
    assert ("good" in done.stdout, done.stderr.count("cannot be read")) == (True, 2)


def test_a_broken_settings_file_can_be_undone(store):
    before = files(store)
    write(store.root / "config.json", "{oops")
    burr_md.undo(store, edit=True)
    assert files(store) == before
