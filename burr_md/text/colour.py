"""A terminal's escape codes, as they are and as logs spell them out."""

import re

from burr_md.text.encoding import well_formed

ESCAPE = (
    r"\x1b\][^\x07\x1b\n]{0,2000}(?:\x07|\x1b\\)"
    r"|(?:\x1b|\\x1b|\\033|\\u001b|␛)\[[0-9;?]{0,40}[A-Za-z]|\x1b[()][A-Z0-9]"
)


def may_have_escapes(text: str) -> bool:
    return any(sign in text for sign in ("\x1b", "\\x1b", "\\033", "\\u001b", "␛"))


def plain(text: str) -> str:
    """Without colour codes, or the progress that a carriage return has overwritten."""
    text = re.sub(ESCAPE, "", text) if may_have_escapes(text) else text
    rows = well_formed(text).replace("\0", "").split("\n")
    return "\n".join(row.rstrip().rpartition("\r")[2] for row in rows).strip("\n")
