from burr_md.cli.options import AsJson, nearest_store
from burr_md.cli.terminal import say, say_json
from burr_md.memory import curation, usage
from burr_md.text.wording import one_line

_HEADINGS = {
    "merge": "These have one fix for much the same error:",
    "supersede": "These have two fixes for the same error. If the newer replaces the older:",
}


def audit(as_json: AsJson = False) -> None:
    """Count how search and debugging memory were used in this project.

    It also suggests playbooks to merge or to supersede.
    """
    used, suggested = usage.audit(store := nearest_store()), curation.suggestions(store)
    if as_json:
        say_json({**used._asdict(), "suggestions": [vars(each) for each in suggested]})
        return
    if used.since is None:
        say("Nothing has been searched for or saved here yet.")
    else:
        reasons = ", ".join(f"{number} {reason}" for reason, number in sorted(used.discards.items()))
        say(
            f"Since {used.since[:10]}\n"
            f"searches  {used.searches}  (hit {used.hits}, of which confident {used.confident}; miss {used.misses})\n"
            f"captures  {used.captures}\n"
            f"resolves  {used.resolves}\n"
            f"shares    {used.shares}\n"
            f"promotes  {used.promotes}\n"
            f"discards  {sum(used.discards.values())}" + (f"  ({reasons})" if reasons else "")
        )
    for action, heading in _HEADINGS.items():
        if pairs := [each for each in suggested if each.action == action]:
            rows = (
                f"  burr memory {action} {' '.join(each.ids)}  # {one_line(each.title, 60)}" for each in pairs
            )
            say("\n".join(["", heading, *rows]))
