import os
from functools import partial

import pytest

import burr_md
from burr_md import BurrError, add, edit, move, read, remove
from burr_md.setup.config import set_setting
from burr_md.setup.doctor.examine import examine
from tests.support import commit, diverge, files, git, git_state, grow, retype, shape, texts, write

TREE = [{"Bugs": [{"Pool": ["Size"]}, "Flaky"]}, "Done", "Later"]


def unmerged(repo):
    return git(repo, "diff", "--name-only", "--diff-filter=U").splitlines()


def stop(repo, store, ours, theirs, *command):
    diverge(repo, store, ours, theirs)
    git(repo, *(command or ("merge", "--no-commit", "other")), check=False)


def ours_moves(store):
    move(store, "Pool", to="Done")


def theirs_moves(store):
    move(store, "Bugs", to="Later")
    add(store, "New", parent="Pool")


MERGED = [{"Done": [{"Pool": ["Size", "New"]}]}, {"Later": [{"Bugs": ["Flaky"]}]}]


@pytest.fixture
def tree(store):
    grow(store, TREE)
    edit(store, "Flaky", body="one\ntwo\nthree")
    return store


@pytest.mark.parametrize(
    "command",
    ["merge other", "rebase other", "rebase --apply other", "cherry-pick other", "merge --squash other"],
)
def test_moves_on_both_sides_are_settled_staged_and_not_committed(tree, repo, command):
    set_setting(tree.home, "autoCommit", False)
    stop(repo, tree, ours_moves, theirs_moves, *command.split())
    set_setting(tree.home, "autoCommit", True)
    head = git(repo, "rev-parse", "HEAD")
    assert unmerged(repo)
    merged = burr_md.merge(tree)
    assert (shape(tree), merged.disagreements) == (MERGED, ())
    assert (git(repo, "diff"), git(repo, "ls-files", "--others", "--exclude-standard")) == ("", "")
    assert (git(repo, "rev-parse", "HEAD"), examine(tree).problems) == (head, [])
    git(repo, "-c", "core.editor=true", *merged.next_step.split()[1:])


def test_a_revert_finds_the_cards_where_they_are_now(tree, repo):
    commit(repo)
    ours_moves(tree)
    commit(repo)
    move(tree, "Done", to="Later")
    commit(repo)
    git(repo, "revert", "HEAD^", check=False)
    burr_md.merge(tree)
    assert shape(tree) == [TREE[0], {"Later": ["Done"]}]


def test_a_stash_is_merged_with_what_was_staged_even_if_it_is_not_the_newest(tree, repo):
    commit(repo)
    theirs_moves(tree)
    git(repo, "add", "-A")
    git(repo, "stash")
    add(tree, "Unrelated")
    git(repo, "add", "-A")
    git(repo, "stash")
    ours_moves(tree)
    commit(repo)
    edit(tree, "Done", body="Staged")
    git(repo, "add", "-A")
    git(repo, "stash", "pop", "stash@{1}", check=False)
    assert burr_md.merge(tree).theirs == "stash@{1}"
    assert (shape(tree), read(tree, "Done").body, unmerged(repo)) == (MERGED, "Staged", [])


def test_links_that_each_side_rewrote_or_added_lead_to_their_cards(tree, repo):
    def link(store, source, target):
        path = os.path.relpath(read(store, target).path, read(store, source).path.parent)
        edit(store, source, append=f"[{target}]({path})")

    link(tree, "Flaky", "Size")
    stop(
        repo, tree, ours_moves, lambda s: (theirs_moves(s), link(s, "Later", "Pool"), link(s, "New", "Flaky"))
    )
    assert burr_md.merge(tree).disagreements == ()
    found = {
        title: [each.title for each in burr_md.links(tree, title).links]
        for title in ("Flaky", "Later", "New")
    }
    assert found == {"Flaky": ["Size"], "Later": ["Pool"], "New": ["Flaky"]}


def test_only_what_the_merge_is_about_is_touched_or_staged(tree, repo):
    write(repo / "app.py", "base")
    diverge(
        repo,
        tree,
        lambda s: (ours_moves(s), write(repo / "app.py", "1")),
        lambda s: (theirs_moves(s), write(repo / "app.py", "2")),
    )
    edit(tree, "Done", body="Not committed")
    add(tree, "Private", parent="Bugs")
    git(repo, "merge", "other", check=False)
    assert burr_md.merge(tree).other_conflicts == (repo / "app.py",)
    assert (shape(tree, "Bugs"), read(tree, "Done").body, unmerged(repo)) == (
        ["Flaky", "Private"],
        "Not committed",
        ["app.py"],
    )
    assert examine(tree).problems == []
    assert not {"Private", "Not committed"} & set(
        git(repo, "diff", "--cached").replace("+", "\n").replace(": ", "\n").split("\n")
    )


def test_a_merge_can_be_undone_and_run_again(tree, repo):
    stop(repo, tree, ours_moves, theirs_moves)
    before = files(tree)
    burr_md.merge(tree)
    after = files(tree)
    assert burr_md.undo(tree).summary == "merge other into main"
    assert files(tree) == before
    for _ in range(2):
        burr_md.merge(tree)
        assert files(tree) == after


def test_a_dry_run_changes_nothing(tree, repo, burr):
    stop(repo, tree, ours_moves, theirs_moves)
    before = files(tree), git_state(repo)
    assert 'moved "Bugs" from the top level to "Later"' in burr("merge", "--dry-run")
    assert (files(tree), git_state(repo)) == before


def line_two(text):
    return partial(edit, card="Flaky", replace="two", with_text=text)


DISAGREEMENTS = {
    "passage": (line_two("ours"), line_two("theirs"), "Flaky"),
    "key": (
        partial(edit, card="Flaky", fields={"owner": "Ann"}),
        partial(edit, card="Flaky", fields={"owner": "Bo"}),
        "Flaky",
    ),
    "parent": (ours_moves, lambda s: move(s, "Pool", to="Later"), "Pool"),
    "position": (lambda s: move(s, "Done", at=0), lambda s: move(s, "Done", at=2), "Done"),
    "loop": (lambda s: move(s, "Done", to="Later"), lambda s: move(s, "Later", to="Done"), "Done Later"),
    "removed": (lambda s: remove(s, "Flaky"), line_two("theirs"), "Flaky"),
    "children": (lambda s: remove(s, "Pool"), lambda s: add(s, "New", parent="Pool"), "Pool"),
}


@pytest.mark.parametrize("kind", DISAGREEMENTS)
def test_a_true_disagreement_is_listed_stops_the_commit_and_can_be_decided_either_way(tree, repo, kind):
    ours, theirs, cards = DISAGREEMENTS[kind]
    stop(repo, tree, ours, theirs)
    for _ in range(2):
        left = burr_md.merge(tree).disagreements
        assert ({each.kind for each in left}, sorted(each.title for each in left)) == ({kind}, cards.split())
        assert {repo / path for path in unmerged(repo)} == {each.path for each in left}
    for branch, side in (("main", "ours"), ("other", "theirs")):
        assert len(burr_md.merge(tree, **{side: True}).decided) == len(left)
        assert burr_md.merge(tree).disagreements == ()
        assert (burr_md.review(tree, branch).changes, unmerged(repo)) == ((), [])
        git(repo, "merge", "--abort")
        git(repo, "merge", "--no-commit", "other", check=False)


def test_the_command_names_the_card_and_both_versions_and_exits_1(tree, repo, burr):
    stop(repo, tree, line_two("ours"), lambda s: (line_two("theirs")(s), edit(s, "Flaky", append="four")))
    for command in ("read", "add Other", "doctor", "status", "search one"):
        assert "`burr merge`" in burr.run(*command.split()).stderr, command
    done = burr.run("merge")
    assert done.returncode == 1
    assert "has two versions of one passage.\n  ours:   ours\n  theirs: theirs\n" in done.stdout
    marked = "one\n<<<<<<< ours (main)\nours\n=======\ntheirs\n>>>>>>> theirs (other)\nthree\nfour"
    assert read(tree, "Flaky").body == marked
    burr("merge", "--theirs")
    assert burr.run("read").stderr == ""


@pytest.mark.parametrize("after_a_first_run", [False, True])
def test_what_a_person_has_settled_is_kept_when_the_rest_is_decided(tree, repo, after_a_first_run):
    stop(
        repo,
        tree,
        lambda s: (line_two("ours")(s), ours_moves(s)),
        lambda s: (line_two("theirs")(s), move(s, "Pool", to="Later")),
    )
    if after_a_first_run:
        burr_md.merge(tree)
    path = read(tree, "Flaky").path
    path.write_text(path.read_text().partition("one\n")[0] + "By hand\n")
    assert [each.title for each in burr_md.merge(tree, dry_run=True).disagreements] == ["Pool"]
    burr_md.merge(tree, theirs=True)
    assert (read(tree, "Flaky").body, shape(tree, "Later")) == ("By hand", [{"Pool": ["Size"]}])
    assert (unmerged(repo), git(repo, "diff")) == ([], "")


@pytest.mark.parametrize(
    ("settle", "under_done"),
    [
        (lambda store, repo: git(repo, "add", "-A"), [{"Pool": ["Size"]}]),
        (lambda store, repo: move(store, "Pool", to="root"), []),
        (lambda store, repo: remove(store, "Pool"), []),
    ],
)
def test_a_card_with_two_parents_is_settled_by_staging_moving_or_removing_it(tree, repo, settle, under_done):
    stop(repo, tree, *DISAGREEMENTS["parent"][:2])
    burr_md.merge(tree)
    settle(tree, repo)
    expected = shape(tree)
    assert burr_md.merge(tree, theirs=True).decided == ()
    assert (shape(tree), shape(tree, "Done")) == (expected, under_done)
    assert (unmerged(repo), git(repo, "diff"), git(repo, "ls-files", "--others", "--exclude-standard")) == (
        [],
        "",
        "",
    )


def test_a_text_that_still_has_markers_is_not_staged(tree, repo):
    stop(repo, tree, line_two("ours"), line_two("theirs"))
    retype(read(tree, "Flaky").path, "three", "THREE")
    assert [each.kind for each in burr_md.merge(tree).disagreements] == ["markers"]
    assert unmerged(repo)
    burr_md.merge(tree, ours=True)
    assert (read(tree, "Flaky").body, unmerged(repo)) == ("one\nours\nTHREE", [])


def test_an_edit_does_not_land_in_a_card_that_git_takes_for_a_rename(store, repo):
    body = "\n".join(f"The same line {number}" for number in range(20))
    add(store, "Old", body=body)
    stop(
        repo,
        store,
        lambda s: (remove(s, "Old"), add(s, "Twin", body=body)),
        lambda s: edit(s, "Old", append="Edit"),
    )
    assert [each.kind for each in burr_md.merge(store).disagreements] == ["removed"]
    assert (read(store, "Twin").body, read(store, "Old").body) == (body, f"{body}\nEdit")


def test_attachments_follow_their_card_and_two_pictures_are_a_disagreement(tree, repo):
    def picture(name, data):
        return lambda store: write(read(store, "Pool").path.with_suffix("") / name, data)

    picture("a.png", b"\0base")(tree)
    stop(
        repo,
        tree,
        lambda s: (ours_moves(s), picture("a.png", b"\0ours")(s)),
        lambda s: (picture("a.png", b"\0theirs")(s), picture("b.png", b"\0new")(s)),
    )
    assert [(each.title, each.kind) for each in burr_md.merge(tree).disagreements] == [("a.png", "file")]
    burr_md.merge(tree, theirs=True)
    folder = read(tree, "Pool").path.with_suffix("")
    assert {path.name: path.read_bytes() for path in tree.root.rglob("*.png") if path.parent == folder} == {
        "a.png": b"\0theirs",
        "b.png": b"\0new",
    }


def test_files_that_git_checks_out_with_crlf_stay_so(tree, repo):
    git(repo, "config", "core.autocrlf", "true")
    stop(
        repo,
        tree,
        lambda s: (ours_moves(s), edit(s, "Size", append="ours")),
        lambda s: (theirs_moves(s), edit(s, "Size", append="theirs")),
    )
    assert burr_md.merge(tree).disagreements == ()
    assert (shape(tree), git(repo, "diff")) == (MERGED, "")
    assert read(tree, "Size").path.read_bytes().endswith(b"---\r\nours\r\ntheirs\r\n")


NOTES = {
    "guide/README.md": "# Guide\n\nSee [setup](setup.md).\n",
    "guide/setup.md": "# Setup\n\nInstall it.\n![shot](shot.png)\nThen run it.\n",
    "guide/shot.png": b"\x01picture",
    "guide/build.sh": "make\n",
    "ops/deploy.md": "# Deploy\n",
}


def test_in_place_a_folder_moved_by_hand_takes_the_other_sides_edits_and_new_notes_along(vault, repo):
    store, docs = vault(NOTES), repo / "docs"

    def theirs(_):
        retype(docs / "guide/setup.md", "Install it.", "Install it twice.")
        write(docs / "guide/faq.md", "# FAQ\n\n[deploy](../ops/deploy.md) ![new](new.png)\n")
        write(docs / "guide/new.png", b"\x01another")
        retype(docs / "ops/deploy.md", "\n", "\n\n[[guide/setup]]\n")

    stop(repo, store, lambda _: (docs / "guide").rename(docs / "ops/manual"), theirs)
    assert burr_md.merge(store).disagreements == ()
    found = texts(docs)
    assert {path.rpartition("/")[0] for path in found} == {"ops", "ops/manual"}
    assert "twice" in found["ops/manual/setup.md"]
    assert "[deploy](../deploy.md)" in found["ops/manual/faq.md"]
    assert "manual/setup" in found["ops/deploy.md"]
    assert (unmerged(repo), git(repo, "diff"), examine(store).problems) == ([], "", [])


def test_in_place_two_notes_that_come_to_one_name_both_stay(vault, repo):
    store = vault({"a/Plan.md": "First plan\n", "a/x.md": "x\n", "b/y.md": "y\n"})
    stop(
        repo,
        store,
        lambda s: move(s, "Plan", to="b"),
        lambda s: add(s, "Plan", parent="b", body="Second plan"),
    )
    assert burr_md.merge(store).disagreements == ()
    assert {read(store, title).body for title in ("Plan", "Plan 2")} == {"First plan", "Second plan"}


@pytest.mark.parametrize("in_place", [False, True])
@pytest.mark.parametrize("command", ["merge", "rebase", "cherry-pick"])
def test_doctor_mends_a_child_that_a_clean_merge_left_behind(repo, vault, in_place, command):
    store = vault({}) if in_place else burr_md.init_store(repo)
    grow(store, ["Done", "Later"])
    edit(store, "Done", body="Some text")
    diverge(repo, store, lambda s: move(s, "Done", to="Later"), lambda s: add(s, "New", parent="Done"))
    git(repo, command, "other")
    assert [each.check for each in examine(store, fix=True).fixed] == ["misplaced"]
    assert (shape(store), examine(store).problems) == ([{"Later": [{"Done": ["New"]}]}], [])


def test_doctor_mends_a_note_that_a_clean_merge_left_twice(repo, vault):
    store = vault({"a.md": "A", "a/empty.md": "", "b.md": "B", "c.md": "C"})
    diverge(
        repo,
        store,
        lambda s: (move(s, "a", to="b"), add(s, "new", parent="empty")),
        lambda s: move(s, "empty", to="c"),
    )
    git(repo, "-c", "merge.directoryRenames=false", "merge", "other")
    assert [each.check for each in examine(store, fix=True).fixed] == ["misplaced", "duplicate"]
    assert shape(store) == [{"b": ["a"]}, {"c": [{"empty": ["new"]}]}]


@pytest.mark.parametrize("situation", ["no commit", "committed", "editing in a rebase"])
def test_outside_a_merge_it_says_so_and_changes_nothing(tree, repo, burr, situation):
    if situation != "no commit":
        commit(repo)
    if situation == "editing in a rebase":
        git(repo, "-c", "sequence.editor=sed -i.old s/^pick/edit/", "rebase", "-i", "--root")
    before = files(tree), git_state(repo)
    assert "has not stopped in a merge" in burr.refuses("merge")
    assert (files(tree), git_state(repo)) == before
    with pytest.raises(BurrError, match="not both"):
        burr_md.merge(tree, ours=True, theirs=True)


LINKED = {"a/note.md": "One\nTwo\n", "b/x.md": "x\n", "c/y.md": "y\n", "home.md": "[n](a/note.md)\n"}


def test_in_place_a_disputed_note_that_a_person_moves_is_staged_where_it_is(vault, repo):
    store = vault(LINKED)
    stop(repo, store, lambda s: move(s, "note", to="c"), lambda s: move(s, "note", to="b"))
    burr_md.merge(store)
    move(store, "note", to="root")
    assert burr_md.merge(store).disagreements == ()
    assert git(repo, "show", ":docs/note.md", ":docs/home.md") == "One\nTwo\n[n](note.md)\n"


@pytest.mark.parametrize("options", [[], ["--include-untracked"]])
def test_a_stashed_move_whose_new_file_was_never_added_is_a_move(vault, repo, options):
    store = vault(LINKED)
    commit(repo)
    move(store, "note", to="b")
    git(repo, "stash", *options)
    retype(repo / "docs/a/note.md", "Two", "Edited")
    git(repo, "commit", "-am", "work")
    git(repo, "stash", "pop", check=False)
    assert burr_md.merge(store).disagreements == ()
    assert git(repo, "show", ":docs/b/note.md") == read(store, "note").path.read_text() == "One\nEdited\n"


def test_doctor_mends_a_new_link_to_a_card_that_the_other_branch_moved(vault, repo):
    store = vault(LINKED)
    diverge(
        repo,
        store,
        lambda s: move(s, "note", to="c"),
        lambda _: write(repo / "docs/new.md", "[n](a/note.md)\n"),
    )
    git(repo, "merge", "other")
    assert examine(store, fix=True).problems == []
    assert read(store, "new").body == "[n](c/note.md)"


@pytest.mark.parametrize("is_target_removed", [False, True])
def test_a_link_that_the_sides_spell_differently_does_not_clash_with_an_edit_to_its_line(
    vault, repo, is_target_removed
):
    store = vault({**LINKED, "b/x.md": "Read [y](../c/y.md).\nMore text that stays.\n"})

    def theirs(store):
        edit(store, "x", replace="Read", with_text="Study")
        if is_target_removed:
            remove(store, "y")

    # From `c`, the link would still work as it was, but the first move has rewritten it.
    stop(repo, store, lambda s: (move(s, "x", to="root"), move(s, "x", to="c")), theirs)
    assert burr_md.merge(store).disagreements == ()
    assert read(store, "x").body.startswith("Study [y](y.md).")


def test_doctor_brings_a_child_along_and_mends_its_link_in_one_change(tree, repo):
    def theirs(store):
        path = os.path.relpath(read(store, "Later").path, read(store, "Flaky").path.with_suffix(""))
        add(store, "New", parent="Flaky", body=f"[it]({path})")

    diverge(repo, tree, lambda s: (move(s, "Flaky", to="Size"), move(s, "Later", to="Done")), theirs)
    git(repo, "merge", "other")
    before = files(tree)
    assert examine(tree, fix=True).problems == []
    assert [link.title for link in burr_md.links(tree, "New").links] == ["Later"]
    burr_md.undo(tree)
    assert files(tree) == before


@pytest.mark.parametrize("command", ["merge", "rebase", "cherry-pick"])
def test_doctor_reports_a_disagreement_that_git_did_not_see_until_the_next_commit(vault, repo, command):
    store = vault({"empty.md": "", "b.md": "B", "c.md": "C"})
    diverge(
        repo,
        store,
        lambda s: move(s, "empty", to="b"),
        lambda s: (remove(s, "empty"), edit(s, "c", body="2")),
    )
    git(repo, command, "other")
    (finding,) = examine(store).problems
    assert '"empty" was changed on one side and removed on the other' in finding.problem
    commit(repo)
    assert examine(store).problems == []


def test_doctor_joins_two_folders_of_a_card_that_each_side_emptied(store, repo):
    grow(store, [{"P": ["A"]}, "Q"])
    diverge(repo, store, lambda s: (remove(s, "A"), move(s, "P", to="Q")), lambda s: remove(s, "A"))
    git(repo, "merge", "other")
    assert len(list(store.root.glob("cards/**/p-*/.gitkeep"))) == 2
    assert examine(store, fix=True).problems == []
