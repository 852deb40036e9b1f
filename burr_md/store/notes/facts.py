"""What a note's bytes say of it, apart from where it lies. This is what the catalog keeps."""

from typing import NamedTuple

from burr_md.store.layout import names


class Facts(NamedTuple):
    id: str = ""
    title: str = ""  # from the frontmatter or the opening heading
    heading: str = ""  # if there is no `title` key: the first, as typed and then as plain text
    order: float | str | None = None
    created: str | None = None
    body_at: int = 0  # so that a body can be read without parsing the frontmatter
    kind: str = ""  # heeded only in the archive: elsewhere the folder decides
    replaces: str = ""  # the name of the burr-memory file that it was converted from
    conflict: int = 0  # the line on which conflict markers open
    skipped: str = ""  # why the file cannot be read as a note
    archived: bool | None = None
    pinned: bool = False
    has_body: bool = False
    learned: bool = False
    is_faulty: bool = False  # `doctor` has something to say about the frontmatter


class Parsed(NamedTuple):
    """A note's facts, and its rows in the catalog's other tables."""

    facts: Facts
    links: tuple[tuple[int, str, str], ...] = ()  # the line, the kind and the target
    tags: tuple[str, ...] = ()
    fields: tuple[tuple[str, str], ...] = ()  # a list gives one pair for each item


def claimed_id(path: str, facts: Facts) -> str:
    """The id that a note has, unless another file has a better claim to it."""
    return facts.id or names.id_from_path(names.without_extension(path))


def kind_of_note(path: str, facts: Facts) -> str:
    is_lesson = path.startswith("archive/") and facts.kind in ("playbook", "knowledge", "tool-strategy")
    return facts.kind if is_lesson else names.kind_of(path) or "card"


def title_of_note(path: str, facts: Facts) -> str:
    stem = names.base_name(names.without_extension(path))
    return facts.title or names.without_id(stem) or stem
