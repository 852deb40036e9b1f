"""A note's tags, fields and aliases, from the catalog."""

import json
from typing import Any

from burr_md.store.layout.names import comparable
from burr_md.store.notes.schema import ALIAS_KEYS, aliases_in
from burr_md.store.read.catalog import Catalog


def tags_of(catalog: Catalog, blob: str) -> tuple[str, ...]:
    return tuple(tag for (tag,) in catalog.rows("SELECT typed FROM tags WHERE blob = ?", blob))


def fields_of(catalog: Catalog, blob: str) -> dict[str, Any]:
    rows = catalog.rows("SELECT typed, value FROM fields WHERE blob = ?", blob)
    return {key: json.loads(value) for key, value in rows}


def aliases_of(catalog: Catalog, blob: str) -> list[str]:
    rows = catalog.rows(f"SELECT value FROM fields WHERE blob = ? AND key IN {ALIAS_KEYS}", blob)
    return [alias for (value,) in rows for alias in aliases_in(json.loads(value))]


def blobs_by_alias(catalog: Catalog) -> dict[str, list[str]]:
    """By an alias in comparable form, the blob ids of the notes that have it."""
    found: dict[str, list[str]] = {}
    for blob, value in catalog.rows(f"SELECT blob, value FROM fields WHERE key IN {ALIAS_KEYS}"):
        for alias in aliases_in(json.loads(value)):
            found.setdefault(comparable(alias), []).append(blob)
    return found
