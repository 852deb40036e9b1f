"""The little that burr needs to know of Markdown: fences, headings, sections and links."""

import re
from collections.abc import Collection, Iterator
from urllib.parse import unquote

_FENCE = re.compile(r"[ \t]*(`{3,}|~{3,})(.*)")
_HEADING = re.compile(r" {0,3}#{1,6}[ \t]+(\S.*)")


def lines(text: str) -> Iterator[tuple[int, str, bool]]:
    """Each line with its number, and whether it is prose rather than part of a code fence."""
    fence = ""
    for number, line in enumerate(text.split("\n"), 1):
        before, fence = fence, _fence_after(line, fence)
        yield number, line, not before and not fence


def open_fence(text: str) -> str:
    """The mark that would close the code fence that `text` leaves open, if it does."""
    fence = ""
    for line in text.split("\n"):
        fence = _fence_after(line, fence)
    return fence


def _fence_after(line: str, fence: str) -> str:
    mark = _FENCE.match(line)
    if mark and not fence:
        return "" if "`" in mark[2] else mark[1]
    return "" if mark and mark[1].startswith(fence) and not mark[2].strip() else fence


def first_heading(text: str) -> str:
    """The first heading; or, under the `+++` TOML frontmatter of site generators, its title."""
    if text.startswith("+++\n"):
        toml, _, text = text.partition("\n+++\n")
        if title := re.search(r"""(?m)^title *= *(["'])(.+)\1 *$""", toml):
            return title[2]
    previous = ""
    for _, line, prose in lines(text):
        if prose and (heading := _HEADING.match(line)):
            words = heading[1].rstrip()
            bare = words.rstrip("#")
            return bare.rstrip() if bare[-1:].isspace() else words
        if prose and previous and len(line) > 2 and not line.rstrip().strip("=") and line[0] == "=":
            return previous
        previous = line.strip() if prose else ""
    return ""


def conflict_line(text: str) -> int:
    """The line on which git's conflict markers open, or 0. Markers in a code fence are a quotation."""
    if "<<<<<<<" not in text:
        return 0
    start, divided = 0, False
    for number, line, prose in lines(text):
        if prose and re.match(r"<{7}(\s|$)", line):
            start, divided = number, False
        elif start and line.rstrip() == "=======":
            divided = True
        elif divided and re.match(r">{7}(\s|$)", line):
            return start
    return 0


def section_spans(text: str, names: Collection[str]) -> dict[str, tuple[int, int]]:
    """Where the content of each `## name` section lies, and under "" what comes before them.

    Other headings are part of the content.
    """
    known = {name.casefold(): name for name in names}
    spans = {"": (0, len(text))}
    current, offset = "", 0
    for _, line, prose in lines(text):
        name = known.get(line[3:].strip().rstrip(":").casefold()) if prose and line[:3] == "## " else None
        if name and name not in spans:
            spans[current] = (spans[current][0], offset)
            current = name
            spans[name] = (min(offset + len(line) + 1, len(text)), len(text))
        offset += len(line) + 1
    return spans


def sections(text: str, names: Collection[str]) -> dict[str, str]:
    return {name: text[start:end].strip("\r\n") for name, (start, end) in section_spans(text, names).items()}


def fenced(text: str) -> str:
    """`text` in a code fence longer than any run of backticks inside it."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"


def unfenced(text: str) -> str:
    """The content of `text` if it is exactly one code fence, else `text`."""
    rows = text.strip().split("\n")
    opening = _FENCE.match(rows[0])
    closings = [n for n, row in enumerate(rows) if n and opening and row.strip() == opening[1]]
    return "\n".join(rows[1:-1]) if closings == [len(rows) - 1] else text


def relative_links(text: str) -> Iterator[tuple[int, str]]:
    """The line and path of each link or image that points at a file by a relative path."""
    if "](" not in text and "]:" not in text:
        return
    link = re.compile(
        r"(?:\]\(|^ {0,3}\[[^\]^][^\]]{0,200}\]:[ \t]*(?=\S+[ \t]*(?:$|[\"'])))"
        r"(?:<([^<>]{1,1000})>|((?:[^\s()]|\([^\s()]{0,100}\)){1,1000}))"
    )
    for number, line, prose in lines(text):
        if not prose:
            continue
        for match in link.finditer(re.sub(r"`[^`]*`|(?<=\w)\[[^\]]{0,80}\]", "", line)):
            target = re.split("[#?]", match[1] or match[2])[0]
            if target and not re.match(r"/|[A-Za-z][\w+.-]*:", target):
                yield number, unquote(target)
