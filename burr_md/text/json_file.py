"""JSON files that people may have edited or re-saved."""

import json
import re

from burr_md.errors import BurrError, FileSyntaxError
from burr_md.text.encoding import decode


def parse_json(data: bytes, name: str) -> object:
    """The value in `data`, in any common encoding. Comments and trailing commas are passed over."""
    text = decode(data)
    try:
        try:
            return json.loads(text, strict=False)
        except json.JSONDecodeError:
            return json.loads(_without_extras(text), strict=False)
    except json.JSONDecodeError as error:
        raise FileSyntaxError(name, error.lineno, f"not valid JSON ({error.msg})") from None
    except (RecursionError, ValueError):
        cause = f"{name} is nested too deeply, or holds a number too long, to be read."
    raise BurrError(cause, "Correct the file and try again.")


def _without_extras(text: str) -> str:
    """Blank out what JSON forbids but editors allow, keeping the line numbers."""
    for extra in (r"//[^\n]*|/\*.*?(?:\*/|\Z)", r",(?=\s*+[\]}])"):
        text = re.sub(
            rf'("(?>(?:[^"\\]++|\\.)*)"?)|{extra}',
            lambda m: m[1] or "\n" * m[0].count("\n"),
            text,
            flags=re.S,
        )
    return text


def format_json(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False) + "\n"
