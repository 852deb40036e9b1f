"""Adding an item to a list in frontmatter, or taking one out, without touching the other items.

The arrays of TOML and JSON read as YAML's lists in brackets, so its parser gives the offsets for all three.
"""

from collections.abc import Callable

import yaml


def with_item(source: str, item: str) -> str | None:
    """A value's source with `item`, which is spelled already, put last. None unless it is a list with items."""
    if not (spans := _spans(source)):
        return None
    start, end = spans[-1]
    line_start = source.rfind("\n", 0, start) + 1
    lead = source[line_start:start]
    if lead.strip() == "-":
        end = source.index("\n", end)
        return f"{source[:end]}\n{lead}{item}{source[end:]}"
    gap = f"\n{lead}" if line_start and lead.isspace() else " "
    return f"{source[:end]},{gap}{item}{source[end:]}"


def without_item(source: str, is_unwanted: Callable[[str], bool]) -> str | None:
    """A list's source without the first item that is unwanted. None if it has no such item, or no other."""
    spans = _spans(source)
    at = next(
        (n for n, (start, end) in enumerate(spans) if is_unwanted(source[start:end].strip("'\""))), None
    )
    if at is None or len(spans) == 1:
        return None
    start, end = spans[at]
    line_start, line_end = source.rfind("\n", 0, start) + 1, source.index("\n", end) + 1
    lead, tail = source[line_start:start].strip(), source[end:line_end].partition("#")[0].strip()
    if line_start and (lead == "-" or (not lead and tail == ",")):
        start, end = line_start, line_end
    elif at:
        start = spans[at - 1][1]
    else:
        end = spans[1][0]
    return source[:start] + source[end:]


def _spans(source: str) -> list[tuple[int, int]]:
    try:
        node = yaml.compose(source, Loader=yaml.BaseLoader)
    except yaml.YAMLError:
        return []
    items = node.value if isinstance(node, yaml.SequenceNode) else []
    return [(each.start_mark.index, each.end_mark.index) for each in items if each.value]
