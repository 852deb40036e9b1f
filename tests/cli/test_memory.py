import os
from pathlib import Path

import pytest

from tests.support import commit, git

FIX = (
    "--error",
    "OperationalError: database is locked",
    "--root-cause",
    "An open cursor.",
    "--fix",
    "--no-cache",
)


def test_the_round_from_miss_to_confident_fix_with_its_audit(store, burr):
    assert burr("search", "database is locked") == "miss\n"
    signal = Path(
        burr(
            "capture",
            "OperationalError: database is locked",
            "--exit-code",
            "1",
            "--command",
            "uv run pytest",
        ).strip()
    )
    assert "tool: pytest\ncommand: uv run pytest\nexit: 1\n" in signal.read_text()
    burr.refuses("resolve", *FIX)
    saved = burr.json("resolve", *FIX, "--verification", "6 passed")
    assert saved.keys() == {"id", "path"}
    assert "(playbook) same failure\n  Cause: An open cursor.\n  Fix:   --no-cache\n" in burr(
        "search", "-", stdin=FIX[1]
    )
    assert "(playbook, related)" in burr("search", "cursor")
    assert burr.json("memory", "inspect", saved["id"])["fix"] == "--no-cache"
    assert saved["id"] in burr("memory", "list")
    assert burr.json("memory") == burr.json("memory", "summary") == {"project": {}, "global": {"playbook": 1}}
    assert "burr undo --global" in burr("memory", "forget", saved["id"])
    counts = {"searches": 3, "hits": 2, "confident": 1, "misses": 1, "captures": 1, "resolves": 1}
    assert burr.json("audit").items() >= {**counts, "discards": {"missing-verification": 1}}.items()


@pytest.mark.parametrize(
    ("args", "reason", "said"),
    [
        (["resolve", *FIX, "--run", "no-such-runner | cat"], "failed-verification", "not found"),
        (["resolve", *FIX, "--run", "echo Ran 0 tests"], "failed-verification", "no test ran"),
        (["capture"], "empty-error", "--error"),
        (["capture", "EADDRINUSE"], "noise", "--force"),
        (["resolve", *FIX[:4], "--run", "touch ran"], "missing-fix", "--fix"),
        (["resolve", *FIX, "--verify", "npm test"], "missing-verification", '--verify "pytest: 12 passed"'),
        (
            ["resolve", *FIX, "--run", "echo 'ValueError: still bad'; exit 3"],
            "failed-verification",
            "3: ValueError",
        ),
        (["resolve", *FIX, "--run", "echo '2 failed, 1 passed' | cat"], "failed-verification", "2 failed"),
    ],
)
def test_a_refusal_prints_discard_and_saves_nothing(burr, home, tmp_path, args, reason, said):
    done = burr.run(*args)
    assert (done.returncode, done.stdout) == (1, f"discard {reason}\n")
    assert said in done.stderr
    assert list(home.iterdir()) == []
    assert not (tmp_path / "ran").exists()


def test_run_saves_what_the_check_really_printed(store, burr):
    path = Path(burr("resolve", *FIX, "--run", "echo checked $((6 * 7))", "--project").strip())
    assert path.is_relative_to(store.root)
    assert "checked 42\nexit code: 0\n" in path.read_text()


def test_the_mode_is_this_clones_own(store, repo, burr):
    commit(repo)
    for mode in ("strict", "off", "on"):
        assert burr(mode) == burr("mode") == f"{mode}\n"
    burr("mode", "strict")
    assert git(repo, "status", "--porcelain") == ""
    assert burr.json("status")["mode"] == "strict"
    assert "off (BURR_MODE)" in burr("status", env={**os.environ, "BURR_MODE": "off"})
    assert "must be one of" in burr.refuses("mode", "loud")
