import json
import os
import pty
import shlex
import subprocess
import sys

import pytest

import burr_md
from tests.support import FIXTURES, files, write


def on_a_terminal(burr, *args, **environment):
    reader, writer = pty.openpty()
    with subprocess.Popen(
        [*burr.command, *args], stdout=writer, env={**os.environ, "TERM": "xterm", **environment}
    ):
        pass
    output = os.read(reader, 65536).decode()
    os.close(writer)
    os.close(reader)
    return output


def test_version_and_help(burr):
    assert burr("--version") == f"burr {burr_md.__version__}\n"
    assert burr("help") == burr("-h") == burr()
    assert burr("help", "config", "set") == burr("config", "set", "-h")


def test_shell_completion_offers_commands_and_flags(burr):
    def complete(line):
        words = {"_BURR_COMPLETE": "complete_bash", "COMP_WORDS": line, "COMP_CWORD": str(line.count(" "))}
        return burr(env={**os.environ, **words}).split()

    assert complete("burr unarc") == ["unarchive"]
    assert complete("burr add --pa") == ["--parent"]


@pytest.mark.parametrize(
    "args", [["nope"], ["add"], ["add", "x", "--nope"], ["read", "--depth", "x"], ["restore"]]
)
def test_wrong_usage_exits_2(store, burr, args):
    done = burr.run(*args)
    assert (done.returncode, done.stdout) == (2, "")


def test_a_misspelt_command_gets_a_suggestion(burr):
    assert "Did you mean 'search'" in burr.run("serach").stderr


@pytest.mark.parametrize("args", [["add", "x"], ["read"], ["log"], ["undo"], ["edit", "x", "--pin"]])
def test_without_a_store_card_commands_say_to_init_and_create_nothing(repo, home, burr, args):
    assert "burr init" in burr.refuses(*args)
    assert [path.name for path in (*repo.iterdir(), *home.iterdir())] == [".git"]


def test_search_works_anywhere_and_a_miss_is_success(burr, home):
    assert burr("search", "anything") == "miss\n"
    assert list(home.iterdir()) == []


def test_without_git_a_write_is_refused_and_reading_works(store, burr, tmp_path):
    burr_md.add(store, "Apple")
    write(store.root / "cards/hand.md", "apple")
    before, bare = files(store), {**os.environ, "PATH": str(tmp_path)}
    for args in (["add", "x"], ["init"], ["log"], ["demo"]):
        assert "needs git" in burr.refuses(*args, env=bare)
    assert len(burr.json("search", "apple", env=bare)["results"]) == 2
    assert files(store) == before


def test_values_may_begin_with_dashes(store, burr):
    card = burr.json("add", "--title", "--help", "--body", "--legacy-peer-deps")
    assert (card["title"], card["body"]) == ("--help", "--legacy-peer-deps")
    assert card["id"] in burr("search", "--", "--legacy-peer-deps")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_dash_reads_stdin_however_it_is_encoded(store, burr, encoding):
    assert (
        burr.json("add", "T", "--body", "-", stdin="  Größe\r\n\r\n".encode(encoding))["body"]
        == "  Größe\n\n"
    )


def test_an_argument_in_another_encoding_is_understood(store, burr):
    assert burr.json("add", "café".encode("cp1252"))["title"] == "café"


def test_stored_text_cannot_send_escape_codes(store, burr):
    card = burr_md.add(store, "Evil \x1b]0;x\x07 [red]x[/]", body="evil \x1b[2J \x9b2J")
    for args in (
        ["dump"],
        ["read", card.id, "--json"],
        ["search", "evil"],
        ["find", "evil"],
        ["log"],
        ["diff"],
    ):
        output = burr(*args)
        assert "[red]x[/]" in output
        assert not set(output) & set("\x1b\x07\x9b")
    assert "\x1b" not in burr.refuses("read", "\x1b[2J")


def test_colour_is_for_terminals_and_honours_no_color(store, burr):
    burr_md.add(store, "Card")
    assert "\x1b[" in on_a_terminal(burr, "read")
    assert "\x1b[" not in on_a_terminal(burr, "read", NO_COLOR="1")
    assert "\x1b[" not in burr("read")


@pytest.mark.parametrize("size", [10, 500_000])
def test_a_closed_pipe_is_silent(store, burr, size):
    burr_md.add(store, "Card", body="x\n" * size)
    with subprocess.Popen([*burr.command, "dump"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_the_home_store_is_private_and_reached_with_global(store, home, burr):
    path = burr.json("add", "Mine", "--global")["path"]
    assert path.startswith(str(home / ".burr/cards"))
    assert (home / ".burr").stat().st_mode & 0o777 == 0o700
    assert burr.json("read") == {"cards": []}


def test_read_edit_path_and_log_take_the_id_of_a_hit_from_the_other_store(store, burr, tmp_path):
    saved = burr_md.resolve(store, "KeyError: 'uid' is absent", cause="c", fix="f", verification="3 passed")
    for folder in (store.root.parent, tmp_path):
        assert "## Fix" in burr("read", saved.id, "--full", cwd=folder)
        assert burr("path", "--file", saved.id, cwd=folder) == f"{saved.path}\n"
    burr("edit", saved.id, "--title", "Better")
    assert burr.json("log", saved.id)["changes"][0]["summary"].endswith('to "Better"')


def test_edit_with_no_option_opens_the_editor_and_is_one_undo(store, burr):
    card = burr_md.add(store, "Card")
    editor = shlex.join([sys.executable, "-c", "import sys; open(sys.argv[1], 'a').write('Typed.')"])
    assert "$EDITOR" in burr.refuses("edit", "Card")
    assert (
        burr.json("edit", "Card", env={**os.environ, "VISUAL": editor, "EDITOR": "false"})["body"] == "Typed."
    )
    assert burr("undo") == 'Undid: edit "Card"\n'
    assert burr_md.read(store, card.id).body == ""


def test_export_prints_what_was_imported(store, burr):
    assert burr("import", str(FIXTURES / "burrow")) == "Imported 14 cards.\n"
    assert json.loads(burr("export")) == json.loads((FIXTURES / "burrow/cards.json").read_text())


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere file names are always Unicode")
def test_a_locale_that_cannot_spell_a_files_name_is_named_as_the_cause(store, burr):
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert "Use a UTF-8 locale" in burr.refuses("add", "Größe", env=os.environ | ascii_only)
