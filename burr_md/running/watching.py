"""What burr does around a command: it remembers a failure, offers its fix, and notices the pass that follows."""

import os
import shlex
from collections.abc import Sequence

from burr_md.memory.failed_runs import FailedRun, FailedRuns
from burr_md.store.layout.names import hashed_id
from burr_md.store.store import Store

_SAVE = 'burr resolve --last --cause "why it failed"'


class Watch:
    """Make one just before the command starts. Each method returns the lines to say, and imports what it needs."""

    def __init__(self, store: Store, command: Sequence[str]) -> None:
        self._store, self._command, self._runs = store, command, FailedRuns(store)
        self._key = hashed_id(ascii([os.fspath(store.opened_from), *command]))
        self._before = self._runs.failure_of(self._key)
        # Looked at now, so that what the command itself writes is not taken for the fix.
        self._changes = self._changes_since(self._before) if self._before else ""

    def failed(self, output: str, status: int) -> list[str]:
        from burr_md.memory.failures.output import shortened
        from burr_md.memory.failures.statements import key_line, statements
        from burr_md.memory.failures.verdict import likeness
        from burr_md.recall.offering import fix_for
        from burr_md.redaction import Redactor
        from burr_md.running.worktree import state_of
        from burr_md.text.colour import plain
        from burr_md.text.dates import timestamp

        command, folder, before = self._shown_command(), self._store.opened_from, self._before
        printed = Redactor(personal=True)(plain(output))
        ending = f"exited with {status}" if status > 0 else f"was killed by signal {-status}"
        error = shortened(printed, key_line(printed).line) if printed.strip() else f"{command} {ending}"
        run = FailedRun(command, os.fspath(folder), timestamp(), error, files=state_of(folder))
        is_repeat = before and (
            before.error == error or likeness(statements(before.error), statements(error)).same
        )
        if before and is_repeat:
            run = run._replace(earlier="\n\n".join(filter(None, [before.earlier[-6000:], self._changes])))
        self._runs.keep(self._key, run)
        if (offer := fix_for(self._store, printed.strip() or error, command)) is None:
            return []
        from burr_md.memory.evidence import day_here, note_use
        from burr_md.runtime.framing import fix_lines

        # A fix that was shown, and was followed by a change that did not help, gets no credit for a later pass.
        if not (before and is_repeat and (self._changes or not before.shown)):
            self._runs.keep(self._key, run._replace(shown=offer.id))
        note_use(self._store, offer.id, "shown", day_here(self._store, self._key, run.time))
        return ["This failure has a saved fix.", *fix_lines(offer)]

    def passed(self, output: str) -> list[str]:
        if self._before is None:
            if self._runs.has_failures():
                self._runs.bring_forward(self._key)
                self._note_command()
            return []
        from burr_md.memory.checks import transcript
        from burr_md.memory.evidence import day_here, note_use
        from burr_md.memory.failures.output import shortened
        from burr_md.memory.verification.output import contradiction
        from burr_md.redaction import Redactor
        from burr_md.text.colour import plain

        before, printed = self._before, Redactor(personal=True)(plain(output))
        if contradiction(printed, status_hidden=False):
            return []
        proof = transcript(before.command, shortened(printed))
        self._runs.keep(self._key, before._replace(files=None, changes=self._changes, proof=proof))
        self._note_command()
        save = _SAVE if self._changes else f'{_SAVE} --fix "what you did"'
        if before.shown:
            note_use(self._store, before.shown, "worked", day_here(self._store, self._key, before.time))
            return [f"It passes now, which counts for [{before.shown}]. To save another fix: {save}"]
        return [f"It passes now. To save the fix: {save}"]

    def _changes_since(self, failure: FailedRun) -> str:
        from burr_md.running.worktree import changes_since
        from burr_md.text.sections import fenced

        commands = self._runs.commands_since(failure.time)[-20:]
        parts = [
            fenced("\n".join(commands), "sh") if commands else "",
            changes_since(self._store.opened_from, failure.files),
        ]
        return "\n\n".join(filter(None, parts))

    def _note_command(self) -> None:
        """It may be the cure for another command's failure, unless it only looks at things."""
        from burr_md.runtime.shell import is_read_only

        if not is_read_only(command := self._shown_command()):
            self._runs.note_command(command)

    def _shown_command(self) -> str:
        from burr_md.redaction import Redactor
        from burr_md.text.encoding import well_formed

        return Redactor(personal=True)(well_formed(shlex.join(self._command))[:20_000])[:1000]
