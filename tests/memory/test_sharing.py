import pytest

import burr_md
from burr_md import BurrError
from burr_md.memory.browsing import forget, list_memory
from burr_md.memory.sharing import promote, share
from burr_md.recall.offering import fix_for
from tests.support import commit, files, git, retype


def resolve(store, error="OperationalError: database is locked", **more):
    return burr_md.resolve(
        store, error, cause="An open cursor.", fix="Close it.", verification="4 passed", **more
    )


def test_a_shared_playbook_is_redacted_again_and_shown_once(store):
    saved = resolve(store)
    saved.path.write_text(saved.path.read_text().replace("Close it.", "Ask ops@example.com."))
    copy = share(store, saved.id[:5])
    assert (copy.id, copy.path.is_relative_to(store.root)) == (saved.id, True)
    assert "Ask [EMAIL]." in copy.path.read_text()
    assert [hit.id for hit in burr_md.search(store, "database is locked")] == [saved.id]
    before = files(store)
    assert share(store, saved.id) == copy
    assert files(store) == before


@pytest.mark.parametrize("command", [share, promote])
def test_copies_that_have_diverged_are_one_hit_and_are_merged(store, command):
    own = resolve(store)
    team = share(store, own.id)
    for number in "12":
        retype(team.path, "\n\n## Verification", f" Team{number}.\n\n## Verification")
        retype(own.path, "\n\n## Fix", f" Mine{number}.\n\n## Fix")
        for query in ("database is locked", f"mine{number}", f"team{number}"):
            assert [hit.id for hit in burr_md.search(store, query)] == [own.id]
        assert command(store, own.id).id == own.id
        assert own.path.read_text() == team.path.read_text()
    assert "An open cursor. Mine1. Mine2.\n\n## Fix\n\nClose it. Team1. Team2.\n" in team.path.read_text()


def test_a_passage_that_both_copies_changed_is_kept_in_both_versions(store, notices):
    own = resolve(store)
    team = share(store, own.id)
    retype(team.path, "Close it.", "The team's fix.")
    retype(own.path, "Close it.", "My fix.")
    share(store, own.id)
    assert "## Fix\n\nThe team's fix.\nMy fix.\n" in team.path.read_text() == own.path.read_text()
    assert f"burr edit {own.id}" in notices[0]


def test_what_redaction_keeps_from_the_team_stays_in_ones_own_copy(store):
    own = resolve(store)
    team = share(store, own.id)
    retype(own.path, "An open cursor.", "Ask ops@example.com.")
    retype(team.path, "Close it.", "Close it twice.")
    share(store, own.id)
    assert own.path.read_text().replace("ops@example.com", "[EMAIL]") == team.path.read_text()
    assert "ops@example.com" in own.path.read_text()
    assert "twice" in own.path.read_text()


def test_in_a_fresh_clone_the_projects_commits_show_what_the_team_changed(store, repo, tmp_path):
    own = resolve(store)
    team = share(store, own.id)
    commit(repo)
    retype(team.path, "Close it.", "The team's better fix.")
    commit(repo)
    git(tmp_path, "clone", str(repo), "clone")
    share(burr_md.open_store(tmp_path / "clone"), own.id)
    assert own.path.read_text() == team.path.read_text()


def test_promote_takes_an_id_a_path_or_the_newest(store):
    with pytest.raises(BurrError, match="no playbook"):
        promote(store)
    saved = [
        resolve(store, f"Error: {thing} is locked", project=True) for thing in ("cache", "queue", "table")
    ]
    assert promote(store).id == saved[2].id
    assert promote(store, saved[0].id).id == saved[0].id
    assert promote(store, str(saved[1].path.relative_to(store.root.parent))).path.is_relative_to(
        store.home.root
    )


def test_forgetting_can_be_undone_and_takes_no_cards(store):
    saved, card = resolve(store), burr_md.add(store, "Card")
    with pytest.raises(BurrError, match="no playbook or signal"):
        forget(store, card.id)
    forget(store, saved.id)
    assert list_memory(store) == []
    burr_md.undo(store.home)
    assert saved.path.exists()


@pytest.mark.parametrize("query", ["libfoo", "ImportError", "ImportError: libfoo.so.3: cannot open it"])
def test_the_teams_correction_of_a_shared_playbook_is_what_is_shown(store, query):
    error = "ImportError: libfoo.so.3: cannot open it"
    saved = burr_md.resolve(store, error, cause="c", fix="Install libfoo2.", verification="3 passed")
    path = share(store, saved.id).path
    path.write_text(path.read_text().replace("libfoo2.", "the newer one, from the backports."))
    assert [hit.path for hit in burr_md.search(store, query)] == [path]
    assert "backports" in fix_for(store, error, "python app.py").record.fix
