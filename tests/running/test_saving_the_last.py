"""Fail, fix, pass, and save with nothing pasted."""

import sys
from pathlib import Path

import pytest

import burr_md
from burr_md.memory.records import read_record
from burr_md.store.notes.document import Document
from tests.support import commit, git, git_state, write

BROKEN = "row = {}\ntotal = row['unit_price']\nprint('1 passed')\n"
MENDED = BROKEN.replace("row['unit_price']", "row.get('unit_price', 0)")
CHECK = ("run", "--", sys.executable, "cart.py")
SAVE = ("resolve", "--last", "--cause", "Old rows have no price.")


@pytest.fixture(autouse=True)
def code(repo):
    write(repo / "cart.py", BROKEN)
    write(repo / "notes.txt", "one\n")
    commit(repo)


def saved(burr, *more):
    return read_record(Document(Path(burr.json(*SAVE, *more)["path"]).read_bytes()), "")


def test_a_fix_is_saved_from_the_two_runs_and_comes_back_in_another_project(burr, repo, tmp_path):
    write(repo / "notes.txt", "edited before the failure\n")
    before = git_state(repo)
    failed = burr.run(*CHECK)
    assert (failed.returncode, failed.stderr.splitlines()[-1]) == (1, "KeyError: 'unit_price'")
    write(repo / "cart.py", MENDED)
    burr("run", "touch", "made.bin")
    burr("run", "ls")
    assert (
        burr.run(*CHECK).stderr
        == 'burr: It passes now. To save the fix: burr resolve --last --cause "why it failed"\n'
    )
    assert burr.run(*CHECK).stderr == ""
    write(repo / "notes.txt", "edited after the pass\n")
    record = saved(burr)
    assert git_state(repo) == before
    assert record.error.endswith("KeyError: 'unit_price'")
    assert record.verification.endswith("cart.py\n1 passed\nexit code: 0")
    assert record.fix == (
        "```sh\ntouch made.bin\n```\n\n```diff\n--- a/cart.py\n+++ b/cart.py\n@@ -1,3 +1,3 @@\n row = {}\n"
        "-total = row['unit_price']\n+total = row.get('unit_price', 0)\n print('1 passed')\n```"
    )

    other = write(tmp_path / "billing/cart.py", BROKEN).parent
    again = burr.run(*CHECK, cwd=other)
    assert (again.returncode, again.stdout) == (1, "")
    assert all(
        part in again.stderr for part in ("Old rows have no price.", "+total = row.get", "proof run by burr")
    )
    write(other / "cart.py", MENDED)
    assert "counts for" in burr.run(*CHECK, cwd=other).stderr
    (hit,) = burr.json("search", "KeyError: 'unit_price'")["results"]
    assert (hit["proof"], hit["worked"], hit["outdated"]) == ("run", 1, [])


def test_a_fix_that_was_committed_or_made_in_an_untracked_file_is_seen(burr, repo):
    write(repo / "new.txt", "a\nb\n")
    burr.run(*CHECK)
    write(repo / "cart.py", MENDED)
    write(repo / "new.txt", "a\nc\n")
    git(repo, "rm", "notes.txt")
    commit(repo)
    burr(*CHECK)
    fix = saved(burr).fix
    assert all(part in fix for part in ("+total = row.get", " a\n-b\n+c", "-one"))


def test_a_fix_in_words_keeps_the_changes_and_what_was_tried_as_context(burr, repo):
    burr.run(*CHECK)
    write(repo / "notes.txt", "a first try\n")
    burr.run(*CHECK)
    write(repo / "cart.py", MENDED)
    burr(*CHECK)
    record = saved(burr, "--fix", "Give the price a default.")
    assert record.fix == "Give the price a default."
    assert record.context.index("+total = row.get") < record.context.index("+a first try")


def test_no_secret_is_written_anywhere(burr, repo, home):
    token = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    write(repo / "cart.py", f"print('{token}')\n{BROKEN}")
    write(repo / ".env", "WORD=plainword\n")
    burr.run(*CHECK, token)
    write(repo / "cart.py", f"print('{token}')\n{MENDED}")
    write(repo / ".env", "WORD=plainword2\n")
    burr("run", "touch", "-c", f"x={token}")
    burr(*CHECK, token)
    assert "Changed `.env`." in saved(burr).fix
    stored = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert token.encode() not in stored
    assert b"plainword" not in stored


def test_last_is_refused_until_there_is_a_failure_a_pass_and_a_fix(burr, repo, tmp_path):
    assert "No command has failed" in burr.refuses(*SAVE)
    flaky = ("run", "sh", "-c", f"cat {tmp_path}/result || {{ echo Error: the fixture is absent; exit 1; }}")
    burr.run(*flaky)
    assert "has not passed" in burr.refuses(*SAVE, "--fix", "f")
    write(tmp_path / "result", "no tests ran in 0.01s\n")
    assert burr.run(*flaky).stderr == ""
    assert "has not passed" in burr.refuses(*SAVE, "--fix", "f")
    write(tmp_path / "result", "2 passed\n")
    assert "--fix" in burr.run(*flaky).stderr
    assert "saw no command" in burr.refuses(*SAVE)
    assert "No command has failed" in burr.refuses(*SAVE, "--fix", "f", cwd=tmp_path)
    assert saved(burr, "--fix", "Make the fixture.").fix == "Make the fixture."


def test_a_slip_between_the_failure_and_the_pass_is_not_what_is_saved(burr, repo, store):
    burr.run(*CHECK)
    burr.run("run", "ls", "no-such-file")
    write(repo / "cart.py", MENDED)
    burr(*CHECK)
    saved = burr_md.resolve(store, cause="Old rows.", last=True)
    assert "title: \"KeyError: 'unit_price'\"" in saved.path.read_text()


def test_an_interrupted_command_is_no_failure(burr):
    assert burr.run("run", "sh", "-c", "echo Error: interrupted; kill -INT $$").returncode == -2
    assert "No command has failed" in burr.refuses(*SAVE)


def test_a_slip_after_the_pass_is_put_behind_by_running_the_check_again(burr, repo):
    burr.run(*CHECK)
    write(repo / "cart.py", MENDED)
    burr(*CHECK)
    burr.run("run", "no-such-program")
    assert "run that command again" in burr.run(*SAVE).stderr
    burr(*CHECK)
    assert "unit_price" in saved(burr).error


@pytest.mark.parametrize("mended", [MENDED, f"import os\n{MENDED}"])
def test_a_fix_is_not_outdated_when_the_same_fault_comes_back(burr, repo, store, mended):
    def outdated(code):
        write(repo / "cart.py", code)
        return burr_md.search(store, "KeyError: 'unit_price'")[0].outdated

    burr.run(*CHECK)
    write(repo / "cart.py", mended)
    burr(*CHECK)
    burr(*SAVE)
    assert outdated(BROKEN) == outdated(BROKEN.replace("\n", "\r\n")) == outdated(mended) == ()
    assert outdated(f"{mended}# More.\n") == outdated("total = 0\n") == ("cart.py has changed",)
