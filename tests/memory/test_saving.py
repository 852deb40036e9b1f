import pytest
from markdown_it import MarkdownIt

import burr_md
from burr_md import BurrError
from burr_md.errors import DiscardError
from burr_md.finding import find_note
from burr_md.memory.browsing import list_memory
from burr_md.memory.records import read_record, record_of
from burr_md.store.notes.document import Document
from tests.support import commit, files, git, write

ERROR = (
    "Traceback (most recent call last):\n  File \"{}\", line 3, in run\nTypeError: unhashable type: 'list'"
)
FIRST = ERROR.format("a.py")


def resolve(store, error=FIRST, **more):
    return burr_md.resolve(
        store,
        error,
        **{"cause": "A list is a key.", "fix": "Use a tuple.", "verification": "4 passed", **more},
    )


def record(saved):
    return read_record(Document(saved.path.read_bytes()), "")


def test_a_playbook_is_readable_markdown_with_its_scope_and_origin(store, repo, home):
    write(repo / "pyproject.toml", 'dependencies = ["flask>=3"]')
    git(repo, "remote", "add", "origin", "https://user:pw@example.com/acme/shop.git")
    commit(repo)
    saved = resolve(store, attempts=["Sorted it"], risk="low")
    assert saved.path == home / f".burr/memory/playbooks/python/typeerror-unhashable-type-list-{saved.id}.md"
    document = Document(saved.path.read_bytes())
    assert {key: value for key, value in document.values.items() if key != "created"} == {
        "title": "TypeError: unhashable type: 'list'",
        "id": saved.id,
        "kind": "playbook",
        "repository": "example.com/acme/shop",
        "commit": git(repo, "rev-parse", "--short", "HEAD").strip(),
        "language": "python",
        "framework": "flask",
        "risk": "low",
        "proof": "output",
    }
    assert document.body == (
        f"## Error\n\n```text\n{FIRST}\n```\n\n## Root Cause\n\nA list is a key.\n\n## Fix\n\nUse a tuple."
        "\n\n## Failed Attempts\n\n- Sorted it\n\n## Verification\n\n```text\n4 passed\n```"
    )


def test_text_that_looks_like_structure_reads_back_as_given(store):
    saved = resolve(
        store,
        "Error: bad fence\n```\n## Fix",
        cause="One\n## Fix\nTwo",
        fix="```sh\n## Error\nrun",
        attempts=["a\n- b"],
    )
    read = record(saved)
    assert (read.error, read.cause, read.attempts) == (
        "Error: bad fence\n```\n## Fix",
        "One\n## Fix\nTwo",
        ("a\n- b",),
    )
    assert (read.fix, read.verification) == ("```sh\n## Error\nrun\n```", "4 passed")


def test_capturing_again_adds_attempts_and_resolving_closes_the_signal_and_keeps_them(store):
    first = burr_md.capture(store, FIRST, attempts=["Sorted it"], why="Blocks the import")
    first.path.write_text(first.path.read_text() + "\nMy own remark.\n")
    again = burr_md.capture(store, ERROR.format("other/b.py"), attempts=["sorted it.", "Copied it"])
    assert again == first
    assert record(first).attempts == ("Sorted it", "Copied it")
    before = files(store.home)

    playbook = record(resolve(store, attempts=["Pickled it"]))
    assert playbook.attempts == ("Sorted it", "Copied it", "Pickled it")
    assert playbook.why == "Blocks the import\n\nMy own remark."
    assert [note.kind for note in list_memory(store)] == ["playbook"]
    burr_md.undo(store.home)
    assert files(store.home) == before


def test_a_playbook_saved_in_the_project_closes_the_signal_at_home(store):
    burr_md.capture(store, FIRST, attempts=["Sorted it"])
    saved = resolve(store, project=True)
    assert record(saved).attempts == ("Sorted it",)
    assert [(note.kind, note.store) for note in list_memory(store)] == [("playbook", "project")]


def test_the_same_fix_merges_and_a_different_one_stands_beside_it(store):
    first = resolve(store, fix="Always use a tuple")
    assert resolve(store, ERROR.format("b.py"), fix="always use a tuple.", cause="Keys must hash.") == first
    assert record(first).cause == "A list is a key.\n\nKeys must hash."
    assert resolve(store, fix="Never use a tuple") != first
    assert resolve(store, "TypeError: unhashable type: 'dict'", fix="Always use a tuple") != first
    assert len(list_memory(store)) == 3


def test_a_failure_too_slight_to_be_sure_of_still_merges_with_its_exact_repeat(store):
    assert burr_md.capture(store, "Build failed") == burr_md.capture(
        store, "Build failed", attempts=["Cleaned"]
    )


@pytest.mark.parametrize(
    "error",
    [
        "Error: listen EADDRINUSE: address already in use :::3000",
        "Error: connect ECONNREFUSED 127.0.0.1:5173",
        "GET /favicon.ico 404 (Not Found)",
        "Error: environment variable API_URL is not set",
        "npm error network read ECONNRESET",
    ],
)
def test_passing_noise_is_turned_away_unless_forced_but_a_verified_fix_never_is(store, error):
    with pytest.raises(DiscardError, match="--force") as refusal:
        burr_md.capture(store, error)
    assert refusal.value.reason == "noise"
    assert burr_md.capture(store, error, force=True).path.exists()
    assert resolve(store, error).path.exists()


def test_noise_that_only_scrolled_by_does_not_count(store):
    assert burr_md.capture(
        store, "warning: retry after ECONNRESET\nValueError: checksum differs"
    ).path.exists()


def test_a_long_traceback_keeps_its_last_line(store):
    frames = '  File "a.py", line 3, in run\n    run()\n' * 5000
    saved = burr_md.capture(
        store, f"Traceback (most recent call last):\n{frames}RecursionError: maximum depth"
    )
    assert record(saved).error.endswith("RecursionError: maximum depth")
    assert saved.path.stat().st_size < 7000


def test_saving_in_a_project_needs_one(tmp_path):
    with pytest.raises(BurrError, match="burr init"):
        resolve(burr_md.open_store(tmp_path, home=True), project=True)


def test_parallel_captures_of_one_failure_make_one_signal(store, burr):
    burr.together([["capture", ERROR.format(f"{n}.py"), "--attempt", f"Try {n}"] for n in range(4)])
    (signal,) = list_memory(store)
    assert sorted(record(signal).attempts) == [f"Try {n}" for n in range(4)]


def test_what_differs_in_another_occurrence_is_kept_through_merging_and_closing(store):
    burr_md.capture(store, "no such table: users", command="make seed", exit_code=2, title="Seeding breaks")
    for _ in range(2):
        signal = burr_md.capture(store, "no such table: orders", stack="at db.py:7", command="make report")
    assert signal.path.read_text().count("no such table: orders") == 1
    text = resolve(store, "no such table: items").path.read_text()
    for kept in (
        "Seeding breaks",
        "`make seed` exited with 2.",
        "users",
        "orders",
        "at db.py:7",
        "make report",
    ):
        assert kept in text


def test_fixes_that_differ_in_the_case_of_an_option_are_two_fixes(store):
    assert resolve(store, fix="chmod -R u+w .") != resolve(store, fix="chmod -r u+w .")


def test_a_secret_is_taken_out_before_a_long_command_is_cut(store):
    saved = burr_md.capture(store, FIRST, command="x" * 480 + " ghp_" + "a1B2" * 9)
    assert "a1B2" not in saved.path.read_text()


@pytest.mark.parametrize(
    ("stated", "counted", "is_odd"),
    [("High", 0.9, False), ("0.7", 0.7, False), ("90%", 0.8, True), ("7", 0.8, True)],
)
def test_a_confidence_that_means_nothing_is_kept_and_pointed_out(
    store, burr, notices, stated, counted, is_odd
):
    saved = resolve(store, confidence=stated)
    assert Document(saved.path.read_bytes()).get("confidence") == stated
    assert burr.json("memory", "inspect", saved.id)["confidence"] == counted
    assert any("counts as the usual 0.8" in text for text in notices) == is_odd


@pytest.mark.parametrize(
    "fix",
    [
        "- ```sh\n  make clean\n  ```",
        "1. ```sh\n   make clean",
        "> ```\n> make clean",
        "for %%i in (*.txt) do echo",
        "Indent it:\n\n    ```",
        "Remove the <!-- and the <script> tag",
        "```\n\n## Context\n```",
    ],
)
def test_no_fence_in_a_fix_swallows_the_next_section(store, fix):
    saved = burr_md.resolve(
        store, "KeyError: 'x'", cause="c", fix=fix, attempts=[fix], verification="3 passed"
    )
    record = record_of(find_note(store, saved.id))
    assert (record.fix, record.attempts, record.verification) == (fix, (fix,), "3 passed")
    assert "<h2>Verification</h2>" in MarkdownIt("js-default").render(saved.path.read_text())


def test_a_playbook_with_the_first_releases_stray_fence_keeps_its_sections(store):
    body = "## Fix\n\n- ```sh\n  make\n  ```\n```\n\n## Verification\n\n```text\n3 passed\n```\n"
    write(store.root / "memory/playbooks/old-3f9a1c07.md", body)
    assert record_of(find_note(store, "3f9a1c07")).verification == "3 passed"


def test_a_fix_that_is_pasted_from_indented_code_keeps_its_shape(store):
    fix = "    if row:\n        total += row.price\n    return total\n"
    burr_md.resolve(store, "KeyError: 'price'", cause="An empty row.", fix=fix, verification="3 passed")
    assert (
        burr_md.search(store, "KeyError: 'price'")[0].fix == "if row:\n    total += row.price\nreturn total"
    )


def test_a_confidence_may_be_given_as_a_number(store):
    burr_md.resolve(store, "KeyError: 'sku'", cause="c", fix="f", verification="3 passed", confidence=0.9)
    assert burr_md.search(store, "KeyError: 'sku'")[0].confidence == 0.9
