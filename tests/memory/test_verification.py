import pytest

from benchmarks.recall import misjudged, read_rows
from burr_md.memory.verification import missing_evidence, proof_in
from burr_md.memory.verification.output import hides_failure
from tests.support import ROOT


@pytest.mark.parametrize(
    "text",
    [
        "12 passing",
        "Ran 12 tests in 0.4s OK",
        "ok example.com/pkg 0.02s",
        "Tests run: 12, Failures: 0, Errors: 0",
        "12 examples, 0 failures",
        "exit code: 0",
        "failed before the fix, now 12 passed",
        "reproduced with the March report; gone after the change",
        "the crash no longer reproduces",
        "the KeyError is gone, 12 passed",
        "Tests: 1 todo, 12 passed, 13 total",
        "✖ 3 problems (0 errors, 3 warnings)",
        "12 passed, including the error handling tests",
        "?   \texample.com/cmd\t[no test files]\nok  \texample.com/pkg\t0.02s",
        "ERROR:app:retrying\nTraceback (most recent call last):\nValueError: x\n..\n2 passed in 0.1s",
    ],
)
def test_evidence_of_success_is_accepted(text):
    assert missing_evidence(text) is None


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("npm test", "does not say how"),
        ("no tests passed", "no test ran"),
        ("not all tests pass", "denies"),
        ("I hope the tests pass", "hope"),
        ("3 passed, 2 errors", '"2 errors"'),
        ("reproduced, not fixed", "denies"),
        ("5 passed, exit code: 1", '"exit code: 1"'),
        ("Ran 0 tests OK", "no test ran"),
        ("12 passed before, now 2 failed", '"2 failed"'),
        ("2 failed before the timeout, 12 passed", '"2 failed"'),
        ("a\nb\n12 passed\nerror: could not link", "failure"),
        ("12 passed, bug still happens", "still happens"),
        ("12 passed before the fix", "before the"),
        ("expected 200 OK, got 500", "got 500"),
        ('{"passed": false}', "false"),
        ("ok  \tex.com/a\t0.02s\n# ex.com/b\nb/x.go:3:2: undefined: foo", "failure"),
        ("9 passed 2 failed 0 skipped", "2 failed"),
        (" ", "none was given"),
        ("Nobody ran it, 0 errors", "denies"),
        ("ran the suite", "does not say how"),
        ("updated the import path", "does not say how"),
        ("if the cache is empty the tests pass", "hope"),
    ],
)
def test_a_refusal_says_what_is_missing(text, reason):
    assert reason in missing_evidence(text)


@pytest.mark.parametrize(
    ("text", "proof"),
    [
        ("===== 8 passed in 0.31s =====", "output"),
        ("Ran 12 tests in 0.4s\n\nOK", "output"),
        ("test result: ok. 3 passed; 0 failed; 0 ignored", "output"),
        ("ok  \texample.com/pkg\t0.02s", "output"),
        ("All checks passed!", "output"),
        ("git push succeeded", "stated"),
        ("exit code: 0", "stated"),
        ("all tests pass", "stated"),
        ("Tests pass even if the cache is empty", "stated"),
        ("failed before the fix, now 12 passed", "stated"),
        ("Checked by hand on staging", "stated"),
        ("Ran the import again and the totals match", "stated"),
        ("The chart renders now", "stated"),
    ],
)
def test_only_a_runners_own_lines_are_more_than_a_statement(text, proof):
    assert (missing_evidence(text), proof_in(text)) == (None, proof)


def test_of_the_development_texts_few_are_misjudged_and_none_that_a_real_run_printed():
    rows = [row for path in ROOT.glob("benchmarks/data/development/verify-*") for row in read_rows(path)]
    wrong = misjudged(rows)
    assert len(wrong) <= len(rows) // 100
    assert "run" not in {row["source"] for row in wrong}


@pytest.mark.parametrize(
    ("output", "failed"),
    [
        ("tests/test_app.py ........ [100%]\n\n===== 8 passed in 0.31s =====", False),
        ("Tests run: 12, Failures: 0, Errors: 0", False),
        ("ValueError: logged by a passing test\n2 passed in 0.1s", False),
        ("no tests ran in 0.01s", False),
        ("tests/test_app.py ..F [100%]\n1 failed, 2 passed in 0.1s", True),
        ("make: *** [Makefile:3: all] 2", True),
        ("Traceback (most recent call last):\nKeyError: 'id'", True),
    ],
)
def test_a_piped_check_has_failed_only_if_its_end_says_so(output, failed):
    assert hides_failure(output) is failed
