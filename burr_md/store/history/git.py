"""The one door to git.

GitPython's `Repo` creates and reads history. It takes longer to import than a small change takes to make, so the
commands that write history or ask about the user's repository are run directly.
"""

import os
import shutil
import threading
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from typing import TYPE_CHECKING

from burr_md.errors import BurrError

if TYPE_CHECKING:
    from git import Repo

NOWHERE = "/dev/null"  # Git for Windows knows this name too, and may refuse its own system's `nul`

# History is burr's own: nothing that the user has set up for their repositories applies to it.
_PRIVATE_ENVIRONMENT = {"GIT_CONFIG_GLOBAL": NOWHERE, "GIT_CONFIG_NOSYSTEM": "1", "GIT_ATTR_NOSYSTEM": "1"}
_RUN_NOTHING = (f"core.hooksPath={NOWHERE}", "core.fsmonitor=false")
_OFFLINE = "protocol.allow=never"
_PRIVATE_SETTINGS = (
    f"core.attributesFile={NOWHERE}",
    "core.ignoreCase=false",
    "core.logAllRefUpdates=false",
    "core.precomposeUnicode=false",
    "core.protectHFS=false",
    "core.protectNTFS=false",
    "core.quotePath=false",
    "gc.autoDetach=false",
    "gc.packRefs=false",
    "gc.writeCommitGraph=false",
    "log.showSignature=false",
    "repack.updateServerInfo=false",
    "repack.writeBitmaps=false",
)
# The variables that describe the user, as opposed to the repository that some outer git is working on.
_USER_VARIABLES = (
    "GIT_AUTHOR_",
    "GIT_COMMITTER_",
    "GIT_CONFIG_GLOBAL",
    "GIT_CONFIG_SYSTEM",
    "GIT_CONFIG_NOSYSTEM",
)
_ONLINE_VARIABLES = (
    "GIT_CONFIG_",
    "GIT_SSH",
    "GIT_SSL_",
    "GIT_HTTP_",
    "GIT_PROXY_",
    "GIT_ASKPASS",
    "GIT_TERMINAL_PROMPT",
    "GIT_ALLOW_PROTOCOL",
)
_environment_lock = threading.RLock()


class GitError(BurrError):
    def __init__(self, command: str, message: str) -> None:
        lines = [line.strip().removeprefix("stderr: '") for line in message.strip().splitlines()]
        reason = next((line for line in lines if line.startswith(("fatal", "error"))), "".join(lines[:1]))
        super().__init__(f"git {command} failed: {reason}", "Check the disk, then try again.")
        self.lines = lines


def has_git() -> bool:
    return shutil.which(_program()) is not None


def require_git() -> None:
    if not has_git():
        raise _missing()


@contextmanager
def private_repo(git_dir: Path, *, create: bool = False) -> Iterator["Repo"]:
    """One of burr's own repositories. Whatever goes wrong in the block is raised as a GitError."""
    require_git()
    with _private_environment():
        from configparser import Error as ConfigError

        from git import Repo
        from git.exc import GitError as GitPythonError
        from git.exc import ODBError

        try:
            if create:
                options = {"template": "", "initial_branch": "main", "allow_unsafe_options": True}
                Repo.init(git_dir, bare=True, expand_vars=False, **options).close()  # type: ignore[arg-type]
            with Repo(git_dir, expand_vars=False) as repo:
                repo.git.update_environment(GIT_DIR=str(git_dir), GIT_COMMON_DIR=str(git_dir))
                yield repo
        # Where an object is damaged, GitPython fails in whatever way the bytes lead it to.
        except (
            GitPythonError,
            ODBError,
            ConfigError,
            OSError,
            ValueError,
            LookupError,
            AssertionError,
        ) as error:
            raise GitError("on history", str(error) or type(error).__name__) from error


def run_private(
    git_dir: Path, *args: str, stdin: Iterable[bytes] | None = None, lock: int | None = None
) -> bytes:
    """Run git on one of burr's own repositories. It inherits `lock`, and so holds it if burr is killed."""
    environment = {**_PRIVATE_ENVIRONMENT, "GIT_DIR": str(git_dir), "GIT_COMMON_DIR": str(git_dir)}
    # Or glibc hands zlib's buffers back to the system after every object, which is half the time of a large commit.
    environment["MALLOC_TOP_PAD_"] = str(4 * 1024 * 1024)
    # Not started in the repository, which may vanish at any moment.
    return _run(Path(git_dir.anchor), (_OFFLINE, *_PRIVATE_SETTINGS), args, environment, (), stdin, lock)


def run_online(git_dir: Path | None, *args: str) -> bytes:
    """Let git reach a remote for one of burr's repositories, with the user's settings and so their credentials."""
    settings = (
        "transfer.fsckObjects=true",
        "protocol.ext.allow=never",
        "gc.autoDetach=false",
        "maintenance.autoDetach=false",
        "init.defaultBranch=main",
    )
    environment = {"GIT_DIR": str(git_dir)} if git_dir else {}
    return _run(Path(Path.home().anchor), settings, args, environment, _ONLINE_VARIABLES, None, None)


def run_in_checkout(
    top: Path, *args: str, stdin: Iterable[bytes] | None = None, environment: Mapping[str, str] | None = None
) -> bytes:
    """Run git on the user's repository, with their settings but not their hook files."""
    return _run(
        top,
        (_OFFLINE,),
        args,
        {"GIT_OPTIONAL_LOCKS": "0", **(environment or {})},
        _USER_VARIABLES,
        stdin,
        None,
    )


def without_configured_hooks(top: Path) -> dict[str, str]:
    """The environment for a command that writes. Since git 2.54 the configuration can define hooks too."""
    keys = ask_checkout(top, "config", "--name-only", "--get-regexp", r"^hook\..+\.command$").splitlines()
    return _as_environment([f"{key.removesuffix('command')}enabled=false" for key in keys])


def _as_environment(settings: Sequence[str]) -> dict[str, str]:
    environment = {"GIT_CONFIG_COUNT": str(len(settings))}
    for number, (key, _, value) in enumerate(setting.rpartition("=") for setting in settings):
        environment |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    return environment


def ask_checkout(top: Path, *args: str, stdin: bytes = b"") -> str:
    """What a read-only git command prints in the user's repository, or "" if it has no answer."""
    try:
        return os.fsdecode(run_in_checkout(top, *args, stdin=[stdin])).strip()
    except BurrError:
        return ""


def read_objects(git: Callable[..., bytes], object_ids: Collection[str]) -> dict[str, bytes]:
    """The bytes of some blobs. `git` runs a command in the repository that has them."""
    output = git("cat-file", "--batch", stdin=["\n".join(object_ids).encode()]) if object_ids else b""
    found, at = {}, 0
    for object_id in object_ids:
        start = output.find(b"\n", at) + 1
        if len(header := output[at:start].split()) != 3:
            raise GitError("cat-file", f"{object_id} is missing")
        at = start + int(header[2]) + 1
        found[object_id] = output[start : at - 1]
    return found


def passes_fsck(git: Callable[..., bytes]) -> bool:
    try:
        git("fsck", "--no-dangling", "--no-progress")
    except GitError:
        return False
    return True


def _run(
    folder: Path,
    settings: Sequence[str],
    args: Sequence[str],
    environment: Mapping[str, str],
    kept: Collection[str],
    stdin: Iterable[bytes] | None,
    lock: int | None,
) -> bytes:
    options = [part for setting in (*_RUN_NOTHING, *settings) for part in ("-c", setting)]
    with _environment_lock:
        inherited = {name: value for name, value in os.environ.items() if not _is_outer_gits(name, kept)}
    try:
        process = Popen(
            [_program(), *options, *args],
            cwd=folder,
            env={**inherited, "LC_ALL": "C", "LANGUAGE": "C", **environment},
            stdin=DEVNULL if stdin is None else PIPE,
            stdout=PIPE,
            stderr=PIPE,
            pass_fds=(lock,) if lock is not None and os.name == "posix" else (),
        )
    except FileNotFoundError:
        require_git()
        raise
    try:
        output, errors = process.communicate(_stream_all_but_last(process, stdin or ()))
    except BaseException:
        process.kill()
        process.wait()
        raise
    if process.returncode:
        command = next(arg for arg in args if arg[0] != "-" and "=" not in arg)
        raise GitError(
            command, (errors or output).decode(errors="replace") or f"exit code {process.returncode}"
        )
    return output


def _stream_all_but_last(process: Popen[bytes], pieces: Iterable[bytes]) -> bytes | None:
    """Nothing is read meanwhile, so several pieces suit only a command that is silent until its input ends."""
    last = None
    if (pipe := process.stdin) is not None:
        try:
            for piece in pieces:
                pipe.write(last or b"")
                last = piece
            pipe.flush()
        except BrokenPipeError:  # git has given up, and its exit code and message will say why
            with suppress(BrokenPipeError):
                pipe.close()
            process.stdin = last = None
    return last


@contextmanager
def _private_environment() -> Iterator[None]:
    """GitPython reads the process's own variables, and cannot hide one from git, so they are changed meanwhile."""
    private = _PRIVATE_ENVIRONMENT | _as_environment([*_RUN_NOTHING, _OFFLINE, *_PRIVATE_SETTINGS])
    with _environment_lock:
        hidden = {name: os.environ.pop(name) for name in list(os.environ) if _is_outer_gits(name, ())}
        os.environ.update(private)
        try:
            yield
        finally:
            for name in private:
                os.environ.pop(name, None)
            os.environ.update(hidden)


def _is_outer_gits(name: str, kept: Collection[str]) -> bool:
    return name.startswith("GIT_") and not name.startswith(("GIT_EXEC_PATH", "GIT_PYTHON_", *kept))


def _program() -> str:
    return os.environ.get("GIT_PYTHON_GIT_EXECUTABLE", "git")


def _missing() -> BurrError:
    return BurrError("burr needs git, and there is none on the PATH.", "Install git 2.32 or newer.")
