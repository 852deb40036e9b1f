"""What counts as the same failure, and where its fix is offered."""

import pytest

import burr_md
from burr_md.recall.offering import fix_for
from tests.support import git, write

LOCK = """Acquiring state lock. This may take a few moments...
╷
│ Error: Error acquiring the state lock
│
│ Error message: {}
│
│ Terraform acquires a state lock to protect the state from being written
│ by multiple users at the same time. Please resolve the issue above and try
│ again. For most commands, you can disable locking with the "-lock=false"
│ flag, but this is not recommended.
╵"""
PULL = 'Failed to pull image "shop/api:1.4": rpc error: code = Unknown desc = "{}"'
MAVEN = (
    "[ERROR] Failed to execute goal org.apache.maven.plugins:maven-compiler-plugin:3.8.1:compile (default-compile) "
    "on project {}: Fatal error compiling: invalid target release: 17 -> [Help 1]"
)
SQL = "SQLSTATE[42000]: Syntax error or access violation: 1071 Specified key was too long; max key length is 767 bytes"
DOCKER = "Cannot connect to the Docker daemon at unix:///var/run/docker.sock."
NO_CLASS = 'Exception in thread "main" java.lang.NoClassDefFoundError: {}'
KIND = 'error: the server does not serve the apiVersion "batch.shop.example/{}"'
BUILD = (
    "Configuring shop\nChecking the compiler\nerror: the linker script overlaps two memory regions\nStopping"
)
TLS = (
    "ssl.SSLCertVerificationError: [SSL: CERTIFICATE_VERIFY_FAILED] certificate verify failed: "
    "unable to get local issuer certificate (_ssl.c:1131)"
)


def save(store, error, **more):
    return burr_md.resolve(store, error, cause="Known.", fix="Done.", verification="3 passed", **more)


def project(tmp_path, name, marker):
    write(tmp_path / name / marker, "{}" if marker.endswith("json") else "")
    git(tmp_path / name, "init")
    return burr_md.open_store(tmp_path / name, home=True)


@pytest.mark.parametrize(
    ("saved", "query"),
    [
        (
            LOCK.format("ConditionalCheckFailedException: The conditional request failed"),
            LOCK.format("AccessDeniedException: User is not authorized to perform: dynamodb:PutItem"),
        ),
        (PULL.format("context deadline exceeded"), PULL.format("image not found")),
        ("Error: Cannot find module './config'", "Error: Cannot find module './routes'"),
        (NO_CLASS.format("org/slf4j/Logger"), NO_CLASS.format("javax/mail/Session")),
        (KIND.format("v1beta1"), KIND.format("v2")),
    ],
)
def test_another_root_cause_or_subject_is_only_related_and_the_hit_says_where(store, saved, query):
    save(store, saved)
    (hit,) = burr_md.search(store, query)
    assert not hit.confident
    ((ours, theirs),) = hit.differing
    assert ours != theirs
    assert fix_for(store, query, "") is None


@pytest.mark.parametrize(
    ("saved", "query"),
    [
        (MAVEN.format("shop"), MAVEN.format("billing")),
        (f"{DOCKER} Is the docker daemon running?", f"{DOCKER} Please start Docker Desktop and try again."),
        (f"{DOCKER} See https://docs.docker.com/go/a/", f"{DOCKER} See https://example.com/help/daemon"),
        (
            f"{SQL} (SQL: alter table `users` add unique `users_email_unique`(`email`))",
            f"{SQL} (SQL: create index jobs_queue_index on jobs (queue))",
        ),
        (SQL, f"{SQL[:80]}\n{SQL[80:]}"),
        *(
            (BUILD, margin + BUILD.replace("\n", "\n" + margin))
            for margin in ("| ", "3>", 'Step #4 - "deps": ')
        ),
        (DOCKER, f"2026-03-01T10:04:41.467+02:00 {DOCKER}"),
    ],
)
def test_another_project_advice_address_statement_or_wrapping_is_the_same(store, saved, query):
    save(store, saved)
    (hit,) = burr_md.search(store, query)
    assert hit.confident
    assert hit.matched
    assert not hit.differing


def test_a_tools_error_is_offered_in_a_project_of_any_language(tmp_path):
    error = "fatal: refusing to merge unrelated histories"
    saved = save(project(tmp_path, "py", "pyproject.toml"), error)
    assert fix_for(project(tmp_path, "js", "package.json"), error, "git pull").id == saved.id


def test_a_library_that_quotes_its_c_source_does_not_make_an_error_cs(tmp_path):
    saved = save(project(tmp_path, "one", "pyproject.toml"), TLS)
    assert saved.path.parent.name == "python"
    assert fix_for(project(tmp_path, "two", "pyproject.toml"), TLS, "python fetch.py").id == saved.id


def test_an_error_that_arose_in_one_languages_source_is_kept_from_another(tmp_path):
    message = "TimeoutError: the connection pool is exhausted"
    save(python := project(tmp_path, "py", "pyproject.toml"), f'  File "db.py", line 4, in get\n{message}')
    assert fix_for(python, message, "")
    assert fix_for(project(tmp_path, "js", "package.json"), f"{message}\n    at get (db.js:4:2)", "") is None


def test_a_title_leaves_out_the_path_that_ends_the_line(store):
    error = "ImportError: cannot import name 'Mapping' from 'collections'"
    save(store, f"{error} (/usr/lib/python3.11/collections/__init__.py)")
    assert burr_md.search(store, error)[0].title == error
