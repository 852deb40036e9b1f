"""The steps of ranking that concern debugging memory. None of them runs for a store that has none."""

from collections.abc import Mapping, Sequence
from itertools import islice

from burr_md.index.query import Query
from burr_md.index.searcher import Searcher
from burr_md.memory.failures.statements import TROUBLED, Statement, statements
from burr_md.memory.failures.verdict import likeness
from burr_md.memory.failures.vocabulary import GENERIC
from burr_md.memory.matching import Compared, compare_with_memory
from burr_md.memory.scope import Situation, standing
from burr_md.recall.ranked import Accept, Ranked, by_score, put_first
from burr_md.store.read.tree import Note

_COMPARED = 12
_KEY_LINES = 3
_KIND_ORDER = {"playbook": 0, "signal": 2}  # lessons come between

Comparisons = Mapping[Note, Compared]


def what_matters(log: str, seen: Sequence[Statement]) -> str:
    """The lines of a log that say what failed, or all of it if none does."""
    if not seen or seen[0].level < TROUBLED:
        return log
    return "\n".join(each.searchable() for each in seen[:_KEY_LINES] if each.weight >= seen[0].weight / 2)


def without_vague_matches(ranked: list[Ranked], query: Query) -> list[Ranked]:
    """Nearly every failure has words such as `error`, and small numbers, so those relate no two of them."""
    terms = (word.term for word in query.words)
    telling = {term for term in terms if term not in GENERIC and not (term.isdigit() and len(term) < 3)}
    return [each for each in ranked if each.found.note.kind == "card" or each.words & telling or not telling]


def is_passing_run(text: str, seen: Sequence[Statement]) -> bool:
    """Such output has much in common with a failing run's, but nothing that a fix could answer."""
    if seen and seen[0].weight >= TROUBLED:
        return False
    from burr_md.memory.verification import output, phrases

    rows = output.rows_of(text)
    return bool(len(rows) > 1 or phrases.PASSED_COUNT.search(text)) and output.judge_output(rows) is None


def compare(
    searcher: Searcher, ranked: list[Ranked], seen: Sequence[Statement], accept: Accept
) -> Comparisons:
    leading = islice((each.found for each in ranked if each.found.note.kind != "card"), _COMPARED)
    return compare_with_memory(searcher, seen, accept, leading)


def weigh_by_record(ranked: list[Ranked], compared: Comparisons, situation: Situation) -> list[Ranked]:
    """A note rises if its error is close to the query, if it has proved itself, and if its scope fits here."""

    def factor(each: Ranked) -> float:
        known = compared.get(each.found.note)
        return (1 + (known.likeness.closeness if known else 0) ** 2) * standing(each.found, situation)

    leading = islice((each for each in ranked if each.found.note.kind != "card"), _COMPARED)
    weighed = {each.found.note for each in leading} | compared.keys()
    return by_score(
        each._replace(score=each.score * factor(each)) if each.found.note in weighed else each
        for each in ranked
    )


def same_failure_first(ranked: list[Ranked], compared: Comparisons, situation: Situation) -> list[Ranked]:
    """A fix goes above an open signal. Beside them, a note that has only some of the words is noise."""
    same = by_score(
        Ranked(each.found, 1 + each.likeness.closeness * standing(each.found, situation), confident=True)
        for each in compared.values()
        if each.likeness.same
    )
    same.sort(key=lambda each: _KIND_ORDER.get(each.found.note.kind, 1))
    return put_first(same, (each for each in ranked if each.is_complete)) if same else ranked


def playbooks_above_their_signals(ranked: list[Ranked], compared: Comparisons) -> list[Ranked]:
    """By its words, a signal may outscore the playbook that answers it."""
    playbooks = [each for each in compared.values() if each.found.note.kind == "playbook"]
    ordered: dict[Note, Ranked] = {}
    for each in ranked:
        if (
            each.found.note.kind == "signal"
            and not each.confident
            and (signal := compared.get(each.found.note))
        ):
            lines = statements(signal.record.failure)[:1]
            for found, record, *_ in playbooks:
                if found.note not in ordered and likeness(statements(record.failure), lines).same:
                    ordered[found.note] = each._replace(found=found)
        ordered.setdefault(each.found.note, each)
    return list(ordered.values())


def with_likeness(ranked: list[Ranked], compared: Comparisons) -> list[Ranked]:
    return [
        each._replace(likeness=known.likeness) if (known := compared.get(each.found.note)) else each
        for each in ranked
    ]
