"""The packages that a project depends on: what its manifests ask for, and what its lock files settle on."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from burr_md.errors import BurrError
from burr_md.store.layout.disk import NOTE_LIMIT, read_if_present
from burr_md.store.layout.location import find_checkout
from burr_md.text.encoding import decode
from burr_md.text.json_file import parse_json

_REQUIREMENT = r"([A-Za-z][\w.-]*)(?:\[[^\]\n]*\])? *((?:[<>=!~]=?=? *[\w.*+]+,? *)*)"
# Each pattern finds a name and a version. A manifest with none is JSON or TOML.
_MANIFESTS = {
    "package.json": "",
    "composer.json": "",
    "pyproject.toml": "",
    "Cargo.toml": "",
    "requirements*.txt": rf"(?m)^{_REQUIREMENT}",
    "setup.py": rf"""(?<=[\[,\s])["']{_REQUIREMENT}["';]""",
    "go.mod": r"(?m)^\s*(?:require +)?(\w[\w-]*\.\S+) +(v\S+)",
    "Gemfile": r"""(?m)^\s*gem +["']([\w.-]+)["'](?:, *["']([^"'\n]+))?""",
    "pom.xml": r"<artifactId>([\w.-]+)</artifactId>(?:\s*<version>([^<]+))?",
    "build.gradle*": r"""["'][\w.-]+:([\w.-]+)(?::([^"'\n]+))?["']""",
    "mix.exs": r"""\{:(\w+), *(?:"([^"\n]+)")?""",
}
_TABLES = re.compile(r"(?i)[\w-]*dependencies|dependency-groups|require(?:-dev)?")
# Each pattern finds the version of the package NAME. A lock file can be megabytes long, so none is parsed whole.
_LOCKS = {
    "package-lock.json": r'"node_modules/NAME": \{\s*"version": "([^"]+)"',
    "pnpm-lock.yaml": r"(?m)^ +'?NAME'?:\s+specifier: .*\s+version: ([^\s(]+)",
    "yarn.lock": r'(?m)^"?NAME@.*\s+version:? "?([^\s"]+)',
    "composer.lock": r'"name": "NAME",\s*"version": "([^"]+)"',
    "Gemfile.lock": r"(?m)^ {4}NAME \(([^)]+)\)",
    **dict.fromkeys(("uv.lock", "poetry.lock", "Cargo.lock"), r'name = "NAME"\s+version = "([^"]+)"'),
}


class Dependency(NamedTuple):
    name: str
    asked: str  # such as `>=2,<3`; empty if any version will do
    folder: Path  # where its manifest is


class Dependencies:
    """Those of `folder` and of each folder above it in the checkout. Nothing is read until it is asked for."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @cached_property
    def _folders(self) -> list[Path]:
        checkout = find_checkout(self._folder)
        top = checkout.top if checkout else self._folder
        return [each for each in (self._folder, *self._folder.parents) if each.is_relative_to(top)]

    @cached_property
    def declared(self) -> dict[str, Dependency] | None:
        """By name as `spelled`. None if that cannot be told: there is no manifest, or one is half edited."""
        manifests = [
            path for folder in self._folders for path in sorted(folder.glob("*")) if is_manifest(path.name)
        ]
        found: dict[str, Dependency] = {}
        try:
            for path in manifests:
                for name, asked in _entries(path):
                    found.setdefault(spelled(name), Dependency(name, "".join(asked.split()), path.parent))
        except (BurrError, ValueError):
            return None
        return found if manifests else None

    def get(self, name: str) -> Dependency | None:
        return (self.declared or {}).get(spelled(name))

    def has(self, framework: str) -> bool:
        """A framework may come in parts, such as `spring-boot-starter-web` or `laravel/framework`."""
        return any(re.match(rf"{re.escape(spelled(framework))}\b", name) for name in self.declared or ())

    def version(self, dependency: Dependency) -> str:
        """The one in a lock file, or else what the manifest asks for."""
        for folder in self._folders:
            for lock, pattern in _LOCKS.items():
                text = (read_if_present(folder / lock) or b"").decode(errors="replace")
                if text and (
                    found := re.search(pattern.replace("NAME", name_pattern(dependency.name)), text, re.I)
                ):
                    return found[1]
        return dependency.asked


def spelled(name: str) -> str:
    """Registries take `Flask_Login` and `flask-login` for one name."""
    return re.sub(r"[_.]", "-", name.lower())


def name_pattern(name: str) -> str:
    return "[-_.]".join(map(re.escape, spelled(name).split("-")))


def is_manifest(name: str) -> bool:
    return _reader(name) is not None


def is_lock_file(name: str) -> bool:
    return name in _LOCKS or name == "go.sum"


def _reader(name: str) -> str | None:
    return next((pattern for glob, pattern in _MANIFESTS.items() if fnmatchcase(name, glob)), None)


def _entries(path: Path) -> Iterator[tuple[str, str]]:
    data = read_if_present(path, NOTE_LIMIT) or b""
    if pattern := _reader(path.name):
        text = decode(data)
        if path.name == "setup.py":  # which has lists of other names too
            text = "\n".join(re.findall(r"(?ims)require\w* *= *[\[({].*?[\])}],?\s*$", text))
        yield from re.findall(pattern, text)
    elif path.suffix == ".json":
        yield from _tabled(parse_json(data, path.name), False)
    else:
        import tomllib

        yield from _tabled(tomllib.loads(decode(data)), False)


def _tabled(value: object, is_listing: bool) -> Iterator[tuple[str, str]]:
    """Under a key such as `dependencies` stand requirements, groups of them, or names with their versions."""
    if isinstance(value, list) and is_listing:
        yield from ((m[1], m[2]) for item in value if (m := re.match(_REQUIREMENT, str(item))))
    for key, inner in value.items() if isinstance(value, dict) else ():
        if is_listing and not isinstance(inner, list):
            yield key, str(inner.get("version", "") if isinstance(inner, dict) else inner)
        else:
            yield from _tabled(inner, is_listing or _TABLES.fullmatch(key) is not None)
