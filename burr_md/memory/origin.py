"""The scope and origin of a failure, from its output and from the project that it happened in."""

import re
from collections import Counter
from pathlib import Path

from burr_md.store.layout.disk import NOTE_LIMIT, read_if_present
from burr_md.store.layout.location import find_checkout
from burr_md.text.encoding import decode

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


def origin(folder: Path, output: str, command: str, language: str = "") -> dict[str, str]:
    """Frontmatter for a new note. What cannot be told is empty."""
    from burr_md.store.history.git import ask_checkout

    checkout = find_checkout(folder)
    language = (
        language.strip().lower() or language_of_output(output) or "".join(languages_of_project(folder)[:1])
    )
    listed = manifests(folder)
    frameworks = [
        name
        for name in _LANGUAGES.get(language, ("", "", ""))[2].split()
        if dependency(listed, name) is not None
    ]
    return {
        "repository": repository_of(folder),
        "commit": ask_checkout(checkout.top, "rev-parse", "--short", "--verify", "-q", "HEAD")
        if checkout
        else "",
        "language": language,
        "framework": "".join(frameworks[:1]),
        "tool": tool_of(command),
    }


def language_of_output(output: str) -> str:
    endings = Counter(re.findall(r"""\w\.([a-z]{1,5})(?=:\[?\d|\(\d|", line|:? line \d)""", output))
    votes = {name: sum(endings[ending] for ending in row[0].split()) for name, row in _LANGUAGES.items()}
    return max(votes, key=votes.__getitem__) if any(votes.values()) else ""


def languages_of_project(folder: Path) -> list[str]:
    return [name for name, _ in _markers(folder)]


def manifests(folder: Path) -> str:
    """The text of the files in which the project names its dependencies."""
    return "\n".join(
        decode((read_if_present(path, NOTE_LIMIT) or b"")[:200_000]) for _, path in _markers(folder)
    )


def _markers(folder: Path) -> list[tuple[str, Path]]:
    checkout = find_checkout(folder)
    folders = dict.fromkeys([folder, checkout.top if checkout else folder])
    places = (
        (name, each / marker)
        for each in folders
        for name, row in _LANGUAGES.items()
        for marker in row[1].split()
    )
    return [(name, path) for name, path in places if path.is_file()]


def dependency(listed: str, name: str) -> str | None:
    """The version that manifests give for a package: empty if they give none, and None if they do not name it."""
    named = rf"""(?im)(?:^|["'>]){re.escape(name)}(?![\w ]\w)(?:\[\w+\])?["':=~^><, ]*+(\d[\w.]*)?"""
    found = re.search(named, listed)
    return (found[1] or "") if found else None


def tool_of(command: str) -> str:
    words = re.sub(r"\S*python[\d.]* -m ", "", command.rpartition("&&")[2]).split()
    programs = (word.rpartition("/")[2] for word in words if "=" not in word and word not in _LAUNCHERS)
    return program if re.fullmatch(r"[A-Za-z][\w+-]{0,30}", program := next(programs, "")) else ""
