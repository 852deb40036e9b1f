"""What can be tried of macOS and Windows without them: their paths, and burr's side of their ways."""

import os
import stat
from pathlib import PureWindowsPath
from types import SimpleNamespace

import pytest

import burr_md
from burr_md.setup.config import set_setting
from burr_md.setup.wiring.installs import recorded_as, recording
from burr_md.store.layout import disk, systems
from burr_md.store.layout.stamps import NO_STAMP, stamp_from
from tests.support import commit, git, write


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(systems, "IS_WINDOWS", True)


def test_a_windows_path_is_spelled_as_git_prints_it():
    file = PureWindowsPath(r"C:\Users\Me\Shop\.burr\cards\a.md")
    assert systems.git_path(file, PureWindowsPath("c:/users/me/shop")) == ".burr/cards/a.md"


def test_auto_commit_takes_a_name_that_git_spells_in_another_form(store, repo, cards, monkeypatch):
    monkeypatch.setattr(systems, "IS_MAC", True)
    monkeypatch.setattr(systems, "flush_drive", lambda _: None)
    write(cards / "Cafe\u0301.md", "Text")
    commit(repo)
    git(repo, "config", "user.name", "Test")
    git(repo, "config", "user.email", "test@example.com")
    set_setting(store.home, "autoCommit", True)
    write(cards / "café.md", "As git on macOS would list the file")
    burr_md.edit(store, str(cards / "Cafe\u0301.md"), append="More")
    assert "café.md" in git(repo, "show", "--name-only")


def test_a_project_is_found_among_the_installs_under_another_spelling(store, repo, tmp_path):
    with recording(store.home, str(repo)) as install:
        install.hosts = ["claude"]
    assert recorded_as(store.home, f"{repo}{os.sep}..{os.sep}{repo.name}") == str(repo)


def test_on_windows_a_file_that_is_held_open_for_a_moment_is_replaced(windows, tmp_path, monkeypatch):
    refusals, replace = [PermissionError()] * 2, os.replace

    def held_open(source, target):
        if refusals:
            raise refusals.pop()
        replace(source, target)

    monkeypatch.setattr(os, "replace", held_open)
    disk.replace_file(file := write(tmp_path / "a", "old"), b"new")
    assert file.read_bytes() == b"new"


def test_on_windows_read_only_files_are_made_deletable(windows, tmp_path):
    (file := write(tmp_path / "history/objects/a", "")).chmod(stat.S_IREAD)
    systems.make_deletable(tmp_path / "history")
    assert file.stat().st_mode & stat.S_IWRITE


def test_on_windows_an_old_file_that_has_just_been_written_has_no_stamp_yet(windows):
    now = 1_800_000_000_123_456_789
    status = SimpleNamespace(st_mtime_ns=now - 1000, st_ctime_ns=now - 10**15, st_size=1, st_ino=1)
    assert stamp_from(status, now) == NO_STAMP
