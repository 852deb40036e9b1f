"""The one door to git. GitPython is slow to import, so it is loaded by the first call."""

import os
import shutil
import threading
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from subprocess import PIPE, Popen

from burr_md.errors import BurrError

# History is burr's own: nothing that the user has set up for their repositories applies to it.
_PRIVATE_ENVIRONMENT = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_ATTR_NOSYSTEM": "1"}
_RUN_NOTHING = (f"core.hooksPath={os.devnull}", "core.fsmonitor=false", "protocol.allow=never")
_PRIVATE_SETTINGS = (
    f"core.attributesFile={os.devnull}",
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
_environment_lock = threading.Lock()


class GitError(BurrError):
    def __init__(self, command: str, status: int, message: bytes) -> None:
        lines = message.decode(errors="replace").strip().splitlines()
        reason = next((line for line in lines if line.startswith(("fatal", "error"))), "".join(lines[:1]))
        super().__init__(
            f"git {command} failed: {reason or f'exit code {status}'}", "Check the disk, then try again."
        )
        self.status = status


def has_git() -> bool:
    return shutil.which(os.environ.get("GIT_PYTHON_GIT_EXECUTABLE", "git")) is not None


def require_git() -> None:
    if not has_git():
        raise _missing()


def run_private(
    git_dir: Path, *args: str, stdin: Iterable[bytes] | None = None, lock: int | None = None
) -> bytes:
    """Run git on one of burr's own repositories. It inherits `lock`, and so holds it if burr is killed."""
    environment = {**_PRIVATE_ENVIRONMENT, "GIT_DIR": str(git_dir), "GIT_COMMON_DIR": str(git_dir)}
    # Not started in the repository, which may vanish at any moment.
    return _run(Path(git_dir.anchor), _PRIVATE_SETTINGS, args, environment, (), stdin, lock)


def run_in_checkout(
    top: Path, *args: str, stdin: Iterable[bytes] | None = None, environment: Mapping[str, str] | None = None
) -> bytes:
    """Run git on the user's repository, with their settings but not their hook files."""
    return _run(
        top, (), args, {"GIT_OPTIONAL_LOCKS": "0", **(environment or {})}, _USER_VARIABLES, stdin, None
    )


def without_configured_hooks(top: Path) -> dict[str, str]:
    """The environment for a command that writes. Since git 2.54 the configuration can define hooks too."""
    keys = ask_checkout(top, "config", "--name-only", "--get-regexp", r"^hook\..+\.command$").splitlines()
    environment = {"GIT_CONFIG_COUNT": str(len(keys))}
    for number, key in enumerate(keys):
        environment[f"GIT_CONFIG_KEY_{number}"] = key.removesuffix("command") + "enabled"
        environment[f"GIT_CONFIG_VALUE_{number}"] = "false"
    return environment


def ask_checkout(top: Path, *args: str, stdin: bytes = b"") -> str:
    """What a read-only git command prints in the user's repository, or "" if it has no answer."""
    try:
        return os.fsdecode(run_in_checkout(top, *args, stdin=[stdin])).strip()
    except BurrError:
        return ""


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
    with _without_git_variables(("GIT_EXEC_PATH", "GIT_PYTHON_", *kept)):
        try:
            from git.cmd import Git
            from git.exc import GitCommandNotFound
        except ImportError:
            raise _missing() from None
        try:
            handle = Git(folder).execute(
                [Git.GIT_PYTHON_GIT_EXECUTABLE or "git", *options, *args],
                as_process=True,
                istream=PIPE if stdin is not None else None,
                env=environment,
                pass_fds=(lock,) if lock is not None and os.name == "posix" else (),
            )
        except GitCommandNotFound:
            raise _missing() from None
    process: Popen[bytes] | None = handle.proc
    assert process is not None
    try:
        output, errors = process.communicate(_stream_all_but_last(process, stdin or ()))
    except BaseException:
        process.kill()
        process.wait()
        raise
    if process.returncode:
        raise GitError(
            next(arg for arg in args if arg[0] != "-" and "=" not in arg),
            process.returncode,
            errors or output,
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
def _without_git_variables(kept: tuple[str, ...]) -> Iterator[None]:
    """GitPython can add to a child's environment but not take from it, so the variables step aside meanwhile."""
    with _environment_lock:
        names = [name for name in os.environ if name.startswith("GIT_") and not name.startswith(kept)]
        hidden = {name: os.environ.pop(name) for name in names}
        try:
            yield
        finally:
            os.environ.update(hidden)


def _missing() -> BurrError:
    return BurrError("burr needs git, and there is none on the PATH.", "Install git 2.32 or newer.")
