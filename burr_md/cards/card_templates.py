"""The texts that a new card can start from: the project's, the user's own, and the built-in ones."""

import re
from datetime import datetime
from pathlib import Path

from burr_md.errors import UnknownError
from burr_md.store.layout import disk
from burr_md.store.notes.document import Document
from burr_md.store.store import Store
from burr_md.templates import template_path
from burr_md.text.markdown import as_heading
from burr_md.text.wording import listing, quoted


def available(store: Store) -> dict[str, Path]:
    """By name. The nearest of several with one name wins."""
    folders = [template_path("cards"), store.home_root / "templates", store.root / "templates"]
    return {
        path.stem: path
        for folder in folders
        if not folder.is_symlink()
        for path in sorted(folder.glob("*.md"))
    }


def filled_template(store: Store, name: str, title: str) -> Document:
    known = available(store)
    if (path := known.get(name.removesuffix(".md"))) is None:
        raise UnknownError(
            f"There is no template {quoted(name)}.",
            f"Choose one of {listing(sorted(known), 20)}, or write one in {store.root / 'templates'}.",
        )
    try:
        document, now = Document(disk.read_file(path, disk.NOTE_LIMIT)), datetime.now()
    except OSError as error:
        raise disk.failure(error) from error
    values = {"title": title, "date": f"{now:%Y-%m-%d}", "time": f"{now:%H:%M}"}
    # Each key is set by itself, so that no title can break the frontmatter.
    for key, value in document.values.items():
        if (filled := _filled(value, values)) != value:
            document.set(key, filled)
    document.body = str(_filled(document.body, {**values, "title": as_heading(title)}))
    for key in ("id", "order"):  # these belong to one card alone
        document.unset(key)
    return Document(document.text.encode())


def _filled(value: object, values: dict[str, str]) -> object:
    if isinstance(value, list):
        return [_filled(item, values) for item in value]
    if isinstance(value, str):
        return re.sub(r"(?i)\{\{ *(title|date|time) *\}\}", lambda match: values[match[1].lower()], value)
    return value
