"""Everything that a program can depend on, as a flat list of facts about whichever burr is installed.

`fixtures/release-0.1.0/surface.json` is what this printed for that release, run in an empty folder and home.
"""

import asyncio
import dataclasses
import inspect
import json
import os
import shlex
import subprocess
import sys

import typer
from mcp import Client, StdioServerParameters

import burr_md
from burr_md.cli.app import app
from burr_md.web.app import _PAGES

BURR = [sys.executable, "-m", "burr_md"]
ERROR = "\"KeyError: 'station_id' in feed\""
SESSION = f"""
    init --no-hosts; add Bugs --body Text --pin; add Flaky --parent Bugs; add Spare; edit Flaky --append More
    move Spare --to Bugs; archive Spare; unarchive Spare; remove Spare; undo; redo; restore Spare
    read; read Bugs; dump; find fla; path Flaky; index; load; search flaky; log; diff; tidy; status
    capture "OSError: disk quota exceeded"; resolve --error {ERROR} --cause c --fix f --verify "3 passed"
    search {ERROR}; share {ERROR}; promote; memory list; memory inspect {ERROR}; memory prune; audit; stats
    config list; config get loadMode; config set indexDepth 3; config unset indexDepth; mode; off; on; strict
    purge Flaky --yes; doctor; update; uninstall --dry-run
"""


def commands(group, prefix="burr"):
    for parameter in group.params:
        names = [*parameter.opts, *parameter.secondary_opts]
        yield from (f"{prefix} {name}" for name in names if name.startswith("-"))
    yield prefix
    for name in group.list_commands(None) if hasattr(group, "list_commands") else ():
        yield from commands(group.get_command(None, name), f"{prefix} {name}")


def python_names():
    for name in burr_md.__all__:
        value = getattr(burr_md, name)
        yield f"burr_md.{name}"
        functions = {name: value} if inspect.isfunction(value) else {}
        if dataclasses.is_dataclass(value):
            yield from (f"{name} field {n} {field.name}" for n, field in enumerate(dataclasses.fields(value)))
        elif name in ("Session", "LoopDetector"):
            methods = inspect.getmembers(value, inspect.isfunction)
            functions = {f"{name}.{each}": f for each, f in methods if each == "__init__" or each[0] != "_"}
        elif hasattr(value, "_fields"):
            yield from (f"{name} field {n} {field}" for n, field in enumerate(value._fields))
        for label, function in functions.items():
            for number, each in enumerate(inspect.signature(function).parameters.values()):
                place = "keyword" if each.kind == each.KEYWORD_ONLY else number
                bare = each.replace(annotation=each.empty)
                yield f"{label}({place}: {bare})"
                yield f"{label}({place}: {bare.replace(default=each.empty)})"  # a default may be gained


async def mcp_arguments():
    server = StdioServerParameters(command=BURR[0], args=[*BURR[1:], "mcp"], env=dict(os.environ))
    async with Client(server) as client:
        tools = (await client.list_tools()).tools
    return [
        *(f"mcp {tool.name} {name}" for tool in tools for name in tool.input_schema["properties"]),
        *(f"mcp {tool.name} needs only {tool.input_schema.get('required', [])}" for tool in tools),
    ]


def keys(value, path):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from keys(inner, f"{path}.{key}")
    elif isinstance(value, list):
        for inner in value:
            yield from keys(inner, f"{path}[]")
    yield f"{path} is {type(value).__name__}"


def json_keys():
    for line in SESSION.replace("\n", ";").split(";"):
        if words := shlex.split(line):
            done = subprocess.run([*BURR, *words, "--json"], capture_output=True, stdin=subprocess.DEVNULL)
            assert done.returncode == 0, (words, done.stderr)
            yield from keys(json.loads(done.stdout), f"{' '.join(words[:2])} --json: ")


def surface():
    routes = (f"GET {route}" for route in _PAGES)
    facts = [*commands(typer.main.get_command(app)), *python_names(), *json_keys(), *routes]
    return sorted({*facts, *asyncio.run(mcp_arguments())})


if __name__ == "__main__":
    print(json.dumps(surface(), indent=0))
