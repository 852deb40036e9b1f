"""The loop guard: warn of going in circles, and block only what is certain to fail again."""

from collections import Counter, deque
from collections.abc import Sequence
from typing import NamedTuple

from burr_md.runtime.steps import USER_MESSAGE, Arguments, Step, finished, proposed
from burr_md.settings import Settings

_STREAK = 8  # good work seldom fails so often without one success


class Verdict(NamedTuple):
    """`score` runs from 0 to 100. A blocked call is also warned."""

    score: int = 0
    warned: bool = False
    blocked: bool = False
    reasons: tuple[str, ...] = ()
    suggested_action: str = ""


class _Sign(NamedTuple):
    points: int
    reason: str
    action: str


class LoopDetector:
    """Judges tool calls by those before them. It keeps everything in memory.

    With `auto_record`, evaluating a call also notes it as started, for hosts that do not report every outcome.
    """

    def __init__(self, auto_record: bool = False) -> None:
        self._auto_record = auto_record
        self._settings = Settings([])
        self._steps: deque[Step] = deque(maxlen=self._settings.number("runtime.recentWindow"))

    def evaluate_action(self, tool: str, args: Arguments) -> Verdict:
        step = proposed(tool, args)
        verdict = judge(step, list(self._steps), self._settings)
        if self._auto_record and not verdict.blocked:
            self._steps.append(step)
        return verdict

    def record_action(self, tool: str, args: Arguments, output: str, status: str) -> None:
        remember(self._steps, finished(proposed(tool, args), output, status))

    def record_user_message(self) -> None:
        """The person may have changed anything, or may simply want it tried again."""
        remember(self._steps, USER_MESSAGE)


def remember(steps: deque[Step], step: Step) -> None:
    """Add a step to the window. An outcome takes the place of its call's start."""
    if step.kind == "user":
        steps.clear()
        return
    if step.status != "started":
        for position in reversed(range(len(steps))):
            if steps[position].call == step.call and steps[position].status == "started":
                del steps[position]
                break
    steps.append(step)


def judge(step: Step, steps: Sequence[Step], settings: Settings) -> Verdict:
    tries = [each for each in steps if each.call == step.call and each.status != "started"]
    awaits = tries[-1].awaits if tries else ""
    watches_a_job = not step.may_change and not step.moves and any(each.detaches for each in steps)
    if step.polls or awaits == "time" or watches_a_job:
        return Verdict()
    unchanged = _since_last_change(step, steps, awaits)
    failures = _failing_alike([earlier for earlier in unchanged if earlier.call == step.call])
    similarity = float(settings.text("runtime.fuzzyThreshold"))
    found = (
        _exact(step, unchanged, failures),
        _cycle(step, unchanged, failures),
        _near(step, steps, similarity),
        _stall(step, steps, failures),
        _streak(step, steps),
    )
    signs = sorted(filter(None, found), reverse=True)
    score, block_at = min(100, sum(sign.points for sign in signs)), settings.number("runtime.blockScore")
    if failures < 2:
        score = min(score, block_at - 1)
    blocked = failures >= 2 and score >= block_at
    warned = blocked or score >= settings.number("runtime.warnScore")
    return Verdict(
        score, warned, blocked, tuple(sign.reason for sign in signs), signs[0].action if signs else ""
    )


def _since_last_change(step: Step, steps: Sequence[Step], awaits: str) -> Sequence[Step]:
    """The latest steps, none of which can have changed what `step` will meet."""
    repeats = Counter((each.call, each.outcome) for each in steps if each.status == "failed")
    for position in reversed(range(len(steps))):
        each = steps[position]
        # An edit that fails is not made. A command may get halfway, unless it fails just as it has before.
        futile = each.status == "failed" and (each.kind == "edit" or repeats[each.call, each.outcome] > 1)
        relocates = each.moves and step.kind == "shell" and not step.gist.startswith("cd /")
        changes = (each.may_change and not futile) or (relocates and each.status != "failed")
        if each.call != step.call and (changes or (awaits == "reading" and each.kind == "read")):
            return steps[position + 1 :]
    return steps


def _failing_alike(tries: Sequence[Step], *, roughly: bool = False) -> int:
    """How many of the latest tries of one call failed with one and the same output."""
    ends = [
        (each.status, each.rough_outcome if roughly else each.outcome)
        for each in tries
        if each.status != "started"
    ]
    alike = [end == ("failed", ends[-1][1]) for end in reversed(ends)]
    return alike.index(False) if False in alike else len(alike)


def _exact(step: Step, unchanged: Sequence[Step], failures: int) -> _Sign | None:
    action = "Read the error, and change something before trying again. If you are stuck, ask the user."
    if failures:
        times = "once" if failures == 1 else f"{failures} times with the same output"
        return _Sign(
            40 if failures == 1 else 50 + 10 * failures,
            f"This call has failed {times}, and nothing has changed since.",
            action,
        )
    outcomes = Counter(each.outcome for each in unchanged if each.call == step.call)
    if (repeats := max(outcomes.values(), default=0)) >= 2:
        reason = f"This call has been made {repeats} times with nothing new to show for it."
        return _Sign(20 + 10 * repeats, reason, "Use the result that you have, or try another way.")
    return None


def _cycle(step: Step, unchanged: Sequence[Step], failures: int) -> _Sign | None:
    calls = [each.call for each in unchanged if each.status == "failed"]
    for length in range(2, 5):
        lap = calls[-length:]
        if (
            failures
            and len(set(lap)) == length
            and lap[0] == step.call
            and calls[-2 * length : -length] == lap
        ):
            return _Sign(
                30, f"The same {length} calls are failing in turn.", "Step back: none of them gets further."
            )
    return None


def _near(step: Step, steps: Sequence[Step], similarity: float) -> _Sign | None:
    """Variations on one call that all meet one error, with no success of the like between."""
    if (
        len({each.call for each in steps if each.status == "failed" and each.kind == step.kind} - {step.call})
        < 2
    ):
        return None
    from difflib import SequenceMatcher

    outcomes: list[Step] = []
    for each in reversed(steps):
        if each.kind != step.kind or each.status == "started" or each.call == step.call:
            continue
        matcher = SequenceMatcher(None, each.gist, step.gist, autojunk=False)
        if (
            matcher.real_quick_ratio() >= similarity
            and matcher.quick_ratio() >= similarity
            and matcher.ratio() >= similarity
        ):
            if each.status != "failed" or (outcomes and each.rough_outcome != outcomes[0].rough_outcome):
                break
            outcomes.append(each)
            if len(outcomes) == 6:  # enough to warn, and each comparison costs
                break
    if (variants := len({each.call for each in outcomes})) < 2:
        return None
    reason = f"{variants} calls much like this one have failed with the same error."
    return _Sign(
        10 + 10 * variants, reason, "Varying it is not helping. Find out what the error means: burr search"
    )


def _stall(step: Step, steps: Sequence[Step], failures: int) -> _Sign | None:
    tries = _failing_alike([each for each in steps if each.call == step.call], roughly=True)
    if tries < 2 or tries == failures:
        return None
    reason = f"It has failed in the same way {tries} times, whatever was changed between the tries."
    return _Sign(
        10 + 10 * tries, reason, "The changes are not reaching the cause. Check what you assume about it."
    )


def _streak(step: Step, steps: Sequence[Step]) -> _Sign | None:
    """Call after call fails, whatever each is. Looking around does not end that, and is not warned of."""
    known = [each for each in steps if each.status != "started" and not (each.polls or each.awaits == "time")]
    tried = [each.status for each in reversed(known) if each.may_change or each.status == "failed"]
    failures = tried.index("completed") if "completed" in tried else len(tried)
    if failures < _STREAK or not (step.may_change or known[-1].status == "failed"):
        return None
    action = "Stop and find out what the failures have in common. If you are stuck, ask the user."
    return _Sign(50, f"The last {failures} attempts have all failed.", action)
