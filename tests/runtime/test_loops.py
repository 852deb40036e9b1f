import pytest

from benchmarks.loops import tally
from burr_md import BurrError, LoopDetector
from burr_md.runtime.shell import is_read_only

FAIL = "ValueError: bad row"
DRAWS = ((17871, "011CXk4z9w"), (17886, "011CZp7q2m"), (17901, "011Crr8t5y"))

WORDS = "make cargo gradle tox yarn bundle mix sbt zig meson bazel rake".split()


def sh(command, output="", status="completed"):
    return "Bash", {"command": command}, output, status


def fails(command="pytest", output=FAIL):
    return sh(command, output, "failed")


def edit(n=0, status="completed"):
    return (
        "Edit",
        {"file_path": "a.py", "old_string": f"x{n}"},
        "not found" if status == "failed" else "",
        status,
    )


def replay(steps):
    detector, verdicts = LoopDetector(), []
    for tool, args, output, status in steps:
        verdicts.append(detector.evaluate_action(tool, args))
        detector.record_action(tool, args, output, status)
    return verdicts


BLOCKED = {
    "twice alike": [fails()] * 3,
    "looking between": [
        fails(),
        sh("ls -la"),
        fails(),
        sh("cat a.py | grep x"),
        ("Read", {"path": "a"}, "", "completed"),
        fails(),
    ],
    "times and ids differ": [
        fails(output=f"10:0{n}:00 pid {n}1 at 0x7f{n}: {FAIL} in 0.{n}s") for n in range(3)
    ],
    **{
        noise: [
            fails("cd nope", noise.format(n=n, id=name) + " cd: nope: no such folder") for n, name in DRAWS
        ]
        for noise in (
            "/bin/bash: line {n}:",
            "bash: line 1: {n} Killed",
            "sh: {n}:",
            "(eval):{n}:",
            "Cell In[{n}], line 1\n",
            "(node:{n})",
            "worker[{n}]:",
            "Process Group PGID: {n}\n",
            '{{"requestId": "r{n}"}}',
            "req_{id}",
            "attempt {n}:",
            "build/tmp{n}_x.o:",
            "C:\\Users\\dev\\AppData\\Local\\Temp\\{n}.ps1:",
        )
    },
    "lines interleave": [fails(output="out\nerr"), fails(output="err\nout"), fails()],
    **{
        command: [fails(command)] * 3
        for command in (
            "pytest tests/health/test_api.py",
            "go test ./internal/http",
            "make > a.log 2>&1; tail a.log",
        )
    },
    "more ways of looking": [
        fails(),
        sh("git -C . branch"),
        fails(),
        sh("find . | xargs grep x; python --version"),
        fails(),
    ],
    "a failed edit": [edit(status="failed")] * 3,
    "failed edits between": [
        edit(0, "failed"),
        edit(1, "failed"),
        edit(0, "failed"),
        edit(2, "failed"),
        edit(0, "failed"),
    ],
    "a cycle": [fails("make a"), fails("make b")] * 2 + [fails("make a")],
    "other descriptions": [
        ("bash", {"command": "make", "description": str(n)}, FAIL, "failed") for n in range(3)
    ],
}


@pytest.mark.parametrize("steps", BLOCKED.values(), ids=BLOCKED)
def test_the_third_try_of_what_failed_twice_with_nothing_changed_is_blocked(steps):
    *earlier, last = replay(steps)
    assert not any(verdict.blocked for verdict in earlier)
    assert (last.blocked, last.warned, 70 <= last.score <= 100) == (True, True, True)
    assert "2 times" in last.reasons[0]
    assert last.suggested_action


ALLOWED = {
    "test, edit, test": [fails(), edit(1), fails(), edit(2), fails()],
    **{
        change: [fails(), fails(), sh(change), fails()]
        for change in (
            "sed -i s/a/b/ a.py",
            "pip install x",
            "./unknown",
            "echo a > a.py",
            "git stash",
            "sleep 5",
        )
    },
    **{
        tool: [fails(), fails(), (tool, {}, "", "completed"), fails()]
        for tool in ("search_replace", "mcp__db__get_or_create")
    },
    "another folder": [fails(), fails(), sh("cd backend"), fails()],
    "a longer timeout": [
        ("Bash", {"command": "make", "timeout": n}, "timed out", "failed") for n in (1, 1, 9)
    ],
    "reading first": [
        *[("Edit", {"file_path": "a"}, "File has not been read yet", "failed")] * 2,
        ("Read", {"file_path": "a"}, "", "completed"),
        ("Edit", {"file_path": "a"}, "", "completed"),
    ],
    "a size that shrinks": [fails(output=f"bundle of {n}00000 bytes is too large") for n in (5, 4, 3)],
    "not ready": [fails("psql -c 'select 1'", "the database system is starting up")] * 5,
    "an unknown tool": [fails(), fails(), ("mcp__db__migrate", {}, "", "completed"), fails()],
    "a command that failed halfway": [fails(), fails(), fails("npm install", "half done"), fails()],
    **{
        progress: [fails(output=progress.format(n)) for n in range(9, 0, -1)]
        for progress in (
            "{} failed",
            "Failures: {}",
            "rows.csv:{}: bad date",
            "load.sh: line {}: oops",
            "test_case{} failed",
        )
    },
    **{
        poll: [fails(poll)] * 6
        for poll in (
            "sleep 2 && ./ready",
            "curl -f localhost:8080/up",
            "./healthcheck.sh",
            "gh run view 7 --exit-status",
        )
    },
    "waiting for a job": [sh("(make; touch done) &"), *[fails("ls done", "ls: no such file")] * 4],
    "git status": [sh("git status", "clean")] * 5,
    "greps with no match": [fails("grep -rn x src", "Exit code 1")] * 5,
}


@pytest.mark.parametrize("steps", ALLOWED.values(), ids=ALLOWED)
def test_work_is_never_blocked(steps):
    assert not any(verdict.blocked or verdict.score >= 70 for verdict in replay(steps))


@pytest.mark.parametrize(
    "steps",
    [
        [
            fails(f"pip install foo==1.{n}", f"No matching distribution found for foo==1.{n}")
            for n in range(8)
        ],
        [step for n in range(6) for step in (edit(n), fails())],
        [
            step
            for n in range(6)
            for step in (edit(n), fails(output=f'{"debug " * n}\n  File "a.py", line {n}, in f\n{FAIL}'))
        ],
        [step for n in range(6) for step in (edit(n), fails(output="here\n" * n + "KeyError: 0"))],
        [fails(word, f"{word} went wrong") for word in WORDS],
        [step for word in WORDS for step in (sh("ls " + word), fails(word, f"{word} went wrong"))],
        [("Read", {"path": word}, f"no {word}", "failed") for word in WORDS],
    ],
    ids=[
        "near repeats",
        "stall",
        "stall with prints",
        "terse stall",
        "streak",
        "streak with looking",
        "streak of reads",
    ],
)
def test_going_nowhere_is_warned_of_but_not_at_once(steps):
    verdicts = replay(steps)
    assert (verdicts[-1].warned, verdicts[-1].blocked) == (True, False)
    assert not any(verdict.warned for verdict in verdicts[:4])


@pytest.mark.parametrize(
    "steps",
    [
        [step for n in range(9, 0, -1) for step in (edit(n), fails(output=f"{FAIL}\n{n} failed"))],
        [step for word in WORDS for step in (fails(word, f"{word} went wrong"), sh(f"setup {word}"))],
        [fails(f"curl localhost/{word}", word) for word in WORDS] + [sh("make")],
    ],
    ids=["fewer tests fail", "successes between", "polling"],
)
def test_getting_somewhere_is_not_warned_of(steps):
    assert not any(verdict.warned for verdict in replay(steps))


@pytest.mark.parametrize("relief", [lambda d: d.record_action(*edit()), lambda d: d.record_user_message()])
def test_a_change_or_a_word_from_the_user_lifts_a_block(relief):
    detector = LoopDetector()
    for _ in range(2):
        detector.record_action(*fails())
    assert detector.evaluate_action(*fails()[:2]).blocked
    relief(detector)
    assert not detector.evaluate_action(*fails()[:2]).blocked


def test_with_auto_record_a_call_of_unknown_outcome_counts_as_a_repeat_and_as_a_change():
    detector = LoopDetector(auto_record=True)
    verdicts = [detector.evaluate_action(*edit()[:2]) for _ in range(5)]
    assert (verdicts[-1].warned, verdicts[-1].blocked) == (True, False)
    for _ in range(2):
        detector.evaluate_action(*fails()[:2])
        detector.record_action(*fails())
    assert detector.evaluate_action(*fails()[:2]).blocked
    detector.evaluate_action(*edit(1)[:2])
    assert not detector.evaluate_action(*fails()[:2]).blocked


def test_an_unknown_status_is_refused():
    with pytest.raises(BurrError, match="status"):
        LoopDetector().record_action("shell", {"command": "x"}, "", "ok")


@pytest.mark.parametrize(
    ("command", "harmless"),
    [
        ("cd src && grep -n 'a > b' x.py 2>/dev/null | head", True),
        ("sed -n 1,9p a.py; git log -3", True),
        ("find . -name '*.pyc' -delete", False),
        ("cat a >> b", False),
        ("awk -i inplace 1 a", False),
        ("git branch -D x", False),
        ("git diff --output=a.patch", False),
        ("ls $(make)", False),
        ("ls | xargs rm", False),
        ("echo 'unclosed", False),
    ],
)
def test_only_what_is_known_to_be_harmless_is_read_only(command, harmless):
    assert is_read_only(command) == harmless


def test_the_benchmark_counts_a_block_as_catching_a_loop():
    steps = [
        dict(zip(("tool", "args", "output", "status"), step, strict=True)) for step in BLOCKED["a cycle"]
    ]
    tallies = tally([{"loop_at": 4, "stall": None, "steps": steps}])
    assert (tallies["burr"]["loops blocked"], tallies["three in a row"]["loops blocked"]) == (1, 0)
