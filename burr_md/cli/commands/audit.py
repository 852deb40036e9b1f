from burr_md.cli.options import AsJson, nearest_store
from burr_md.cli.terminal import say, say_json
from burr_md.memory import usage


def audit(as_json: AsJson = False) -> None:
    """Count how search and debugging memory were used in this project."""
    used = usage.audit(nearest_store())
    if as_json:
        say_json(vars(used))
    elif used.since is None:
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
