"""A terminal's escape codes, as they are and as logs spell them out."""

ESCAPE = (
    r"\x1b\][^\x07\x1b\n]{0,2000}(?:\x07|\x1b\\)"
    r"|(?:\x1b|\\x1b|\\033|\\u001b|␛)\[[0-9;?]{0,40}[A-Za-z]|\x1b[()][A-Z0-9]"
)


def may_have_escapes(text: str) -> bool:
    return any(sign in text for sign in ("\x1b", "\\x1b", "\\033", "\\u001b", "␛"))
