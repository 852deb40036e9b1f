import pytest

from tests.runtime.agent import ERROR, PASSED, call, confidence, edit, kinds, playbook


def do(deed):
    if isinstance(deed, str):
        call("s", deed)
    else:
        edit("s", *deed)


DIFF = "```diff\n--- a/settings.py\n+++ b/settings.py\n@@ -1 +1 @@\n-USE_TZ = False\n+USE_TZ = True\n```"
FIXES = [  # the fix, a way to apply it, and something else
    ("Run `pip install psycopg`.", "python -m pip install psycopg", "pip install requests"),
    ("Install psycopg with pip.", "pip install psycopg", "pip uninstall -y psycopg"),
    ("Run npm install --legacy-peer-deps", "npm install --legacy-peer-deps", "npm install"),
    ("`rm -rf node_modules && npm ci`", "rm -rf node_modules && npm ci", "npm ci"),
    ("Upgrade webpack, or run `nvm use 16`.", "nvm use 16", "nvm use 20"),
    (
        "Set `USE_TZ = True` in `settings.py`.",
        ("settings.py", "USE_TZ = True"),
        ("settings.py", "DEBUG = True"),
    ),
    ("Set USE_TZ in settings.py.", ("settings.py", "USE_TZ = True"), ("settings.py", "DEBUG = True")),
    (DIFF, ("settings.py", "USE_TZ = True"), ("settings.py", "USE_TZ = None")),
]


@pytest.mark.parametrize(("fix", "applied", "other"), FIXES)
def test_a_fix_is_blamed_only_once_it_has_been_applied(store, fix, applied, other):
    saved = playbook(store, fix=fix)
    call("s", "pytest", ERROR, "failed")
    for deed, expected in ((other, 0.8), (applied, 0.65)):
        do(deed)
        call("s", "pytest", ERROR, "failed")
        assert confidence(store, saved.id) == expected


def test_a_fix_too_vague_to_recognise_is_never_blamed(store):
    saved = playbook(store, fix="Install it.")
    call("s", "pytest", ERROR, "failed")
    do("pip install something")
    call("s", "pytest", ERROR, "failed")
    assert confidence(store, saved.id) == 0.8


@pytest.mark.parametrize(
    ("deed", "expected", "learned"),
    [("pip install psycopg", 0.85, []), ("pip install requests", 0.8, ["candidate"]), ("ls", 0.8, [])],
)
def test_a_pass_is_credited_to_the_fix_only_if_that_is_what_was_done(store, deed, expected, learned):
    saved = playbook(store, fix="Run `pip install psycopg`.")
    call("s", "pytest", ERROR, "failed")
    do(deed)
    call("s", "pytest", PASSED)
    assert (confidence(store, saved.id), kinds(store, "candidate")) == (expected, learned)


def is_learned(store, error, *deeds, check="npm test"):
    call("s", check, error, "failed")
    for deed in deeds:
        do(deed)
    call("s", check, PASSED)
    return kinds(store, "candidate") == ["candidate"]


@pytest.mark.parametrize(
    "error",
    [
        "SyntaxError: Unexpected token '<'",
        "SyntaxError: expected ':'",
        "TypeError: expected str, bytes or os.PathLike object, not NoneType",
        "ModuleNotFoundError: No module named 'assertpy'",
        "src/a.c:3:9: error: expected declaration specifiers before numeric constant",
        "src/a.ts(3,9): error TS2554: Expected 2 arguments, but got 1.",
        "KeyError: 0",
        "MemoryError",
    ],
)
def test_every_real_error_can_become_a_candidate(store, error):
    assert is_learned(store, error, ("src/app.js", "x"))


@pytest.mark.parametrize(
    "error",
    [
        "E   assert 3 == 4",
        "AssertionError [ERR_ASSERTION]: Expected values to be strictly equal",
        "org.opentest4j.AssertionFailedError: expected: <3> but was: <4>",
        "    sum_test.go:9: total of prices: got 3, want 4",
        "  expected the basket total to equal four",
        "NotImplementedError: totals are still to write",
    ],
)
def test_a_failed_assertion_is_ordinary_work(store, error):
    assert not is_learned(store, error, ("src/app.js", "x"))


FLAKY = "Error: connect ECONNRESET while reading the socket"


@pytest.mark.parametrize(
    "deed",
    [
        ("README.md", "Typo"),
        ("docs/guide.rst", "Typo"),
        (".github/workflows/ci.yml", "on: push"),
        "echo done >> CHANGELOG",
        "git add -A && git commit -m wip",
        "burr add 'Flaky test'",
        "python -m pip list",
    ],
)
def test_a_flaky_check_that_passes_after_paperwork_teaches_nothing(store, deed):
    assert not is_learned(store, FLAKY, deed)


def test_paperwork_counts_where_the_failure_is_about_it(store):
    assert is_learned(
        store, "FileNotFoundError: No such file or directory: 'README.md'", ("README.md", "# App")
    )


def test_a_commit_can_cure_a_pull(store):
    error = "error: Your local changes would be overwritten by merge"
    assert is_learned(store, error, "git commit -am wip", check="git pull")


def test_a_lesson_leaves_out_the_paperwork_beside_the_cure(store):
    call("s", "pytest", ERROR, "failed")
    do(("README.md", "Typo"))
    do("pip install psycopg")
    assert "--fix 'Ran `pip install psycopg`.'" in call("s", "pytest", PASSED)


def test_under_burr_run_a_fix_is_told_once_and_counted_once(store, repo, burr):
    def check():
        done = burr.run("run", "--", "sh", "check.sh")
        status = "failed" if done.returncode else "completed"
        return done.stderr, call("s", "burr run -- sh check.sh", done.stdout + done.stderr, status)

    saved = playbook(store, fix="Run `touch installed`.")
    (repo / "check.sh").write_text(f"test -e installed && exit\ncat <<'E'\n{ERROR}\nE\nexit 1")
    printed, told = check()
    assert ("touch installed" in printed, told) == (True, "")
    burr("run", "touch", "installed")
    do("burr run touch installed")
    printed, told = check()
    assert ("It passes now" in printed, told, confidence(store, saved.id)) == (True, "", 0.85)


def test_a_command_under_burr_run_is_the_command_itself(store):
    call("s", "pytest", ERROR, "failed")
    do("burr run -- pip install psycopg")
    assert "--fix 'Ran `pip install psycopg`.'" in call("s", "burr run -- pytest", PASSED)
