"""The keys and sections that burr itself writes in a note, in the order that it writes them."""

# Git conflicts on adjacent changed lines, so the keys that never change stand between those that do.
OWN_KEYS = ("title", "id", "order", "created", "archived", "pinned", "kind")
TAG_KEYS = ("tags", "tag")
ALIAS_KEYS = ("aliases", "alias")
# What burr keeps about a playbook for its own use. Search passes over these.
TRUST_KEYS = ("scope", "proof", "files", "dependencies", "merged", "superseded_by")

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


def aliases_in(value: object) -> list[str]:
    """A list of names, or one text with commas between them."""
    items = value.split(",") if isinstance(value, str) else value if isinstance(value, list) else []
    return [item.strip() for item in items if isinstance(item, str) and item.strip()]
