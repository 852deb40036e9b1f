"""A coding agent's session, as its host reports it. A host may make a new object, or process, for every call."""

import os
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from burr_md.errors import BurrError
from burr_md.redaction import Redactor
from burr_md.runtime.loops import Verdict, judge
from burr_md.runtime.runs import Run, failing, note_activity
from burr_md.runtime.shell import check_of
from burr_md.runtime.steps import Arguments, Step, about, proposed
from burr_md.store.layout import places
from burr_md.store.layout.config import settings_at

if TYPE_CHECKING:
    from burr_md.store.store import Store

_LOOK_BACK = 4  # windows of the run in which to look for what changed


class Session:
    """Each method returns what the agent should be told, which is mostly nothing.

    In the mode `off`, all of them do nothing. With `runtime.enabled` false, only `start` does anything.
    """

    def __init__(
        self, session_id: str, folder: str | os.PathLike[str] | None = None, *, host: str = ""
    ) -> None:
        if not session_id.strip():
            raise BurrError("A session needs an id.", "Give the one that the host uses.")
        self._folder, self._host = places.working_folder(folder), host
        self._project, self._home = places.find_project(self._folder), places.home_store()
        self._run = Run(self._home, session_id)
        self._settings = settings_at(self._home, self._project)
        self._speaks = self._settings.text("mode") != "off"
        self._watches = self._speaks and self._settings.flag("runtime.enabled")
        self._window = self._settings.number("runtime.recentWindow")

    def start(self, budget: int = 2000) -> str:
        """A briefing of the cards and the lessons in scope, within `budget` tokens. Call it again after compaction."""
        from burr_md.runtime.briefing import session_briefing

        if self._watches:
            from burr_md.memory.origin import repository_of

            with suppress(OSError):  # a home that cannot be written is no reason to withhold the cards
                self._run.log(
                    "start", host=self._host[:40], repository=repository_of(self._store.opened_from)
                )
                if self._run.first_time("start"):
                    note_activity(self._home, "session", self._run.name)
        return session_briefing(self._store, self._settings, budget, self._run.name) if self._speaks else ""

    def before_tool(self, tool: str, args: Arguments) -> Verdict:
        if not self._watches:
            return Verdict()
        step = self._step(tool, args)
        verdict, told = self._judged(step), about(step, args, Redactor(personal=True))
        if verdict.warned:
            event = "block" if verdict.blocked else "warning"
            self._run.log(
                event, tool=tool[:80], call=step.gist, score=verdict.score, reasons=verdict.reasons, **told
            )
            note_activity(self._home, event, self._run.name)
        # Some hosts never report how certain calls ended, and such a call may still have changed things.
        if not verdict.blocked:
            self._run.log("call", tool=tool[:80], step=step, **told)
        return verdict

    def after_tool(self, tool: str, args: Arguments, output: str, status: str) -> str:
        """`status` is `completed` or `failed`. Returns a saved fix for a failure, or a prompt to save a new one."""
        if not self._watches:
            return ""
        from burr_md.runtime.outcomes import ToolResult

        top = places.find_top(self._folder) or self._folder
        outcome = ToolResult(tool, args, output, status, self._step(tool, args), top)
        failed = outcome.step.status == "failed" and outcome.command
        if not (failed or (outcome.is_check and self._run.recall(failing(check_of(outcome.command))))):
            outcome.log(self._run)
            return ""
        from burr_md.runtime.learning import follow_up

        events = self._run.tail(self._window * _LOOK_BACK)
        outcome.log(self._run)
        return follow_up(self._store, self._run, outcome, events)

    def user_message(self) -> None:
        """The person has spoken, which lifts any block. What they said is not recorded."""
        if self._watches:
            self._run.log("user")

    def end(self) -> None:
        """Prune memory. An end proves nothing, so a check that is still failing teaches no lesson."""
        if self._watches:
            from burr_md.runtime.upkeep import prune

            self._run.log("end")
            prune(self._store, unasked=True)

    @cached_property
    def _store(self) -> "Store":
        """Most calls are only guarded and logged, which takes no store."""
        from pathlib import Path

        from burr_md.store.store import Store

        name = "project" if self._project else "global"
        return Store(Path(self._project or self._home), name, Path(self._folder))

    def _judged(self, step: Step) -> Verdict:
        return judge(step, self._run.steps(self._window), self._settings)

    def _step(self, tool: str, args: Arguments) -> Step:
        return proposed(tool, args, Redactor(personal=True), self._folder)
