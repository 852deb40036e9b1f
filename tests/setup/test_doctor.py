import os
import shutil

import pytest

import burr_md
from burr_md.changes.log import log
from burr_md.setup.doctor.examine import examine
from tests.support import commit, files, git, grow, shape, write


def found(store):
    return [(f.check, os.path.relpath(f.path, store.root), f.line) for f in examine(store).problems]


def ids(store):
    return [note.facts.id for note in store.refresh().tree.filed()]


def test_a_sound_store_passes(store, burr):
    grow(store, [{"A": ["B"]}])
    assert burr("doctor") == burr("doctor", "--fix")
    assert burr("doctor").endswith("not wired\n\nNo problems.\n")


def test_each_finding_names_file_line_and_remedy(store, repo, cards, burr):
    write(repo / "app.py", "")
    write(cards / "links.md", "[ok](../../app.py) [web](https://example.com)\n[gone](target.md)\n")
    write(cards / "sub/target.md", "a\n<<<<<<< x\n=======\n>>>>>>> y\n")
    write(cards / "key.md", "\n\ndb_password=hunter2\n")
    write(cards / f"{'long' * 50}.md", "")
    write(cards / "aux.md", "")
    write(cards / "binary.md", b"\0\0\0")
    write(repo / ".gitignore", "dist\nkey.*\n")
    write(store.root / "config.json", '{\n"format": 1,\n"loadMode": "big"}')
    assert sorted(found(store)) == [
        ("conflict", "cards/sub/target.md", 2),
        ("ignored", "../.gitignore", 2),
        ("link", "cards/links.md", 2),
        ("path", "cards/aux.md", 1),
        ("path", f"cards/{'long' * 50}.md", 1),
        ("secret", "cards/key.md", 3),
        ("settings", "config.json", 3),
        ("skipped", "cards/binary.md", 1),
    ]
    before, done = files(store), burr.run("doctor", "--fix")
    assert (done.returncode, files(store)) == (1, before)
    assert (
        ".burr/cards/links.md:2: The link to target.md leads nowhere.\n  It may mean sub/target.md\n"
        in done.stdout
    )
    assert "hunter2" not in done.stdout


def test_a_copied_file_and_folder_get_new_ids_and_the_original_keeps_its(store, cards):
    grow(store, [{"Bugs": [{"Child": ["Leaf"]}]}, "Other"])
    path, originals = burr_md.read(store, "Bugs").path, files(store)
    shutil.copy(path, cards / f"{path.stem} copy.md")
    shutil.copytree(path.with_suffix(""), cards / f"{path.stem} copy")
    report = examine(store, fix=True)
    assert ([f.check for f in report.fixed], report.problems) == (["duplicate"] * 3, [])
    assert len(set(ids(store))) == 7
    assert files(store).items() >= originals.items()
    assert shape(store).count({"Bugs": [{"Child": ["Leaf"]}]}) == 2


def test_identical_twins_left_by_a_merge_become_one(store, repo):
    grow(store, [{"Card": ["Child"]}, "P", {"Q": ["Sibling"]}])
    commit(repo)
    for branch, parent in (("left", "P"), ("right", "Q")):
        git(repo, "switch", "-c", branch, "main")
        burr_md.move(store, "Card", to=parent)
        burr_md.add(store, f"From {branch}", parent="Card")
        commit(repo)
    git(repo, "merge", "left", check=False)  # git asks which place is right, and both are kept
    assert len(burr_md.find(store, "Card")) == 2
    assert examine(store, fix=True).problems == []
    assert sorted(child.title for child in burr_md.read(store, "Card").children) == [
        "Child",
        "From left",
        "From right",
    ]


def test_all_fixes_are_one_change_that_can_be_undone(store, cards):
    grow(store, [{"Moved": ["Child"]}, {"Host": ["Guest"]}])
    moved, host = (burr_md.read(store, title).path for title in ("Moved", "Host"))
    moved.rename(host.with_suffix("") / moved.name)
    write(cards / "loop-aaaaaaaa/loop-aaaaaaaa.md", "")
    title = write(cards / "title.md", "---\ntitle: KeyError: 'uid'\nid: bbbbbbbb\n---\n")
    before, tree = files(store), shape(store)
    assert sorted(check for check, _, _ in found(store)) == ["frontmatter", "loop", "misplaced"]
    assert examine(store, fix=True).problems == []
    assert shape(store) == tree
    assert "title: \"KeyError: 'uid'\"\n" in title.read_text()
    burr_md.undo(store)
    assert files(store) == before


@pytest.mark.parametrize(
    ("check", "pattern"), [("history", "history/objects/??/*"), ("index", "cache/index-*/*.seg")]
)
def test_damage_to_history_or_the_index_is_found_and_mended(store, check, pattern):
    burr_md.add(store, "Apple")
    burr_md.search(store, "apple")
    victim = min(store.state.glob(pattern))
    victim.unlink()
    victim.write_bytes(b"garbage")
    assert [finding.check for finding in examine(store).problems] == [check]
    assert [finding.check for finding in examine(store, fix=True).fixed] == [check]
    assert examine(store).problems == []
    assert log(store)
