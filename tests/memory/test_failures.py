import time

import pytest

from burr_md.memory.failures.output import shortened
from burr_md.memory.failures.statements import statements, title_of
from burr_md.memory.failures.verdict import likeness


def same(a, b):
    return likeness(statements(a), statements(b)).same


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("a.go:3:2: x declared and not used", "cmd/b.go:41:9: x declared and not used"),
        ("error[E0382]: borrow of moved value: `s`", "error[E0382]: borrow of moved value: `names`"),
        ("no such table: users", "E   sqlite3.OperationalError: no such table: orders"),
        ("bash: jq: command not found", "./ci.sh: line 4: jq: command not found"),
        ("panic: bad pointer at 0xc000012345", "2026-03-01T10:00:00Z panic: bad pointer at 0x7ffe00"),
        ("Error: Cannot find module './a'", "Error: Cannot find module '../lib/a'"),
        ("TypeError: rows.map is not a function", "TypeError: data.items.map is not a function"),
        ("KeyError: 'DATABASE_URL'", "\x1b[31mE   KeyError: 'DATABASE_URL'\x1b[0m"),
        ("./main.go:10:2: undefined: fooBar", "cmd/x.go:3:1: undefined: fooBar"),
        ("CrashLoopBackOff", "State: Waiting\nReason: CrashLoopBackOff"),
        (
            "panic: assignment to entry in nil map",
            '{"level": "error", "msg": "panic: assignment to entry in nil map"}',
        ),
        ("导出的报表出现乱码", "导出的报表出现乱码"),
    ],
)
def test_what_varies_between_occurrences_is_ignored(a, b):
    assert same(a, b)
    assert same(b, a)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("No module named 'yaml'", "No module named 'cv2'"),
        ("bash: jq: command not found", "bash: rg: command not found"),
        ("Error: Cannot find module 'express'", "Error: Cannot find module './express'"),
        (
            "fatal error: curl/curl.h: No such file or directory",
            "fatal error: zlib.h: No such file or directory",
        ),
        (
            "ERROR: No matching distribution found for torch",
            "ERROR: No matching distribution found for numpy",
        ),
        (
            "ENOENT: no such file or directory, open '/a/.env'",
            "ENOENT: no such file or directory, open '/a/b.json'",
        ),
        ("KeyError: 'uid'", "KeyError: 'name'"),
        *(
            (template.format(first), template.format(second))
            for template, first, second in [
                (
                    "ImportError: {}: cannot open shared object file: No such file or directory",
                    "libGL.so.1",
                    "libz.so.1",
                ),
                ("no required module provides package example.com/{}", "web/router", "db/driver"),
                ('exec: "{}": executable file not found in $PATH', "bash", "gcc"),
                ("error CS0246: The type or namespace name '{}' could not be found", "Json", "Xunit"),
                ("NameError: uninitialized constant {}", "Support::Logger", "Admin::Usr"),
                (
                    "An error occurred ({}) when calling the PutObject operation",
                    "AccessDenied",
                    "NoSuchBucket",
                ),
                ("rpc error: code = {} desc = connection error here", "Unavailable", "Unauthenticated"),
                ("Readiness probe failed with statuscode: {}", "404", "503"),
                (
                    "BuildError: Failed to build gem native extension.\n{}",
                    "Can't find the libpq header",
                    "mysql client is missing",
                ),
                ("expect(received).toBe(expected) // Object.is equality\nExpected: {}", "4", "true"),
                (
                    'failed to solve: process "/bin/sh -c {}" did not complete properly',
                    "npm ci",
                    "apt-get update",
                ),
            ]
        ),
        (
            "Error: listen EACCES: permission denied 0.0.0.0:80",
            "Error: EACCES: permission denied, mkdir '/usr/lib/x'",
        ),
        (
            "AttributeError: 'NoneType' object has no attribute 'a'",
            "AttributeError: 'NoneType' object has no attribute 'b'",
        ),
        (
            " ! [rejected] a -> a (non-fast-forward)\nerror: failed to push some refs to '/r/a.git'",
            " ! [remote rejected] a -> a (hook declined)\nerror: failed to push some refs to '/r/a.git'",
        ),
        (
            "TypeError: Object of type set is not JSON serializable",
            "TypeError: Object of type Order is not JSON serializable",
        ),
        ("TypeError: rows.map is not a function", "TypeError: app.use is not a function"),
        ("ValueError: value is out of range", "OverflowError: value is out of range"),
        ("Request failed with status code 401", "Request failed with status code 500"),
        ("UNIQUE constraint failed: a.b", "NOT NULL constraint failed: a.b"),
        ("SyntaxError: Unexpected token '<'", "SyntaxError: Unexpected token '}'"),
        (
            "connection to server failed: Connection refused",
            "connection to server failed: Connection timed out",
        ),
        ("AssertionError: expected 1 to equal 2", "AssertionError: expected 404 to equal 200"),
        ("error: unrecognized arguments: --cov", "error: unrecognized arguments: -n"),
        ("make: *** [all] Error 1", "make: *** [all] Error 1"),
        ("Error: Command failed with exit code 1", "Error: Command failed with exit code 1"),
        ("warning: unused import: `io`", "warning: unused import: `io`\nerror[E0308]: mismatched types"),
    ],
)
def test_what_decides_the_fix_must_agree_and_there_must_be_some(a, b):
    assert not same(a, b)


@pytest.mark.parametrize(
    ("output", "title"),
    [
        (
            'Traceback (most recent call last):\n  File "a.py", line 1\n    raise KeyError(k)\nKeyError: 1',
            "KeyError: 1",
        ),
        (
            "OSError: disk quota\n\nDuring handling, another exception occurred:\n\nValueError: bad row",
            "ValueError: bad row",
        ),
        (
            "a.c:1:2: warning: unused x\na.c:3:9: error: invalid operands\nmake: *** [all] Error 1",
            "error: invalid operands",
        ),
        (
            "thread 'main' panicked at src/a.rs:2:5:\nRefCell already borrowed\nnote: run with X",
            "RefCell already borrowed",
        ),
        (
            'npm error code E1\nnpm error Missing script: "dev"\nnpm error A complete log is in x',
            'Missing script: "dev"',
        ),
        ("the button does nothing", "the button does nothing"),
    ],
)
def test_a_note_is_titled_by_its_key_line(output, title):
    assert title_of(output) == title


def test_long_output_is_cut_in_the_middle_but_keeps_its_key_line():
    rows = [f"step {n} of a long build" for n in range(3000)]
    cut = shortened("\n".join(rows), 1500)
    assert len(cut) < 6500
    assert cut.count("lines cut …]") == 2
    assert {rows[0], rows[1500], rows[-1]} <= set(cut.split("\n"))


@pytest.mark.parametrize("unit", ["a.", "Error: x ", "'", "at ", "error (", "error: number {}\n"])
def test_a_megabyte_of_anything_is_read_in_seconds(unit):
    text = "".join(unit.format(n) for n in range(1_000_000 // len(unit)))
    started = time.process_time()
    likeness(statements("error: number is too large"), statements(text))
    assert time.process_time() - started < 20


def tap(name, error, kind="TypeError"):
    keys = f"  duration_ms: 4.08\n  failureType: 'testCodeFailure'\n  error: {error}\n  code: 'ERR_TEST_FAILURE'\n"
    stack = "  stack: |-\n    exports.id (/app/lib.js:1:34)\n"
    return (
        f"# Subtest: {name}\nnot ok 1 - {name}\n  ---\n{keys}  name: '{kind}'\n{stack}  ...\n1..1\n# fail 1"
    )


@pytest.mark.parametrize(
    "message", ["crypto.randomUuid is not a function", "require(...).id is not a function"]
)
def test_a_failure_in_tap_is_its_error_as_a_terminal_shows_it_and_not_its_tests_name(message):
    quoted, folded = tap("makes an id", f"'{message}'"), tap("opens a card", f"|-\n    {message}")
    at_a_terminal = (
        f"✖ makes an id (5.09ms)\n  TypeError [Error]: {message}\n      at exports.id (/app/lib.js:1:34)"
    )
    assert {title_of(each) for each in (quoted, folded, at_a_terminal)} == {f"TypeError: {message}"}
    assert quoted.split("\n")[statements(quoted)[0].line].startswith("  error: ")
    assert not same(quoted, tap("makes an id", "'Unexpected end of JSON input'", "SyntaxError"))


def test_the_same_error_in_tap_and_at_a_terminal_is_the_same_failure():
    message = "crypto.randomUuid is not a function"
    assert same(tap("makes an id", f"'{message}'"), f"✖ makes an id (5.09ms)\n  TypeError [Error]: {message}")


def test_a_failure_in_tap_is_read_alike_when_a_long_log_has_been_cut():
    passing = "\n".join(f"ok {n} - reads a card\n  ---\n  duration_ms: 0.3\n  ..." for n in range(300))
    failing = tap("makes an id", "'id is not a function'").replace(
        "  failure", "  location: 'a.js:1'\n  failure"
    )
    log = f"{passing}\n{failing}\n{passing}"
    assert title_of(shortened(log, statements(log)[0].line)) == "TypeError: id is not a function"
