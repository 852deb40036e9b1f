"""The project in which a page's examples start. A page says in words what its project holds."""

import shutil

import burr_md
from tests.support import FIXTURES, commit, git, write

VAULT = {
    "docs/Deploy runbook.md": (
        "---\ntags: [ops]\n---\n"
        "Tag the release, and watch the error rate for ten minutes.\n"
        "If it rises, follow [[Rollback]].\n\n"
        "![The flow](img/flow.png)\n"
    ),
    "docs/Onboarding.md": "Read [the runbook](Deploy%20runbook.md) before you first deploy.\n",
    "docs/Operations/Rollback.md": "Start the previous image again. #ops\n",
    "docs/img/flow.png": b"\x89PNG\r\n\x1a\n\0",
}

SCRIPTS = {
    ".gitignore": "*.db\n",
    "migrate.py": 'import sqlite3\n\nsqlite3.connect("shop.db").execute("create table orders (id)")\n',
    "report.py": (
        "import sqlite3\n\n"
        'orders = sqlite3.connect("shop.db").execute("select * from orders").fetchall()\n'
        'print(len(orders), "orders")\n'
    ),
}


def committed(repo, files):
    for path, content in files.items():
        write(repo / path, content)
    commit(repo)


def no_store(repo):
    pass


def vault(repo):
    committed(repo, VAULT)


def vault_in_place(repo):
    vault(repo)
    burr_md.init_store(repo, cards="docs")


def scripts(repo):
    committed(repo, SCRIPTS)
    burr_md.init_store(repo)


def two_cards(repo):
    store = burr_md.init_store(repo)
    burr_md.add(store, "Use Decimal for money", body="Never use float for an amount.", pin=True)
    burr_md.add(store, "Invoice totals drift")


def cards_to_search(repo):
    store = burr_md.init_store(repo)
    burr_md.add(store, "Pool size", body="A connection times out when all ten are in use.", tags=["db"])
    burr_md.add(store, "Slow profile page", body="getUserProfile opens a connection for each avatar.")


def committed_cards(repo):
    store = burr_md.init_store(repo)
    for title in ("Bugs", "Done", "Later"):
        burr_md.add(store, title)
    burr_md.add(store, "Pool size", parent="Bugs", body="The pool is 10 connections.")
    commit(repo)


def burrow_store(repo):
    shutil.copytree(FIXTURES / "burrow", repo / ".burrow")


_BY_PAGE = {
    "agents.md": two_cards,
    "editors.md": vault_in_place,
    "in-place.md": vault,
    "links.md": vault_in_place,
    "memory.md": scripts,
    "moving.md": burrow_store,
    "python.md": no_store,
    "search.md": cards_to_search,
    "setup.md": no_store,
    "teams.md": committed_cards,
}


def prepare(page, repo):
    """A page that is not listed starts with an empty store."""
    git(repo, "init", "--initial-branch=main")
    _BY_PAGE.get(page, burr_md.init_store)(repo)
