"""Adding a value to JSON text and taking it out again, while comments and layout keep every byte."""

import json
import re
from collections.abc import Sequence

_TOKEN = re.compile(r'//[^\r\n]*|/\*.*?\*/|("(?>(?:[^"\\]++|\\.)*)"|[{}\[\],:]|[^\s{}\[\],:/"]+)', re.S)
_REST_OF_LINE = re.compile(r"(?:[ \t]*(?://[^\r\n]*|/\*[^\n]*?\*/))*")

Route = Sequence[str | int]


class _Node:
    """A value's span. For a member of an object, `start` is where its key begins."""

    def __init__(self, start: int, opens: int, key: str | None = None, end: int = 0) -> None:
        self.start, self.opens, self.key, self.end = start, opens, key, end
        self.comma: int | None = None  # the one that follows it
        self.children: list[_Node] = []


def _spans(text: str, route: Route) -> list[_Node]:
    """The nodes from the top down along `route`. The text must be valid, comments and trailing commas aside."""
    stack: list[_Node] = [_Node(0, 0)]
    label = None
    for token in (match for match in _TOKEN.finditer(text) if match[1]):
        siblings = stack[-1].children
        if token[1] in "}]":
            stack.pop().end = token.end()
        elif token[1] == ",":
            siblings[-1].comma = token.start()
        elif token[1] == ":":
            label = siblings.pop()
        else:
            key = json.loads(text[label.start : label.end], strict=False) if label else None
            siblings.append(_Node(label.start if label else token.start(), token.start(), key, token.end()))
            stack += siblings[-1:] if token[1] in "{[" else []
            label = None
    nodes = stack[0].children[:1]
    for step in route:
        children = nodes[-1].children
        nodes.append(children[step] if isinstance(step, int) else [c for c in children if c.key == step][-1])
    return nodes


def members(text: str) -> list[tuple[str, int, int, int]]:
    """Each key of the outermost object, with where it starts, where its value starts, and where that ends."""
    return [(node.key or "", node.start, node.opens, node.end) for node in _spans(text, ())[0].children]


def with_last(text: str, route: Route, key: str | None, value: object) -> str:
    """`text` with a new last member, or with no `key` item, in the container at `route`."""
    container = _spans(text, route)[-1]
    newline = "\r\n" if "\r\n" in text else "\n"
    unit = found[1] if (found := re.search(r'\n([ \t]+)"', text)) else "  "
    indent = newline + unit * (len(route) + 1)
    written = json.dumps(value, indent=unit, ensure_ascii=False).replace("\n", indent)
    written = indent + (written if key is None else f"{json.dumps(key)}: {written}")
    if not container.children:
        at = container.opens + 1
        return text[:at] + written + indent.removesuffix(unit) + text[at:]
    last = container.children[-1]
    at = _end_of_line(text, last.end if last.comma is None else last.comma + 1)
    if last.comma is None:
        return f"{text[: last.end]},{text[last.end : at]}{written}{text[at:]}"
    return f"{text[:at]}{written},{text[at:]}"


def without(text: str, route: Route) -> str:
    """The opposite of `with_last`, wherever the value has come to stand."""
    *_, container, node = _spans(text, route)
    if node.comma is not None:
        text = text[: node.comma] + text[node.comma + 1 :]
    head, tail = text[: node.start], text[node.end :]
    lead = re.search(r"\r?\n[ \t]*\Z", head)
    if lead and len(container.children) == 1 and lead.start() == container.opens + 1:
        width = len(lead[0].lstrip("\r\n"))
        closing = lead[0][: len(lead[0]) - width // len(route)]
        head, tail = head[: lead.start()], tail.removeprefix(closing)
    elif lead and (re.match(r"[ \t]*[\r\n]", tail) or not _ends_in_comment(head[: lead.start()])):
        head = head[: lead.start()]
    if node.comma is None and len(container.children) > 1 and (comma := container.children[-2].comma):
        head = head[:comma] + head[comma + 1 :]
    return head + tail


def _ends_in_comment(text: str) -> bool:
    return any(match[0].startswith("//") for match in _TOKEN.finditer(text.rpartition("\n")[2]))


def _end_of_line(text: str, at: int) -> int:
    """Past the comments that follow on the same line, which are about what stands before them."""
    rest = _REST_OF_LINE.match(text, at)
    return rest.end() if rest else at
