"""The user's branch. Each change records it, so that `undo` stays on one branch."""

from burr_md.store.layout.location import Checkout

DETACHED = "detached HEAD "  # no branch has a space in its name


def branch_of(checkout: Checkout | None) -> str | None:
    """A detached HEAD counts as a branch of its own at each commit."""
    if checkout is None:
        return None
    if (
        head := checkout.head()
    ) == "ref: refs/heads/.invalid":  # a reftable repository keeps its HEAD elsewhere
        from burr_md.store.history.git import ask_checkout

        head = ask_checkout(checkout.top, "symbolic-ref", "-q", "HEAD")
        head = f"ref: {head}" if head else ask_checkout(checkout.top, "rev-parse", "HEAD")
    return head.removeprefix("ref: refs/heads/") if head.startswith("ref: ") else DETACHED + head[:12]
