"""Markdown that is made of named `## ` sections, as a playbook is, and the fenced output in them."""

import re
from collections.abc import Collection, Iterator

from burr_md.text.markdown import Markdown, Span


def section_spans(text: str, names: Collection[str]) -> dict[str, Span]:
    """Where the content of each section lies, and under "" what comes before them.

    Only the first heading of each name opens a section. Other headings are part of the content.
    """
    spans, current = {"": Span(0, len(text))}, ""
    for name, heading in _headings(text, names):
        if name not in spans:
            spans[current] = Span(spans[current].start, heading.start)
            spans[current := name] = Span(heading.end, len(text))
    return spans


def sections(text: str, names: Collection[str]) -> dict[str, str]:
    return {name: text[start:end].strip("\r\n") for name, (start, end) in section_spans(text, names).items()}


def contained(text: str, names: Collection[str]) -> str:
    """Someone's Markdown, made unable to open a section or to swallow the next one in an unclosed fence."""
    for _, heading in reversed(list(_headings(text, names))):
        text = f"{text[: heading.start]}\\{text[heading.start :]}"
    followed = _without_comments(f"{text}\n\nmore")
    swallowing = [fence for fence in Markdown(followed).fences if fence.end == len(followed)]
    return "\n".join([text, *(fence.mark for fence in swallowing)])


def fenced(text: str, language: str = "text") -> str:
    """`text` in a code fence longer than any run of backticks inside it."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"


def unfenced(text: str) -> str:
    """The content of `text` if it is exactly one code fence, else `text`."""
    whole = text.strip()
    found, rows = Markdown(whole).fences, whole.split("\n")
    is_one = len(rows) > 1 and [fence[:2] for fence in found] == [(0, len(whole))]
    return "\n".join(rows[1:-1]) if is_one and rows[-1].strip() == found[0].mark else text


def fenced_blocks(text: str) -> list[str]:
    """The content of each code fence in `text`."""
    return [unfenced(text[fence.start : fence.end]) for fence in Markdown(_without_comments(text)).fences]


def bullets(text: str) -> list[str]:
    """Each item of a bullet list, with any text that follows it outside the list."""
    starts = [start for start, _ in Markdown(_without_comments(text)).list_items if text[start] in "-*"]
    items = [text[start + 1 : end] for start, end in zip(starts, [*starts[1:], None], strict=False)]
    every = [text[: starts[0] if starts else None], *items]
    return [item.replace("\n  ", "\n").strip() for item in every if item.strip()]


def _headings(text: str, names: Collection[str]) -> Iterator[tuple[str, Span]]:
    known = {name.casefold(): name for name in names}

    def name_at(start: int) -> str | None:
        line = text[start : start + 100].partition("\n")[0]
        is_own_line = text[max(0, start - 1) : start] in ("", "\n")
        return (
            known.get(line[3:].strip().rstrip(":").casefold()) if line[:3] == "## " and is_own_line else None
        )

    # The first release could end a section with a stray fence, which would open a block instead of closing one.
    markdown = Markdown(_without_comments(text))
    for _ in names:
        strays = (
            fence
            for fence in markdown.fences
            if text.startswith(f"{fence.mark}\n\n", fence.start)
            and name_at(fence.start + len(fence.mark) + 2)
        )
        if (stray := next(strays, None)) is None:
            break
        before, after = markdown.text[: stray.start], markdown.text[stray.start + len(stray.mark) :]
        markdown = Markdown(before + " " * len(stray.mark) + after)
    for heading in markdown.headings:
        if name := name_at(heading.start):
            yield name, Span(heading.start, heading.end)


def _without_comments(text: str) -> str:
    """A fix may well mention `<script>`, `<!--` or `%%`, and must not hide the sections after it."""
    return text.replace("<", "x").replace("%", "x")
