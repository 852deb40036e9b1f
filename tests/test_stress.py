"""Small, seeded runs of the stress benchmark."""

import pytest

from benchmarks import stress

# The stress script forks, which Python warns of in a test runner that has threads.
pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")


def test_many_writers_lose_nothing_and_readers_see_no_half_of_a_change():
    assert stress.many_writers(writers=4, changes=10).keys() == {"reads"}


def test_sudden_death_leaves_every_change_whole_or_absent():
    assert stress.sudden_deaths(30).keys() <= {"killed before it landed", "killed after it landed"}


def test_no_editors_save_is_lost():
    tally = stress.beside_editors(600)
    assert (tally["lost"], tally["saves"], tally["rounds of commands done"] > 0) == (0, 600, True)


def test_damaged_history_costs_no_note():
    assert stress.damaged_history(every=7).keys() == {"set aside", "harmless"}


def test_branches_that_add_edit_reorder_and_archive_merge_cleanly():
    assert stress.merges(15, stress.NEVER_CONFLICT) == {"clean": 15}


def test_branches_that_also_move_and_remove_lose_no_card():
    assert stress.merges(15, stress.MIXED).keys() <= {"clean", "conflicted"}
