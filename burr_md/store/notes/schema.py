"""The keys and sections that burr itself writes in a note, in the order that it writes them."""

# Git conflicts on adjacent changed lines, so the keys that never change stand between those that do.
OWN_KEYS = ("title", "id", "order", "created", "archived", "pinned", "kind")

SECTIONS = (
    "Error",
    "Stack",
    "Root Cause",
    "Fix",
    "Failed Attempts",
    "Attempted Fixes",
    "Why keep",
    "Verification",
    "Context",
    "Other Occurrences",
)

# What a section holds when it has nothing to say. The last two are burr-memory's.
NOTHING = ("", "—", "- none recorded")
