"""What a message says is absent. A missing package decides the fix; a missing table or branch does not."""

import re
from collections.abc import Sequence

from burr_md.memory.failures.tokens import Token
from burr_md.memory.failures.vocabulary import ABSENT_BEFORE, ABSENT_NEXT, FOREIGN_NOUNS, LOCAL_NOUNS


def missing_names(subject: Token | None, tokens: Sequence[Token]) -> tuple[str, ...]:
    """The absent thing and what lacks it, unless they are the project's own."""
    text = " ".join(token.text if token.kind == "word" else "§" for token in tokens)
    name_first = re.search(ABSENT_BEFORE, text)
    phrase = name_first or re.search(ABSENT_NEXT, text)
    if phrase is None or re.search(r"\b(?:due to|because)\b", text):  # the reason given is the failure
        return ()
    start = text.count(" ", 0, phrase.start())
    named = [n for n, token in enumerate(tokens) if token.kind != "word"]
    earlier, later = [n for n in named if n < start], [n for n in named if n >= start]
    follows_a_word = (
        start > 0 and tokens[start - 1].is_content and tokens[start - 1].text not in FOREIGN_NOUNS
    )
    if name_first and follows_a_word and not earlier and not text[phrase.end() :].startswith(" for §"):
        return ()  # an unquoted name, which is compared as a word
    positions = earlier[-1:] if name_first and earlier else later[:1]
    if subject and name_first and not earlier and (subject.kind == "name" or (start <= 1 and not later)):
        return (subject.text,)
    if not positions:
        return ()
    owners = [
        n
        for n in named
        if n and tokens[n].kind == "name" and tokens[n - 1].text in ("type", "from", "module")
    ]
    deciding = (
        tokens[n].base.partition(",")[0] for n in sorted({*positions, *owners}) if _decides(tokens, n, text)
    )
    # Several words in quotes are a description or a command line, not the name of a thing to install.
    return tuple("…" if " " in name else name for name in deciding)


def _decides(tokens: Sequence[Token], position: int, text: str) -> bool:
    if tokens[position].kind == "path":
        return "no such file" in text
    noun = tokens[position - 1].text if position else ""
    is_option = tokens[position].text.startswith("-")
    return is_option or noun not in LOCAL_NOUNS - {"name", "class"} or "environment" in text
