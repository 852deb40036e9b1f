"""The tools. Their signatures and docstrings are what every session pays for, so both are short."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from burr_md.cards import editing, organizing, reading
from burr_md.cards.links import links
from burr_md.cards.listing import Listed, list_cards
from burr_md.cards.reading import Card
from burr_md.changes import undo as history
from burr_md.errors import BurrError
from burr_md.finding import store_for_hit
from burr_md.mcp.pages import Pages
from burr_md.memory import saving
from burr_md.recall import search as recall
from burr_md.runtime.framing import framed, hit_text
from burr_md.store.layout.location import find_project, working_folder
from burr_md.store.store import Store, open_store
from burr_md.store.write.supervision import Made
from burr_md.text.wording import count, one_line, quoted


class Tools:
    def __init__(self) -> None:
        self._stores: dict[Path | None, Store] = {}
        self._pages = Pages()
        self.made: list[Made] = []  # the changes that these tools have made, oldest first

    def _nearest(self) -> Store:
        """Kept between calls, with its catalog. The project's store may come or go meanwhile."""
        root = find_project(working_folder())
        if root not in self._stores:
            self._stores = {root: open_store(home=root is None)}
        return self._stores[root]

    def _store(self, personal: bool) -> Store:
        store = self._nearest()
        return store.home if personal else open_store() if store.is_home else store

    def _store_for_hit(self, card: str | None, personal: bool) -> Store:
        store = self._nearest()
        return store_for_hit(store.home if personal else store, card, personal)

    def search(
        self,
        query: str,
        kind: Literal["any", "card", "playbook", "signal", "lesson"] = "any",
        limit: int = 5,
        tags: Sequence[str] = (),
        no_tags: Sequence[str] = (),
        where: dict[str, str] | None = None,
        since: str = "",
        under: str = "",
        links_to: str = "",
        orphans: bool = False,
        include_archived: bool = False,
        words_only: bool = False,
        same: bool = False,
    ) -> str:
        """Search cards and saved fixes. Give words, or paste a whole error before debugging it.
        Only a hit marked "same failure" is a fix for that very error; `same` gives only those.
        `where` matches fields, `since` is a date or a span (7d), `under` and `links_to` name a card.
        An empty query lists the cards that pass the filters."""
        filters: dict[str, Any] = {
            "tags": tags,
            "no_tags": no_tags,
            "where": where or {},
            "since": since or None,
            "under": under or None,
            "links_to": links_to or None,
            "orphans": orphans,
        }
        if not query.strip():
            if not any(filters.values()):
                raise BurrError(
                    "The query is empty.", "Give words or an error as `query`, or a filter such as `tags`."
                )
            cards = list_cards(self._nearest(), include_archived=include_archived, **filters)
            return _listed(cards, max(limit, 50))
        hits = recall.search(
            self._nearest(),
            query,
            kind=None if kind == "any" else kind,
            limit=limit,
            include_archived=include_archived,
            words_only=words_only,
            same=same,
            **filters,
        )
        return framed(f"{count(len(hits), 'hit')}.", map(hit_text, hits)) if hits else "miss"

    def read_cards(
        self,
        card: str = "",
        depth: int = 1,
        include_archived: bool = False,
        personal: bool = False,
        offset: int = 0,
    ) -> str:
        """Read a card or search hit, with `depth` levels of children (0 for all); with no card, the top of the tree.
        A long one gives `next_offset`: send that as `offset`.
        Here and elsewhere, `personal` means the user's own store, not the project's."""
        store = self._store_for_hit(card or None, personal)
        top = reading.read(store, card or None, depth=depth, include_archived=include_archived)
        backlinks = links(store, top.id).backlinks if top.id and not offset else ()
        return self._pages.page(store.root, top, offset, backlinks)

    def add_card(
        self,
        title: str,
        body: str = "",
        parent: str = "",
        pin: bool = False,
        personal: bool = False,
        tags: Sequence[str] = (),
        fields: dict[str, str] | None = None,
    ) -> str:
        """Save a card, as when told to remember something. Pin only a rule that every session must load."""
        store = self._store(personal)
        added = editing.add(store, title, body=body, parent=parent, pin=pin, tags=tags, fields=fields or {})
        self._pages.remember(store.root, added, added.body)
        return f"Added {_label(added)}"

    def edit_card(
        self,
        card: str,
        title: str | None = None,
        body: str | None = None,
        append: str = "",
        pin: bool | None = None,
        personal: bool = False,
        replace: str | None = None,
        with_text: str | None = None,
        if_version: str | None = None,
        tags: Sequence[str] = (),
        untag: Sequence[str] = (),
        fields: dict[str, str] | None = None,
        unset: Sequence[str] = (),
    ) -> str:
        """Change what is given of a card. People edit it too, so prefer `append`, or `replace` (text that occurs once)
        and `with_text`. `body` replaces all the text, and is refused if that has changed since you read it.
        `if_version` refuses any edit of another version. `tags` and `fields` add; `untag` and `unset` remove."""
        if not any((title, append, replace, with_text, tags, untag, fields, unset, pin is not None)):
            if body is None:
                raise BurrError(
                    "There is nothing to change.",
                    "Give `append`, `replace` and `with_text`, `body`, `title`, `pin`, `tags` or `fields`.",
                )
        elif body == "":  # a model that fills in every argument does not mean to erase the text
            body = None
        store = self._store_for_hit(card, personal)
        before = reading.read(store, card)
        knows_it = (
            self._pages.given(store.root, before) in (None, before.body) or if_version == before.version
        )
        if if_version not in (None, before.version) or (body is not None and not knows_it):
            raise BurrError(
                f"{quoted(before.title)} has changed since you read it, or you read only a part. Nothing was written."
                f" It is now:\n{self._pages.page(store.root, dataclasses.replace(before, children=()))}",
                "Make your edit on this text, best with `append`, or `replace` and `with_text`.",
            )
        after = editing.edit(
            store,
            card,
            title=title,
            body=body,
            append=append,
            pin=pin,
            replace=replace,
            with_text=with_text if replace else with_text or None,
            tags=tags,
            untag=untag,
            fields=fields or {},
            unset=unset,
            if_version=if_version if body is None else before.version,
        )
        if knows_it:
            self._pages.remember(store.root, after, after.body)
        return f"Edited {_label(after)}"

    def move_cards(
        self, cards: list[str], to: str = "", at: int | None = None, personal: bool = False
    ) -> str:
        """Move cards below the card `to` (or "root"), at position `at` from 0. `at` alone reorders."""
        return _outcome("Moved", organizing.move(self._store(personal), *cards, to=to or None, at=at))

    def archive_cards(self, cards: list[str], archived: bool = True, personal: bool = False) -> str:
        """Hide cards that are done, with their subtrees. With `archived` false, bring them back."""
        change = organizing.archive if archived else organizing.unarchive
        return _outcome("Archived" if archived else "Unarchived", change(self._store(personal), *cards))

    def remove_cards(self, cards: list[str], personal: bool = False) -> str:
        """Delete cards with their descendants. Ask the user first if that is more than one."""
        return _outcome("Removed", organizing.remove(self._store(personal), *cards))

    def capture(self, error: str, command: str = "", why: str = "", attempts: tuple[str, ...] = ()) -> str:
        """Save a failure that stays unsolved: its output, why it matters, and what did not work."""
        saved = saving.capture(self._nearest(), error, command=command, why=why, attempts=attempts)
        return f"Saved the signal [{saved.id}] at {saved.path}"

    def resolve(
        self,
        error: str,
        cause: str,
        fix: str,
        verification: str,
        attempts: tuple[str, ...] = (),
        project: bool = False,
    ) -> str:
        """Save a fix after its check has passed. `verification` is the closing lines of that check.
        It serves all the user's projects or, with `project`, this one's team."""
        saved = saving.resolve(
            self._nearest(),
            error,
            cause=cause,
            fix=fix,
            verification=verification,
            attempts=attempts,
            project=project,
        )
        return f"Saved the playbook [{saved.id}] at {saved.path}"

    def undo(self, personal: bool = False) -> str:
        """Reverse your own newest change; again to go further back. `capture` and `resolve` are personal."""
        store = self._store(personal)
        if not self.made:
            return f"Undid: {history.undo(store).summary}"
        if undone := history.undo_among(store, [made.token for made in self.made if made.root == store.root]):
            return f"Undid: {undone.summary}"
        remedy = "Other people's changes are theirs to undo."
        if self.made[-1].root != store.root:
            remedy = (
                "Your newest change is in the project: leave out `personal`."
                if personal
                else "A newer command on the home store is yours: add `personal`."
            )
        raise BurrError(
            f"None of your changes to the {'home' if personal else 'project'} store is left to undo.", remedy
        )


def _label(card: Card) -> str:
    return f"[{card.id}] {one_line(card.title)}"


def _listed(cards: Sequence[Listed], most: int) -> str:
    lead = f"{count(len(cards), 'card')}." + (f" These are the newest {most}." if len(cards) > most else "")
    return (
        framed(lead, (f"[{card.id}] {one_line(card.breadcrumb, 300)}" for card in cards[:most]))
        if cards
        else "miss"
    )


def _outcome(verb: str, outcome: organizing.Outcome) -> str:
    named = ", ".join(map(_label, outcome.cards))
    return f"{verb} {count(outcome.total, 'card')}: {named}" if outcome.changed else "Nothing had to change."
