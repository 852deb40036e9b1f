import json

import pytest

import burr_md
from burr_md.recall.offering import fix_for
from burr_md.runtime.framing import fix_text, hit_text
from tests.support import commit, git, write

ERROR = "Traceback (most recent call last):\n  File \"app/cart.py\", line 2, in total\nKeyError: 'unit_price'"


def save(store, fix="Give the price a default.", **more):
    return burr_md.resolve(
        store, ERROR, cause="Old rows lack it.", fix=fix, **{"verification": "3 passed", **more}
    )


def hit(store):
    return burr_md.search(store, ERROR)[0]


@pytest.fixture(autouse=True)
def code(repo):
    write(repo / "app/cart.py", "def total(row):\n    return row.get('unit_price', 0)\n")
    write(repo / "app/settings.py", "DEFAULT = 0\n")
    write(repo / "requirements.txt", "pydantic==1.10.2\nrequests==2.31.0\n")
    commit(repo)


def test_a_hit_gives_its_age_its_record_and_its_proof(store, burr):
    saved = save(store)
    for outcome in ("--worked", "--worked", "--failed"):
        burr("memory", "feedback", saved.id, outcome)
    (shown,) = burr.json("search", ERROR)["results"]
    assert shown["created"] in saved.path.read_text()
    facts = {"confidence": 0.75, "worked": 2, "failed": 1, "proof": "output", "outdated": []}
    assert {key: shown[key] for key in facts} == facts
    assert shown["matched"] == [{"saved": "KeyError: 'unit_price'", "query": "KeyError: 'unit_price'"}]
    for text in (burr("search", ERROR), hit_text(hit(store)), fix_text(fix_for(store, ERROR, ""))):
        assert "proof pasted, worked 2, failed 1, confidence 0.75" in text


@pytest.mark.parametrize(
    ("verification", "proof"),
    [
        ("==== 12 passed in 0.31s ====", "output"),
        ("ok  \texample.com/shop\t0.004s", "output"),
        ("Tests pass even if the cache is empty", "stated"),
        ("git push succeeded", "stated"),
        ("$ pytest\n3 passed\nexit code: 0", "output"),
    ],
)
def test_only_burr_itself_can_have_run_a_proof(store, verification, proof):
    save(store, verification=verification)
    assert hit(store).proof == proof


def test_a_better_proof_of_the_same_fix_replaces_a_weaker_one_and_not_the_reverse(store, burr):
    save(store, verification="The page works now")
    burr("resolve", "--error", ERROR, "--cause", "c", "--fix", "Give the price a default.", "--run", "true")
    save(store, verification="The page works now")
    assert hit(store).proof == "run"


def test_unrelated_work_outdates_nothing(store, repo):
    save(store, fix="Set the default in app/settings.py, for pydantic.")
    write(repo / "README.md", "Hello")
    write(repo / "requirements.txt", "pydantic==1.10.2\nrequests==2.32.0\nrich\n")
    write(repo / "app/cart.py", "# The fix was not about this file.\n")
    write(repo / "app/settings.py", "DEFAULT = 0\r\n")
    commit(repo)
    assert hit(store).outdated == ()


def test_a_file_that_changed_or_went_outdates_its_fix_until_it_is_back_or_the_fix_is_saved_again(store, repo):
    save(store)
    write(repo / "app/cart.py", "def total(row): ...\n")
    assert hit(store).outdated == ("app/cart.py has changed",)
    assert "Outdated: app/cart.py has changed" in fix_text(fix_for(store, ERROR, ""))
    git(repo, "checkout", "app")
    assert hit(store).outdated == ()
    (repo / "app/cart.py").unlink()
    assert hit(store).outdated == ("app/cart.py is gone",)
    write(repo / "app/cart.py", "def total(row): ...\n")
    save(store)
    assert hit(store).outdated == ()


def test_a_dependency_that_moved_or_went_outdates_its_fix(store, repo):
    save(store, fix="Stay on pydantic 1.")
    write(repo / "requirements.txt", "pydantic==2.6.0\n")
    assert hit(store).outdated == ("pydantic was ==1.10.2 and is now ==2.6.0",)
    write(repo / "requirements.txt", "rich\n")
    assert hit(store).outdated == ("pydantic is no longer a dependency",)


def test_a_lock_file_gives_the_version_and_a_half_edited_manifest_outdates_nothing(store, repo):
    def lock(version):
        packages = {"node_modules/webpack": {"version": version}}
        write(repo / "package-lock.json", json.dumps({"packages": packages}, indent=2))

    write(repo / "package.json", '{"devDependencies": {"webpack": "^4"}}')
    lock("4.46.0")
    save(store, fix="Give webpack another hash function.")
    lock("4.47.0")
    assert hit(store).outdated == ("webpack was 4.46.0 and is now 4.47.0",)
    write(repo / "package.json", '{"devDependencies": {')
    assert hit(store).outdated == ()


def test_another_projects_files_say_nothing_about_a_fix(store, tmp_path):
    save(store)
    write(tmp_path / "billing/app/cart.py", "other")
    git(tmp_path / "billing", "init")
    assert hit(burr_md.open_store(tmp_path / "billing", home=True)).outdated == ()


def test_a_shared_playbook_cannot_ask_about_files_outside_the_checkout(store):
    saved = save(store, project=True)
    text = saved.path.read_text()
    write(saved.path, text.replace('files: ["', 'files: ["../nothing", "/no/where", "gone.py", "'))
    assert hit(store).outdated == ("gone.py is gone",)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("pyproject.toml", '[project]\nname = "shop"\ndependencies = ["ledger[x]==1.2"]'),
        ("setup.py", "setup(packages=['shop'],\n  install_requires=['ledger==1.2'],\n)"),
        ("Cargo.toml", '[package]\nname = "shop"\n[dependencies]\nledger = { version = "1.2" }'),
        ("Gemfile", 'gem "ledger", "~> 1.2"'),
        ("build.gradle", "implementation 'org.example:ledger:1.2'"),
        ("pom.xml", "<dependency><artifactId>ledger</artifactId>\n<version>1.2</version></dependency>"),
    ],
)
def test_each_kind_of_manifest_gives_its_versions(store, repo, name, text):
    write(repo / name, text)
    assert "shop " not in save(store, fix="Pin ledger for shop.").path.read_text().split("---")[1]
    write(repo / name, text.replace("1.2", "2.0"))
    (reason,) = hit(store).outdated
    assert reason.startswith("ledger was ")
    assert reason.endswith("2.0")
