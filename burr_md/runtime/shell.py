"""What a shell command does, as far as its words tell. One that is not known to be harmless may change anything."""

import re
import shlex
from functools import lru_cache

_READERS = frozenset(
    """ls ll cat head tail less more grep egrep fgrep rg ag ack find fd wc pwd cd echo printf which whereis type file
    stat tree du df diff cmp sort uniq cut tr nl sed awk jq yq basename dirname realpath readlink date whoami id uname
    env printenv true test [ od xxd strings column""".split()
)
# By program, so that a hook compiles only the pattern that it needs: how the arguments of a reading use begin.
_READING = {
    "git": r"""(?x) (?:-C\ \S+\ |--no-pager\ )*
        (?: (?:status|diff|log|show|blame|grep|ls-files|rev-parse|describe|shortlog|stash\ list)\b
          | (?:branch|remote|tag)(?:\ -(?:[arv]+|-list|-show-current))*$ )""",
    **dict.fromkeys(("pip", "pip3", "npm"), r"(?:list|ls|show|freeze)\b"),
    **dict.fromkeys(("python", "python3"), r"-m pip (?:list|show|freeze)\b"),
    "burr": r"(?:search|read|dump|find|path|index|log|diff|list|tags|tasks|links)\b",
}
_WRITING_OPTIONS = {
    "git": r"--output",
    "sed": r"-[a-zA-Z]*i|--in-place",
    "yq": r"-i|--inplace",
    "awk": r"-i|.*(>|system)",
    "find": r"-(delete|exec|ok|fprint)",
    "fd": r"-[xX]|--exec",
    "sort": r"-o",
    "uniq": r"[^-]",
}
# These ask about a world that changes by itself, so asking again is no loop.
_POLLING = {
    **dict.fromkeys(
        """sleep wait watch curl wget http ping nc ssh dig ps pgrep lsof ss netstat pg_isready mysqladmin redis-cli
        systemctl journalctl aws gcloud az""".split(),
        "",
    ),
    "glab": r"ci(?= |$)",
    "gh": r"(?:run|api|pr (?:checks|view|status))(?= |$)",
    "kubectl": r"(?:get|rollout|wait|describe|logs)(?= |$)",
    **dict.fromkeys(
        ("docker", "docker-compose"),
        r"(?:compose )?(?:ps|logs|inspect|exec .*(?:ping|status|isready))(?= |$)",
    ),
    "git": r"\S+ --skip(?= |$)",
    **dict.fromkeys(("tail", "grep", "cat"), r".*\.log$"),
}
_RUNNER = r"(?:(?:ba)?sh |python3? |node |make |npm run )?"
_HEALTH_CHECK = _RUNNER + r"(?:\S*/)?[\w.-]*(?:health|wait[-_]for|ready)[\w.:-]*(?= |$)"
_LEAD_INS = frozenset("env sudo time timeout xargs until while do if then !".split())
_QUIET_OR_LOUD = r" (?:-[qvxs]+|--quiet|--verbose|--no-color|--tb=\w+)(?= |$)"
_ASSIGNMENTS = r"""^(?:\w+=(?:"[^"]*"|'[^']*'|\S*) +)+"""


@lru_cache(maxsize=4)
def _parts(command: str) -> list[list[str]]:
    """The simple commands in a line, each from its program's name on. Empty if that cannot be told."""
    command = re.sub(r"\d?>&\d|[&\d]?>\s*/dev/null", "", command[:4000]).partition("<<")[0]
    lexer = shlex.shlex(command.replace("\n", ";"), posix=True, punctuation_chars=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    parts: list[list[str]] = [[]]
    try:
        for word in lexer:
            if word and not word.strip(";&|()"):
                parts.append([])
            elif parts[-1] or not (word in _LEAD_INS or re.match(r"\w+=|\d+[sm]?$", word)):
                parts[-1].append(word)
    except ValueError:
        return []
    return [[words[0].rpartition("/")[2], *words[1:]] for words in parts if words]


def without_burr_run(command: str) -> str:
    """A command does the same under `burr run` as alone."""
    return re.sub(r"(?<!\S)(?:\S*/)?burr run (?:-- )?", "", command) if "burr run " in command else command


def is_polling(command: str) -> bool:
    parts = _parts(command)
    polls = [words for words in parts if _polls(words)]
    # A check that goes on to print its own log is not watching one.
    return any(not _reads(words) for words in polls) or (bool(polls) and all(map(_reads, parts)))


def _polls(words: list[str]) -> bool:
    line = " ".join(words)
    may_check = "health" in line or "wait" in line or "ready" in line
    return _is_among(_POLLING, words) or (may_check and re.match(_HEALTH_CHECK, line) is not None)


def _is_among(uses: dict[str, str], words: list[str]) -> bool:
    return words[0] in uses and re.match(uses[words[0]], " ".join(words[1:])) is not None


def is_read_only(command: str) -> bool:
    if len(command) > 4000 or any(mark in command for mark in ("$(", "`", "<<")):
        return False
    parts = _parts(command)
    return bool(parts) and all(map(_reads, parts))


def _reads(words: list[str]) -> bool:
    if any(">" in word and not word.strip("<>&|") for word in words):
        return False
    writing = _WRITING_OPTIONS.get(words[0])
    if writing and any(re.match(writing, word) for word in words[1:]):
        return False
    return (
        words[0] in _READERS or words[1:] in (["--version"], ["--help"], ["-V"]) or _is_among(_READING, words)
    )


def detaches(command: str) -> bool:
    return "&" in command and re.search(r"(?m)(?<![&>|])&(?:[ \t;)]|$)", command) is not None


def changes_folder(command: str) -> bool:
    return any(words[0] == "cd" for words in _parts(command))


def written_files(command: str) -> list[str]:
    """The files that a command writes if that is all it does, as with `cat > a.py <<E` or `sed -i`."""
    files = []
    for words in _parts(command):
        is_redirected = words[0] in ("cat", "echo", "printf") and words[-2:-1] in ([">"], [">>"])
        if is_redirected or (words[0] in ("sed", "tee") and not _reads(words)):
            files.append(words[-1])
        elif not _reads(words):
            return []
    return files


def untrimmed(command: str) -> str:
    """A command without the ways of trimming its output, which an agent varies from one run to the next."""
    head, *filters = command.strip().split("|")
    while filters and re.fullmatch(r"\s*(?:tail|head|cat)\b[^;&]*", filters[-1]):
        filters.pop()
    return "|".join([head, *filters]).strip().removesuffix("2>&1").strip()


def split_check(command: str) -> tuple[list[str], str]:
    """What a command line does first, and the check that it ends with: `pip install x && CI=1 pytest -q`."""
    *before, last = [part.strip() for part in untrimmed(command).split("&&")]
    if re.match(_ASSIGNMENTS, last):
        before.append(last)
    return before, re.sub(_QUIET_OR_LOUD, "", re.sub(_ASSIGNMENTS, "", last))


def check_of(command: str) -> str:
    return split_check(command)[1]
