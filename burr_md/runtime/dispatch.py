"""From an event that a host reports to what its agent is told."""

import os
import sys
from collections.abc import Iterable

from burr_md.hosts import Host
from burr_md.hosts.events import BLOCKED, Event, Reply
from burr_md.redaction import Redactor
from burr_md.runtime import traces
from burr_md.runtime.loops import Verdict
from burr_md.runtime.session import Session
from burr_md.runtime.shell import is_read_only
from burr_md.runtime.steps import command_of, finished


class HostSession(Session):
    def __init__(self, host: str, event: Event) -> None:
        super().__init__(event.session, event.folder, host=host)
        self._event = event

    def respond(self, host: Host, missed: Iterable[Event]) -> Reply:
        kind, _, _, call, tool, args, output, status = self._event
        traces.note_firing(self._host, self._home, self._project or self._home)
        if not self._speaks or (kind != "start" and not self._watches):
            return Reply()
        # The second of two plugins sees a result with the first one's words added, so the output is no part of this.
        if not self._run.claim(kind, call, (tool, dict(args))):
            # Where calls have no id, a blocked call that is made again looks like the twin hook's report of it.
            again = _reply(self._judged(self._step(tool, args))) if kind == "before" and not call else Reply()
            return again if again.blocked else Reply()
        for edit in missed:
            if self._run.first_time(f"missed {edit.call}"):
                self._record_failed(edit)
        if kind == "start":
            return Reply(self._opening(host.BUDGET))
        if kind in ("before", "ran"):
            reply = _reply(self.before_tool(tool, args))
            if reply.blocked or not reply.text or host.WARNS_BEFORE or kind == "ran":
                return reply
            self._run.keep(self._held_warning(), {"text": reply.text})
        elif kind == "user":
            self.user_message()
        elif kind == "end":
            self.end()
        else:
            status = status or _status_from_output(self._event)
            texts = [
                "" if host.WARNS_BEFORE else self._take_warning(),
                status and self.after_tool(tool, args, output, status),
            ]
            return Reply("\n\n".join(filter(None, texts)))
        return Reply()

    def _held_warning(self) -> str:
        return f"warning {self._event.tool} {sorted(self._event.args.items())}"

    def _take_warning(self) -> str:
        if held := self._run.recall(key := self._held_warning()):
            self._run.keep(key, None)
        return str(held["text"]) if held else ""

    def _record_failed(self, edit: Event) -> None:
        """Where the host does not say which edit it was, it is the last one that began and never ended."""
        if edit.args:
            self.after_tool(edit.tool, edit.args, edit.output, "failed")
        elif begun := [s for s in self._run.steps(self._window) if (s.kind, s.status) == ("edit", "started")]:
            said = Redactor(personal=True)(edit.output[:5000])[:500]
            step = finished(begun[-1], edit.output, "failed")
            self._run.log("result", tool=edit.tool, status="failed", output=said, step=step)

    def _opening(self, budget: int) -> str:
        from burr_md.cards.loading import CHARACTERS_PER_TOKEN
        from burr_md.hosts.instructions import session_instructions

        triggers = self._settings.phrases("triggerWords")
        head = session_instructions(triggers, _command(), in_project=not self._store.is_home)
        return f"{head}\n\n{self.start(budget - len(head.encode()) // CHARACTERS_PER_TOKEN)}".strip()


def _reply(verdict: Verdict) -> Reply:
    lead = BLOCKED if verdict.blocked else "burr: this looks like a loop."
    text = " ".join([lead, *verdict.reasons, verdict.suggested_action])
    return Reply(text if verdict.warned else "", verdict.blocked)


def _command() -> str:
    """How the agent's shell, which has the host's PATH, can run this very burr."""
    import shlex
    import shutil

    found, ours = shutil.which("burr"), shutil.which("burr", path=os.path.dirname(sys.executable))
    if found and (not ours or os.path.samefile(found, ours)):
        return "burr"
    return shlex.join([ours] if ours else [sys.executable, "-P", "-m", "burr_md"])


def _status_from_output(event: Event) -> str:
    """For a host that hides the exit code. Empty where the output does not tell either."""
    if is_read_only(command_of(event.args)):
        return "completed"
    from burr_md.memory.failures.statements import STATED, key_line
    from burr_md.memory.verification import missing_evidence
    from burr_md.memory.verification.output import ReportedFailure

    end = event.output[-20_000:]
    reason = missing_evidence(end)
    if reason is None:
        return "completed"
    return "failed" if isinstance(reason, ReportedFailure) or key_line(end).level >= STATED else ""
