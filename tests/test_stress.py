"""Small, seeded runs of the stress benchmark."""

import pytest

from benchmarks import stress
from benchmarks.teams import branches, homes
from tests.support import first_and_slow

# The stress script forks, which Python warns of in a test runner that has threads.
pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")


def test_many_writers_lose_nothing_and_readers_see_no_half_of_a_change():
    assert stress.many_writers(writers=4, changes=10).keys() == {"reads"}


def test_sudden_death_leaves_every_change_whole_or_absent():
    assert stress.sudden_deaths(30).keys() <= {"killed before it landed", "killed after it landed"}


@pytest.mark.slow
def test_no_editors_save_is_lost():
    tally = stress.beside_editors(600)
    assert (tally["lost"], tally["saves"], tally["rounds of commands done"] > 0) == (0, 600, True)


def test_damaged_history_costs_no_note():
    assert stress.damaged_history(every=7).keys() == {"set aside", "harmless"}


@pytest.mark.parametrize("in_place", first_and_slow([False, True]))
@pytest.mark.parametrize("operation", first_and_slow(["merge", "rebase"]))
def test_random_branches_end_as_the_model_says_or_are_reported(operation, in_place):
    tally = branches.merge_pairs(5, len(operation) + 2 * in_place, operation, in_place=in_place)
    assert {"git stopped", "agreeing, as the model says"} <= tally.keys() <= branches.GOOD


def test_three_homes_that_are_killed_while_they_sync_end_the_same():
    assert {"writes", "syncs"} <= homes.three_homes(12).keys() <= homes.GOOD
