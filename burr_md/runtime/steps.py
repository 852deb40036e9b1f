"""A tool call reduced to what the loop guard compares, whatever the host calls its tools."""

import json
import re
from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

from burr_md.errors import BurrError
from burr_md.runtime import shell
from burr_md.text.colour import plain

try:  # what `hashlib` hands out under this name, without the 4 ms that it takes to load OpenSSL
    from _blake2 import blake2b
except ImportError:
    from hashlib import blake2b

Arguments = Mapping[str, object]
Kind = Literal["shell", "edit", "read", "search", "poll", "other", "unknown"]

_TOOLS: dict[Kind, str] = {
    "shell": """shell bash exec execcommand localshell shellcommand runshellcommand executebash powershell runcommand
        runterminalcmd runinterminal terminal""",
    "edit": """edit write create replace delete multiedit notebookedit applypatch patch writefile editfile createfile
        searchreplace strreplaceeditor""",
    "read": "read view ls list readfile listdir webfetch burrreadcards mcpburrreadcards",
    # These neither edit nor run anything.
    "other": "other todowrite todoread writetodos updateplan updatetopic reportintent think skill activateskill",
    "search": """search grep glob find websearch googlewebsearch codesearch codebasesearch grepsearch filesearch
        burrsearch mcpburrsearch""",
    "poll": "bashoutput readbash readbackgroundoutput taskoutput writestdin wait",
}
_KINDS = {name: kind for kind, names in _TOOLS.items() for name in names.split()}
_COMMENTARY = frozenset(
    {"description", "justification", "explanation", "instruction", "yield_time_ms", "max_output_tokens"}
)
_READING_TOOL = r"(?i)(?:.*__)?(?:get|list|read|search|find|view|show)(?!.*(?:_and_|_or_|replace))_\w+"

# A hook pays for each pattern that it compiles, so these wait until they are used.
_NOT_YET = r"starting up|not (?:yet )?ready|try again later|still (?:running|starting)|rate.limit"
_UNREAD = r"(?i)not been read|must read|read (?:it|the file) (?:first|again)|modified since"


class Step(NamedTuple):
    """`status` is `started` until the outcome is known. The digests are of texts, and reveal none of them."""

    call: str
    kind: str
    gist: str  # the start of the call, for spotting near repeats
    status: str = "started"
    outcome: str = ""
    rough_outcome: str = ""  # the same for outputs that tell of one failure
    may_change: bool = True
    polls: bool = False
    moves: bool = False  # it changes the shell's folder
    awaits: str = ""  # what its failure says will cure it: `time` or `reading`
    detaches: bool = False  # it leaves a job running


USER_MESSAGE = Step("", "user", "", "completed")


def kind_of(tool: str, args: Arguments) -> Kind:
    kind = _KINDS.get(re.sub(r"[^a-z]", "", tool.lower()), "unknown")
    if kind == "unknown" and re.fullmatch(_READING_TOOL, tool):
        return "read"
    if tool == "exec" and "command" not in args:  # a tool of that name may run code, and not a command
        return "unknown"
    return "read" if kind == "edit" and args.get("command") == "view" else kind


def command_of(args: Arguments) -> str:
    command = args.get("command") or args.get("cmd") or ""
    if isinstance(command, list):  # such as ["bash", "-lc", "make"]
        command = (
            command[2] if len(command) == 3 and command[1] in ("-c", "-lc") else " ".join(map(str, command))
        )
    return shell.without_burr_run(str(command).strip())


def proposed(tool: str, args: Arguments, redact: Callable[[str], str] = str, folder: str = "") -> Step:
    """A longer timeout or wider permissions make another call; another description of it does not."""
    if not isinstance(args, Mapping):
        raise TypeError(f"a tool's args are a mapping, not a {type(args).__name__}")
    kind = kind_of(tool, args)
    text = json.dumps(
        {str(k): v for k, v in args.items() if k not in _COMMENTARY}, sort_keys=True, default=str
    )
    call = digest(f"{folder}\0{kind if kind == 'shell' else tool}\0{text}")
    if kind == "shell":
        command = command_of(args)
        return Step(
            call,
            kind,
            redact(command[:5000])[:300],
            may_change=not shell.is_read_only(command),
            polls=shell.is_polling(command),
            moves=shell.changes_folder(command),
            detaches=shell.detaches(command)
            or bool(args.get("run_in_background") or args.get("is_background")),
        )
    # There is no telling which of an unknown tool's arguments are secret.
    gist = call if kind == "unknown" else redact(text[:5000])[:300]
    return Step(call, kind, gist, may_change=kind not in ("read", "search", "other"), polls=kind == "poll")


def about(step: Step, args: Arguments, redact: Callable[[str], str]) -> dict[str, str]:
    """For the log of an unknown tool's call: what a subagent's task is called, or else the arguments' names."""
    if step.kind != "unknown":
        return {}
    described = args.get("description")
    text = described if isinstance(described, str) and "prompt" in args else f"({', '.join(map(str, args))})"
    return {"about": redact(text[:1000])[:120]}


def require_text(output: object) -> str:
    if not isinstance(output, str):
        raise TypeError(f"a tool's output is text, not a {type(output).__name__}")
    return output


def finished(step: Step, output: str, status: str) -> Step:
    from burr_md.runtime.outputs import steady, steady_and_rough

    if status not in ("completed", "failed"):
        raise BurrError(f"A call's status cannot be {status!r}.", 'Give "completed" or "failed".')
    output = require_text(output)
    ends = plain(output if len(output) <= 40_000 else f"{output[:20_000]}\n{output[-20_000:]}")
    # A search that finds nothing exits with 1, and has not failed.
    if not step.may_change and re.fullmatch(
        r"(?i)\W*(exit code:? 1|no (matches|files|results)( found)?)?\W*", ends
    ):
        status = "completed"
    awaits = "reading" if step.kind == "edit" and status == "failed" and re.search(_UNREAD, ends) else ""
    awaits = "time" if re.search(_NOT_YET, ends.lower()) else awaits
    if status == "completed":
        return step._replace(awaits=awaits, status=status, outcome=digest(steady(ends, failed=False)))
    whole, rough = steady_and_rough(ends, is_check=step.kind == "shell" and step.may_change)
    return step._replace(awaits=awaits, status=status, outcome=digest(whole), rough_outcome=digest(rough))


def digest(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()
