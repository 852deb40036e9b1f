"""Resolving a signal by its name."""

import pytest

import burr_md
from burr_md import BurrError
from burr_md.memory.browsing import list_memory

ERROR = "Starting workers\nRuntimeError: the queue broker refused the lease"
FIX = {"cause": "Two workers share a name.", "fix": "Name each worker.", "verification": "5 passed"}


@pytest.fixture
def signal(store):
    return burr_md.capture(
        store, ERROR, stack="at lease (queue.js:4:1)", attempts=["Restarted"], title="Lease bug"
    )


@pytest.mark.parametrize("project", [False, True])
@pytest.mark.parametrize("keyword", ["signal", "error"])
@pytest.mark.parametrize("name", ["id", "title"])
def test_a_signal_that_is_named_is_closed_and_gives_the_error(store, signal, keyword, name, project):
    reference = signal.id if name == "id" else "lease bug"
    saved = burr_md.resolve(store, **{keyword: reference}, **FIX, project=project)
    assert [(note.kind, note.title) for note in list_memory(store)] == [("playbook", "Lease bug")]
    assert all(part in saved.path.read_text() for part in (ERROR, "queue.js:4:1", "Restarted"))
    assert burr_md.search(store, ERROR, same=True)[0].id == saved.id


def test_a_signal_closes_whatever_the_wording_and_the_playbook_answers_to_both(store, signal, burr):
    other = "OSError: address already in use by another listener"
    saved = burr.json(
        "resolve", signal.id, "--error", other, "--cause", "c", "--fix", "f", "--verify", "5 passed"
    )
    assert [note.kind for note in list_memory(store)] == ["playbook"]
    assert [burr_md.search(store, text, same=True)[0].id for text in (ERROR, other)] == [saved["id"]] * 2


def test_an_id_that_is_no_open_signal_is_refused_and_titles_nothing(store, signal):
    saved = burr_md.resolve(store, signal=signal.id, **FIX)
    with pytest.raises(BurrError, match="no open signal"):
        burr_md.resolve(store, signal.id, **FIX)
    with pytest.raises(BurrError, match="is a playbook"):
        burr_md.resolve(store, saved.id, **FIX)
    assert len(list_memory(store)) == 1


def test_a_title_that_two_signals_have_is_refused(store, signal):
    burr_md.capture(store, "KeyError: 'tenant_slug'", title="Lease bug")
    with pytest.raises(BurrError, match="ambiguous"):
        burr_md.resolve(store, signal="Lease bug", **FIX)
