import pytest

import burr_md
from burr_md import BurrError
from burr_md.memory.browsing import forget, list_memory
from burr_md.memory.sharing import promote, share
from burr_md.recall.offering import fix_for
from tests.support import files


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


def test_sharing_never_overwrites_a_copy_whose_fix_has_changed(store):
    copy = share(store, resolve(store).id)
    copy.path.write_text(copy.path.read_text().replace("Close it.", "The team's better fix."))
    assert share(store, copy.id).id != copy.id
    assert "better fix" in copy.path.read_text()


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
