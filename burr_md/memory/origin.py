"""The scope and origin of a failure, from its output and from the project that it happened in."""

import re
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from burr_md.memory.dependencies import Dependencies
from burr_md.store.layout.disk import read_if_present
from burr_md.store.layout.location import find_checkout
from burr_md.text.encoding import decode

if TYPE_CHECKING:
    from burr_md.store.notes.document import Document

# For each language: the endings of its source files, the files that mark a project, and common frameworks.
_LANGUAGES = {
    "python": ("py", "pyproject.toml requirements.txt setup.py", "django fastapi flask"),
    "typescript": ("ts tsx", "tsconfig.json", "next nuxt svelte @angular/core vue react express"),
    "javascript": ("js jsx mjs cjs", "package.json", "next nuxt svelte vue react express"),
    "rust": ("rs", "Cargo.toml", "axum actix-web rocket"),
    "go": ("go", "go.mod", ""),
    "java": ("java", "pom.xml build.gradle", "spring-boot quarkus"),
    "kotlin": ("kt", "build.gradle.kts", ""),
    "ruby": ("rb", "Gemfile", "rails sinatra"),
    "php": ("php", "composer.json", "laravel symfony"),
    "csharp": ("cs", "", ""),
    "swift": ("swift", "Package.swift", ""),
    "elixir": ("ex exs", "mix.exs", "phoenix"),
    "cpp": ("cpp cc hpp", "", ""),
    "c": ("c", "", ""),
    "perl": ("pl pm", "cpanfile", ""),
    "shell": ("sh", "", ""),
}
_LAUNCHERS = {"sudo", "env", "time", "npx", "uv", "uvx", "poetry", "bundle", "run", "exec"}


def repository_of(folder: Path) -> str:
    """What every clone calls this repository: its remote, as `github.com/acme/shop`, or else its folder's name."""
    checkout = find_checkout(folder)
    if checkout is None:
        return ""
    config = decode(read_if_present(checkout.common_dir / "config") or b"")
    remotes = dict(re.findall(r'\[remote "([^"]+)"\][^\[]*?\burl\s*=\s*(\S+)', config))
    url = remotes.get("origin") or next(iter(remotes.values()), "")
    if hosted := re.fullmatch(
        r"(?:\w+://)?(?:[^/]*@)?([\w.-]+\.\w+|[\w-]{2,}(?=:[^/]))(?::\d+)?[:/]/?(.+?)(?:\.git)?/?", url
    ):
        return f"{hosted[1].lower()}/{hosted[2]}"
    return checkout.common_dir.parent.name if checkout.common_dir.name == ".git" else checkout.top.name


def is_from(document: "Document", repository: str) -> bool:
    """Another tool may have written `acme/shop` for `github.com/acme/shop`."""
    stated = document.get("repository").strip().lower()
    return bool(stated) and f"/{repository.lower()}".endswith(f"/{stated}")


def origin(folder: Path, output: str, command: str, language: str = "") -> dict[str, str]:
    """Frontmatter for a new note. What cannot be told is empty."""
    from burr_md.store.history.git import ask_checkout

    checkout = find_checkout(folder)
    given = language.strip().lower()
    language = given or next(iter(languages_of_output(output) or languages_of_project(folder)), "")
    declared = Dependencies(folder)
    frameworks = [name for name in _LANGUAGES.get(language, ("", "", ""))[2].split() if declared.has(name)]
    return {
        "repository": repository_of(folder),
        "commit": ask_checkout(checkout.top, "rev-parse", "--short", "--verify", "-q", "HEAD")
        if checkout
        else "",
        "language": language,
        "scope": "language" if given else "",
        "framework": "".join(frameworks[:1]),
        "tool": tool_of(command),
    }


def languages_of_output(output: str) -> list[str]:
    """Those of the source files that an error points into, commonest first.

    Interpreters and libraries are written in C and quote their own lines, as in `(_ssl.c:1131)`. So a C file counts
    only where a compiler has put it, at the start of a line.
    """
    endings = Counter(re.findall(r"""\w\.([a-z]{1,5})(?=:\[?\d|\(\d|", line|:? line \d)""", output))
    compiled = set(re.findall(r"(?m)^\s*\S*\w\.(c|cc|cpp|hpp)[:(]\d", output))
    votes = {
        name: sum(endings[each] for each in row[0].split() if name not in ("c", "cpp") or each in compiled)
        for name, row in _LANGUAGES.items()
    }
    return sorted(filter(votes.get, votes), key=lambda name: -votes[name])


def languages_of_project(folder: Path) -> list[str]:
    checkout = find_checkout(folder)
    return [
        name
        for each in dict.fromkeys([folder, checkout.top if checkout else folder])
        for name, row in _LANGUAGES.items()
        if any((each / marker).is_file() for marker in row[1].split())
    ]


def tool_of(command: str) -> str:
    words = re.sub(r"\S*python[\d.]* -m ", "", command.rpartition("&&")[2]).split()
    programs = (word.rpartition("/")[2] for word in words if "=" not in word and word not in _LAUNCHERS)
    return program if re.fullmatch(r"[A-Za-z][\w+-]{0,30}", program := next(programs, "")) else ""
