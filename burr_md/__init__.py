"""burr: a git-native Markdown knowledge base for developers and their coding agents.

The names in `__all__` are the whole public API. They load on first use, to keep start-up short.
"""

__version__ = "0.2.0"

TYPE_CHECKING = False  # `typing` itself is slow to import
if TYPE_CHECKING:
    from burr_md.cards.burrow import export_cards
    from burr_md.cards.editing import add, edit
    from burr_md.cards.importing import Imported, import_cards
    from burr_md.cards.links import Backlink, Links, Outlink, links
    from burr_md.cards.listing import Listed, Task, list_cards, tags, tasks
    from burr_md.cards.organizing import Outcome, archive, move, remove, unarchive
    from burr_md.cards.reading import Card, Match, find, read
    from burr_md.changes.undo import Reversed, redo, undo
    from burr_md.errors import BurrError
    from burr_md.meaning.installing import ModelStatus, install_model, model_status, remove_model
    from burr_md.memory.curation import merge_playbooks, supersede
    from burr_md.memory.filing import Saved
    from burr_md.memory.saving import capture, resolve
    from burr_md.recall.search import Hit, search
    from burr_md.running.calling import run
    from burr_md.runtime.loops import LoopDetector, Verdict
    from burr_md.runtime.session import Session
    from burr_md.setup.init import init_store
    from burr_md.store.store import Store, open_store
    from burr_md.teams.disagreements import Disagreement
    from burr_md.teams.merging import Merged, merge
    from burr_md.teams.reviewing import CardChange, Review, review
    from burr_md.teams.sync.syncing import Synced, sync

_HOMES = {
    "cards.burrow": "export_cards",
    "cards.editing": "add edit",
    "cards.links": "Backlink Links Outlink links",
    "cards.listing": "Listed Task list_cards tags tasks",
    "cards.organizing": "Outcome archive move remove unarchive",
    "cards.importing": "Imported import_cards",
    "cards.reading": "Card Match find read",
    "errors": "BurrError",
    "meaning.installing": "ModelStatus install_model model_status remove_model",
    "memory.curation": "merge_playbooks supersede",
    "memory.filing": "Saved",
    "memory.saving": "capture resolve",
    "recall.search": "Hit search",
    "running.calling": "run",
    "runtime.loops": "LoopDetector Verdict",
    "runtime.session": "Session",
    "setup.init": "init_store",
    "changes.undo": "Reversed redo undo",
    "store.store": "Store open_store",
    "teams.disagreements": "Disagreement",
    "teams.merging": "Merged merge",
    "teams.reviewing": "CardChange Review review",
    "teams.sync.syncing": "Synced sync",
}

__all__ = [
    "Backlink",
    "BurrError",
    "Card",
    "CardChange",
    "Disagreement",
    "Hit",
    "Imported",
    "Links",
    "Listed",
    "LoopDetector",
    "Match",
    "Merged",
    "ModelStatus",
    "Outcome",
    "Outlink",
    "Reversed",
    "Review",
    "Saved",
    "Session",
    "Store",
    "Synced",
    "Task",
    "Verdict",
    "add",
    "archive",
    "capture",
    "edit",
    "export_cards",
    "find",
    "import_cards",
    "init_store",
    "install_model",
    "links",
    "list_cards",
    "merge",
    "merge_playbooks",
    "model_status",
    "move",
    "open_store",
    "read",
    "redo",
    "remove",
    "remove_model",
    "resolve",
    "review",
    "run",
    "search",
    "supersede",
    "sync",
    "tags",
    "tasks",
    "unarchive",
    "undo",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        from importlib import import_module

        for module, names in _HOMES.items():
            if name in names.split():
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
