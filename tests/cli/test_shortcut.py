"""A command that is run without Typer must get what Typer would have given it."""

import inspect
import subprocess
import sys

import pytest
import typer
from hypothesis import given, settings
from hypothesis import strategies as st

import burr_md
from burr_md.cli.app import app
from burr_md.cli.shortcut import QUICK, parse
from burr_md.cli.table import load_command

WORDS = [
    "x",
    "two words",
    "",
    "-",
    "--",
    "-1",
    "3",
    " 4",
    "1.5",
    "٣",
    "k=v",
    "-h",
    "--nope",
    "--depth=2",
    "-gx",
]


@pytest.mark.parametrize("name", QUICK)
def test_whatever_the_shortcut_accepts_typer_reads_in_the_same_way(name):
    command, function = typer.main.get_command(app).get_command(None, name), load_command(name)
    flags = [flag for param in command.params for flag in (*param.opts, *param.secondary_opts)]
    defaults = {key: each.default for key, each in inspect.signature(function).parameters.items()}
    accepted = []

    @settings(max_examples=200)
    @given(st.lists(st.sampled_from(WORDS) | st.sampled_from(flags), max_size=5))
    def check(args):
        if (values := parse(function, args)) is not None:
            typers = command.make_context(name, list(args)).params
            lists = {key: list(value) or None for key, value in typers.items() if isinstance(value, tuple)}
            assert defaults | values == typers | lists
            accepted.append(args)

    check()
    assert len(accepted) > 2


@pytest.mark.parametrize(
    "args",
    [
        ["read", "Bugs", "--json"],
        ["read", "Nothing"],
        ["read", "--depth", "-1"],
        ["search"],
        ["search", "-", "--where", "owner"],
        ["add", "One", "--title", "Two"],
        ["add", "One", "--body", "-", "--set", "owner"],
    ],
)
def test_results_and_errors_are_those_of_the_way_through_typer(store, burr, args):
    burr_md.add(store, "Bugs")
    script = "from burr_md.cli import main; main.run_plainly = lambda _: False; raise SystemExit(main.run())"
    slow = subprocess.run([sys.executable, "-c", script, *args], input="", capture_output=True, text=True)
    quick = burr.run(*args)
    assert (quick.returncode, quick.stdout, quick.stderr) == (slow.returncode, slow.stdout, slow.stderr)
