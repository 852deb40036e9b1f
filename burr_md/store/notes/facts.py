"""What a note's bytes say of it, apart from where it lies. This is what the catalog keeps."""

from collections.abc import Sequence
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

    @property
    def is_marked(self) -> bool:
        """Few files have any of these marks, and the catalog can list them without looking at the others."""
        return bool(self.pinned or self.replaces or self.conflict or self.skipped or self.is_faulty)


class Parsed(NamedTuple):
    """A note's facts, and its rows in the catalog's other tables, which have these names."""

    facts: Facts
    links: Sequence[tuple[int, str, str, int]] = ()  # the line, the kind, the target and the key of its name
    tags: Sequence[tuple[str, str]] = ()  # in comparable form, and as typed
    fields: Sequence[tuple[str, str, str]] = ()  # the key in lower case and as typed, and the value as JSON
    tasks: Sequence[tuple[int, str]] = ()  # the open ones, by line


def claimed_id(path: str, facts: Facts) -> str:
    """The id that a note has, unless another file has a better claim to it."""
    return facts.id or names.id_from_path(names.without_extension(path))


def kind_of_note(path: str, facts: Facts) -> str:
    is_lesson = path.startswith("archive/") and facts.kind in ("playbook", "knowledge", "tool-strategy")
    return facts.kind if is_lesson else names.kind_of(path) or "card"


def title_of_note(path: str, facts: Facts, in_place: bool = False) -> str:
    if facts.title:
        return facts.title
    *folders, stem = names.without_extension(path).split("/")
    if in_place and len(folders) > 1 and stem.lower() in names.FOLDER_NOTES:
        stem = folders[-1]
    return names.plain_name(names.without_id(stem) or stem)
