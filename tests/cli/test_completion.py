import os
import subprocess
import sys

import pytest

import burr_md
from tests.support import write


def offers(line):
    """What Bash is given when Tab is pressed at the end of `line`."""
    words = {
        "COMP_WORDS": line,
        "COMP_CWORD": str(len(line.split(" ")) - 1),
        "_BURR_COMPLETE": "complete_bash",
    }
    done = subprocess.run(
        [sys.executable, "-m", "burr_md"], env=os.environ | words, capture_output=True, text=True
    )
    assert done.stderr == ""
    return done.stdout.strip().splitlines()


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("burr read bu", ["Bugs"]),
        ("burr move Bugs --to fl", ["'Flaky test'"]),
        ("burr list --tag d", ["db", "db/pool"]),
        ("burr add x --template ", ["bug", "decision", "meeting", "runbook"]),
    ],
)
def test_the_shell_completes_cards_tags_and_templates(store, line, expected):
    burr_md.add(store, "Bugs", tags=["db/pool", "ui"])
    burr_md.add(store, "Flaky test")
    write(store.root / "templates/meeting.md", "")
    assert offers(line) == expected


def test_a_title_that_a_shell_would_run_is_offered_as_its_id(store):
    card = burr_md.add(store, "Run $(date)")
    assert offers("burr read run") == [card.id]
