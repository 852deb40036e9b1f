"""What the stores hold. The cards are the standard library's docstrings, so words are as common as in real notes."""

import ast
import json
import random
import sysconfig
import warnings
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

Card = dict[str, Any]

QUERIES = ("socket timeout", "open file", "parse header", "thread lock", "return value", "default encoding")


@cache
def _paragraphs() -> list[str]:
    texts = []
    for path in sorted(Path(sysconfig.get_path("stdlib")).glob("**/*.py")):
        if {"site-packages", "test", "tests", "idle_test"}.isdisjoint(path.parts):
            with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
                nodes = ast.walk(ast.parse(path.read_bytes()))
                texts += [
                    ast.get_docstring(n) or "" for n in nodes if isinstance(n, ast.FunctionDef | ast.ClassDef)
                ]
    return [text for text in texts if len(text) > 60 and "".join(text.split()).isprintable()]


def make_cards(size: int) -> tuple[list[Card], list[Card]]:
    """The top-level cards of a Burrow tree in which a parent has about eight children, and all the cards."""
    rng, top, cards = random.Random(size), [], []
    for number in rng.sample(range(2**32), size):
        first, second = rng.choices(_paragraphs(), k=2)
        card = {
            "id": f"{number:08x}",
            "title": " ".join(first.split()[:6]),
            "created": "2026-01-05T09:00:00.000Z",
        }
        card |= {"archived": False, "body": f"{first}\n\n{second}", "children": []}
        (rng.choice(cards[: len(cards) // 8])["children"] if len(cards) >= 10 else top).append(card)
        cards.append(card)
    return top, cards


@cache
def failures() -> list[dict[str, Any]]:
    path = Path(__file__).parents[1] / "data/development/recall-1.jsonl"
    return [row for row in map(json.loads, path.read_text().splitlines()) if row["stored"]]


def long_log(number: int) -> str:
    """6,000 characters of real output from several failing tools."""
    return "\n".join(row["queries"]["paste"] for row in failures()[number % 10 * 5 :])[:6000]
