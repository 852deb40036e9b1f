import os
import re
import signal
import subprocess

import pytest
from hypothesis import HealthCheck, settings

import burr_md
from burr_md.hosts import NAMES
from burr_md.notices import Collector, listening
from tests.support import Burr, git, write

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def signals_reach_commands():
    """Under `nohup` or `&` these are ignored, and a test's commands would inherit that. They inherit no handler."""
    for number in (getattr(signal, name, None) for name in ("SIGINT", "SIGHUP", "SIGQUIT")):
        if number and signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, lambda *_: None)


@pytest.fixture(scope="session")
def plain_path(tmp_path_factory):
    """The PATH less the developer's own coding agents and burr, which `init` and the hooks would find."""
    unwanted, folders = {"burr", "burr-md", *NAMES}, []
    for folder in filter(os.path.isdir, os.get_exec_path()):
        if not unwanted.isdisjoint(names := os.listdir(folder)):
            mirror = tmp_path_factory.mktemp("bin")
            for name in set(names) - unwanted:
                (mirror / name).symlink_to(os.path.abspath(os.path.join(folder, name)))
            folder = str(mirror)
        folders.append(folder)
    return os.pathsep.join(folders)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch, plain_path):
    """Every test gets a home of its own, and none of the developer's git or burr settings."""
    folder = tmp_path.resolve() / "home"
    folder.mkdir()
    for name in list(os.environ):
        ours = name.startswith(
            ("GIT_", "BURR_", "XDG_", "CLAUDE", "CODEX_", "PI_", "COPILOT_", "GEMINI_", "DEVIN_")
        )
        if ours or name in ("VISUAL", "EDITOR", "NO_COLOR", "COLUMNS", "PORT"):
            monkeypatch.delenv(name)
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)  # or each command compiles burr anew
    monkeypatch.setenv("PATH", plain_path)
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
def vault(repo):
    """Writes files into `docs`, and returns a store that uses that folder in place."""

    def make(notes):
        (repo / "docs").mkdir(exist_ok=True)
        for path, content in notes.items():
            write(repo / "docs" / path, content)
        return burr_md.init_store(repo, cards="docs")

    return make


@pytest.fixture
def burr():
    return Burr()


@pytest.fixture
def notices():
    with listening(collector := Collector()):
        yield collector.heard


@pytest.fixture
def dashboard(store):
    """The address of a real `burr dashboard`."""
    with subprocess.Popen(
        [*Burr.command, "dashboard", "--port", "0"], stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            yield re.search(r"http://[\d.:]+", process.stdout.readline())[0]
        finally:
            process.terminate()
