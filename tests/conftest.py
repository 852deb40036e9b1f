import os

import pytest
from hypothesis import HealthCheck, settings

import burr_md
from burr_md.notices import Listener, listening
from tests.support import Burr, git

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test gets a home of its own, and none of the developer's git or burr settings."""
    folder = tmp_path.resolve() / "home"
    folder.mkdir()
    for name in list(os.environ):
        if name.startswith(("GIT_", "BURR_", "XDG_")) or name in ("VISUAL", "EDITOR", "NO_COLOR", "COLUMNS"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("BURR_HOME", str(folder))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.chdir(tmp_path)
    return folder


@pytest.fixture
def repo(tmp_path, monkeypatch):
    """An empty repository, which is also the current folder."""
    folder = tmp_path.resolve() / "shop"
    folder.mkdir()
    git(folder, "init", "--initial-branch=main")
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def store(repo):
    return burr_md.init_store(repo)


@pytest.fixture
def cards(store):
    return store.root / "cards"


@pytest.fixture
def burr():
    return Burr()


@pytest.fixture
def notices():
    heard = []

    class Collector(Listener):
        def notice(self, text):
            heard.append(text)

    with listening(Collector()):
        yield heard
