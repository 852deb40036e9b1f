"""The pieces of an error message: words of its template, codes, names and paths. Numbers and addresses are dropped."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from burr_md.index.terms import STOP_WORDS, is_unspaced
from burr_md.memory.failures.vocabulary import ERROR_CLASS, GENERIC, LOCAL_NOUNS, TROUBLE
from burr_md.text.folding import fold

_CODE = rf"""{ERROR_CLASS}(?=[:)\]]|\ [\[(]|$) | [A-Z]{{1,6}}-?\d{{3,5}}\b(?![./]\w) | ERR?_[A-Z0-9_]+
    | E(?!RROR|XCEPT|XIST|XPECT|MPTY|MAIL|XTRA)[A-Z]{{4,14}}\b | (?<=\()(?:[A-Z][a-z]+){{2,}}(?=\))
    | (?:[A-Z][a-z]+){{3,}}(?=:\ |$) | (?<=code\ =\ )[A-Z][a-z]\w+ | [45]\d\d(?=\)?\ \(?[A-Z][a-z])"""
_TOKEN = re.compile(
    rf"""(?P<quoted>(?<!\w)(?:[$br]?'[^']{{0,300}}' | "(?:\\"|[^"]){{0,300}}"
                           | `[^`']{{0,300}}[`'] | [‘“][^’”]{{0,300}}[’”])(?!\w))
      | (?P<colon>[:;](?=\s|$)|(?<=\s)(?:--?|=>?)(?=\s))
      | (?i:errno|status(?:_?code)?|(?<!exit\ )code|signal|http|sqlstate|returned\ error)
        [ :=\[]{{1,3}}(?P<number>\d{{2,5}})\b
      | (?P<code>{_CODE})
      | (?P<operator>(?<=\s)[+*/|&%<>]{{1,2}}(?=[\s:]))
      | (?P<bare>(?:(?<![\w-])--?(?=[A-Za-z]))?(?:[\w$@~%/\\]|\.(?=[\w/.])|[-+](?=\w)|::|:(?=[\w/\\]))+)""",
    re.X,
)
_VARYING = re.compile(
    r"(?i)v?[+-]?\d[\d.,:/_+-]*(?:[a-z]{1,3}|t[\d:.+-]+z?)?|0x[0-9a-f]+|@?(?=[a-f-]*\d)[0-9a-f-]{7,}|[:\d]+"
    r"|(?-i:IP|EMAIL|SECRET|[KMG]i?B)[:\d]*"
)
_PATH = re.compile(
    r"(?:\.{0,2}|~|[A-Za-z]:|\w+:/)[/\\].*|\.?[\w-]+(?:/[\w.-]+){2,}(?<!\.h)"
    r"|\S*\w\.(?:[cmj]?[jt]sx?|py|rb|go|rs|java|kt|cs|php|pl|t|sh|c|cc|cpp|o|jar|whl"
    r"|json|ya?ml|toml|txt|csv|sql|db|html|xml|md|log|bin|lock|env|git)",
    re.I,
)

Kind = Literal["word", "code", "name", "path"]


class Token(NamedTuple):
    kind: Kind
    text: str  # folded
    clause: int  # in `a: b: c`, each clause is the cause of the one before it
    follows: str  # the token before it

    @property
    def key(self) -> str:
        """What two messages are aligned by."""
        return {"path": "/", "word": self.text.removesuffix("s")}.get(self.kind, self.text)

    @property
    def worth(self) -> int:
        """How much it tells of what went wrong. Names prove nothing by themselves."""
        if self.kind == "code":
            return 1 + bool(re.fullmatch(r"[a-z]+\d+|(?:(?!error|exception).){14}.*", self.text))
        return (
            self.kind == "word"
            and self.text not in GENERIC
            and (len(self.text) > 1 or not self.text.isascii())
        )

    @property
    def is_negation(self) -> bool:
        return self.kind == "word" and self.text in ("no", "not", "cannot")

    @property
    def base(self) -> str:
        """A file without its folder, and `Promise<string[]>` as `promise`."""
        if self.kind == "path":
            return "/" + re.split(r"[/\\]", self.text.rstrip("/\\"))[-1]
        return re.split(r"(?<=\w)[<\[(,]", self.text)[0]


def worth(tokens: Iterable[Token]) -> int:
    return sum(token.worth for token in tokens)


def parts_of(text: str) -> set[str]:
    """The words by which a note would mention a name: `left-pad` for `node_modules/left-pad/index.js`."""
    return set(re.findall(r"[^\W\d][\w-]+\w", text)) - GENERIC


def tokenize(text: str) -> list[Token]:
    tokens: list[Token] = []
    clause, follows = 0, ""
    pieces = [(None, ""), *_pieces(text), (None, "")]
    for (before, _), (kind, piece), (after, _) in zip(pieces, pieces[1:], pieces[2:], strict=False):
        if kind is None:
            clause += 1
            continue
        if (
            kind == "word"
            and before is after is None
            and piece not in GENERIC
            and not re.match(TROUBLE, piece)
        ):
            kind = "name"  # as in `jq: command not found`, or `no such table: users`
        if kind != "word" or piece not in STOP_WORDS:
            tokens.append(Token(kind, piece, clause, follows))
        follows = piece
    return tokens


def _pieces(text: str) -> list[tuple[Kind | None, str]]:
    pieces: list[tuple[Kind | None, str]] = []
    for match in _TOKEN.finditer(text):
        piece = match[match.lastgroup or 0]
        if match.lastgroup == "colon":
            pieces.append((None, ""))
        elif match.lastgroup in ("code", "number"):
            pieces.append(("code", re.split(r"\.|::|\\", piece)[-1].lower()))
        elif match.lastgroup == "quoted":
            pieces += _quoted(piece.lstrip("$br")[1:-1])
        elif "-" in piece and pieces and pieces[-1][1] in LOCAL_NOUNS:
            pieces.append(("name", fold(piece)))
        else:
            pieces += _bare(piece)
    return pieces


def _quoted(text: str) -> list[tuple[Kind | None, str]]:
    if re.search(r"[a-z]{2} [a-z]{2}", text) and not re.search(r"\w[<(]|^[{(]", text):
        return _pieces(text.replace('\\"', '"'))  # a message in a message
    if not text.strip() or all(map(_VARYING.fullmatch, re.findall(r"[^\s<>=^~|,]+", text) or [text])):
        return []
    return [_named(text)]


def _bare(text: str) -> list[tuple[Kind, str]]:
    if not text.isascii() and any(map(is_unspaced, text)):
        return [("word", part) for part in re.findall(r"[a-z]+|[^\W\da-z]", fold(text))]
    if _VARYING.fullmatch(text) or re.search(r"\w:\d+(?::|$)", text):  # or a place in a file
        return []
    parts = text.split("-")
    if all(part.isalpha() and (part.islower() or part.isupper() or part.istitle()) for part in parts):
        return [("word", fold(part)) for part in parts]
    return [_named(text)]


def _named(text: str) -> tuple[Kind, str]:
    """Without its version or address. `javax/mail/Session` is a class, and no path."""
    text = re.sub(r"(?<=\w)@(?:[\d^~].*)?$|:\d+(?:\.\d+)+|\b[0-9A-F]{12,}:", "", text)
    is_path = _PATH.fullmatch(text) and not re.fullmatch(r"(?:[a-z]\w*/){2,}[A-Z][\w$]+", text)
    return "path" if is_path else "name", fold(text)
