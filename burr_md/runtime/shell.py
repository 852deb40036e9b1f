"""What a shell command does, as far as its words tell. One that is not known to be harmless may change anything."""

import re
import shlex

_READERS = frozenset(
    """ls ll cat head tail less more grep egrep fgrep rg ag ack find fd wc pwd cd echo printf which whereis type file
    stat tree du df diff cmp sort uniq cut tr nl sed awk jq yq basename dirname realpath readlink date whoami id uname
    printenv true test [ od xxd strings column""".split()
)
_READING_SUBCOMMANDS = {
    "git": "status diff log show blame grep ls-files rev-parse describe shortlog",
    "pip": "list show freeze",
    "npm": "ls list",
    "burr": "search read dump find path index log diff",
}
_WRITING_OPTIONS = {
    "sed": r"-[a-zA-Z]*i|--in-place",
    "find": r"-(delete|exec|ok|fprint)",
    "fd": r"-[xX]|--exec",
    "sort": "-o",
    "yq": "-i",
}
# These ask about a world that changes by itself, so asking again is no loop.
_POLLS = re.compile(
    r"""(?:^|[\s;&|(/])
        (?: sleep | wait | watch | curl | wget | http | ping | nc | ssh | dig | ps | pgrep | lsof | ss | netstat
          | pg_isready | redis-cli | systemctl | journalctl | aws | gcloud | az | glab\ ci
          | gh\ (?:run|api|pr\ (?:checks|view|status)) | kubectl\ (?:get|rollout|wait|describe|logs)
          | docker(?:[ -]compose)?\ (?:ps|logs|inspect) ) (?=\s|$)
      | (?<!test_)health | wait[-_]for | \.log\b(?!\s*\() """,
    re.X,
)


def is_polling(command: str) -> bool:
    # A check that writes its own log is not watching one.
    return _POLLS.search(re.sub(r"(?:>|\btee)\s*\S+", "", command[:2000])) is not None


def is_read_only(command: str) -> bool:
    command = re.sub(r"\d?>&\d|[&\d]?>\s*/dev/null", "", command)
    if len(command) > 2000 or "$(" in command or "`" in command:
        return False
    lexer = shlex.shlex(command.replace("\n", ";"), posix=True, punctuation_chars=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    parts: list[list[str]] = [[]]
    try:
        for word in lexer:
            if word.strip(";&|()"):
                parts[-1].append(word)
            else:
                parts.append([])
    except ValueError:
        return False
    return all(_reads(words) for words in parts if words)


def _reads(words: list[str]) -> bool:
    program = words[0].rpartition("/")[2]
    if any(">" in word and (not word.strip("<>&|") or program == "awk") for word in words):
        return False
    if program in _READING_SUBCOMMANDS:
        return (
            next((word for word in words[1:] if word[:1] != "-"), "") in _READING_SUBCOMMANDS[program].split()
        )
    writing = _WRITING_OPTIONS.get(program)
    return program in _READERS and not (writing and any(re.match(writing, word) for word in words[1:]))


def check_of(command: str) -> str:
    """A command without the ways of trimming its output, which an agent varies from one run to the next."""
    return re.sub(r"(?:\s*2>&1|\s*\|\s*(?:tail|head|cat)\b[^|;&]*)+$", "", command.strip())
