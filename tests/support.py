"""Helpers that the tests share."""

import json
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest

import burr_md

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "fixtures"


def first_and_slow(values):
    """Parameters of which the quick run takes only the first."""
    first, *rest = values
    return [first, *(pytest.param(each, marks=pytest.mark.slow) for each in rest)]


_GIT_SETTINGS = (
    "user.name=Test",
    "user.email=test@example.com",
    "core.quotePath=false",
    "maintenance.auto=false",  # it detaches, and goes on changing `.git` after the command has returned
)


def git(folder, *args, check=True, binary=False):
    options = [part for setting in _GIT_SETTINGS for part in ("-c", setting)]
    done = subprocess.run(["git", *options, *args], cwd=folder, capture_output=True, text=not binary)
    assert not (check and done.returncode), done.stdout + done.stderr
    return done.stdout


def commit(repo, message="work"):
    git(repo, "add", "-A")
    git(repo, "commit", "--allow-empty", "-m", message)


def diverge(repo, store, ours, theirs):
    """Commit, and then do one thing on `main` and another on the branch `other`."""
    commit(repo)
    git(repo, "switch", "-c", "other")
    theirs(store)
    commit(repo, "their work")
    git(repo, "switch", "main")
    ours(store)
    commit(repo, "our work")


def retype(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def files(store):
    """Every byte of a store, bar what is private to the machine."""
    found = {str(path.relative_to(store.root)): path for path in store.root.rglob("*") if path.is_file()}
    return {
        name: path.read_bytes() for name, path in found.items() if not name.startswith(("local/", ".state/"))
    }


def texts(folder):
    """Each file below a folder with its text, bar burr's and git's own."""
    paths = (path for path in folder.rglob("*") if path.is_file())
    inner = {path.relative_to(folder).as_posix(): path for path in paths}
    return {
        name: path.read_bytes().decode()
        for name, path in inner.items()
        if not name.startswith((".burr/", ".git/"))
    }


def git_state(repo):
    """Every byte of a repository, bar burr's own folder in it."""
    paths = (path for path in (repo / ".git").rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in paths if not path.is_relative_to(repo / ".git/burr")}


_interruptions = []


def _interrupt(event, args):
    if _interruptions and event == "os.rename" and any("/cards/" in str(path) for path in args[:2]):
        _interruptions.pop()()


sys.addaudithook(_interrupt)


@contextmanager
def during_the_renames(action, after=0):
    """Run `action` once, just before burr renames a card's file, or `after` that many have been renamed."""
    _interruptions[:] = [action, *[lambda: None] * after]
    try:
        yield
        assert not _interruptions
    finally:
        _interruptions.clear()


def settle(store):
    """Let the clock tick, so that the catalog can save stamps for all files and folders."""
    for _ in range(2):
        time.sleep(0.05)
        store.refresh()


def host_files(*tops):
    """Every file and folder with its bytes and mode, bar the stores and git's own."""
    paths = (path for top in tops for path in top.rglob("*") if ".burr" not in path.parts)
    return {
        path: (path.is_file() and path.read_bytes(), path.stat().st_mode)
        for path in sorted(paths)
        if ".git" not in path.parts or path.name == "exclude"
    }


def shape(store, card=None):
    """The tree by title, archived cards included: a title for a leaf, {title: [...]} for a parent."""

    def outline(node):
        return {node.title: [outline(child) for child in node.children]} if node.children else node.title

    return [outline(child) for child in burr_md.read(store, card, depth=0, include_archived=True).children]


def grow(store, tree, parent=None):
    """The opposite of `shape`."""
    for item in tree:
        title, children = (item, []) if isinstance(item, str) else next(iter(item.items()))
        grow(store, children, burr_md.add(store, title, parent=parent).id)


def titles(hits):
    return [hit.title for hit in hits]


class Burr:
    """Runs the real command in a process of its own."""

    command = (sys.executable, "-m", "burr_md")

    def run(self, *args, stdin=b"", **options):
        stdin = stdin if isinstance(stdin, bytes) else stdin.encode()
        done = subprocess.run(
            [*self.command, *args], input=stdin, capture_output=True, timeout=120, **options
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        assert not re.search(r'File ".*burr_md', done.stderr)  # a traceback through burr
        assert "burr has a bug" not in done.stderr
        return done

    def __call__(self, *args, **options):
        done = self.run(*args, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def together(self, commands):
        """Run several at once. All must succeed."""
        with ThreadPoolExecutor(len(commands)) as pool:
            return list(pool.map(lambda args: self(*args), commands))

    def json(self, *args, **options):
        return json.loads(self(*args, "--json", **options))

    def refuses(self, *args, **options):
        """The error, having checked that it is one line of cause and one of remedy."""
        done = self.run(*args, **options)
        assert done.returncode == 1, done.stdout + done.stderr
        assert len(done.stderr[done.stderr.index("error: ") :].splitlines()) == 2
        return done.stderr
