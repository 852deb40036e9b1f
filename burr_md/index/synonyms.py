"""Words that programmers use for one another. A description from memory seldom has a note's own."""

from functools import cache

from burr_md.index.terms import stem

_GROUPS = """
    argument arg parameter param | directory folder dir | library lib package module dependency crate gem
    field property attribute member key | list array vector vec slice | dictionary dict map hash hashmap
    function method callback closure lambda | variable var | string text str | integer int number numeric
    null none nil undefined | empty blank | missing absent unset undefined | find locate resolve lookup
    delete remove drop | create make build | change modify mutate edit update | rename move | run execute launch start
    old outdated stale deprecated | version release | duplicate repeat twice unique | large big huge long
    login authentication auth credential password | permission denied access privilege | certificate cert ssl tls
    config configuration setting option | flag option switch | environment env | repository repo | database db sql
    async await coroutine promise asynchronous | loop iterate iteration | thread concurrent parallel
    date datetime timestamp time | timezone zone tz utc | serialize dump stringify encode | parse decode
    whitespace indent indentation space tab | annotation hint type | reference pointer borrow ref
    circular cyclic cycle recursive | binary executable program | linker link ld | compiler compile | memory heap oom
    python py interpreter | javascript js node | typescript ts tsc | rust rs cargo | perl pl | postgres postgresql psql
    shell bash sh | kubernetes k8s kubectl | archive tarball tar zip | import require include | slow timeout hang
"""

# How people say that something went wrong. Nearly any description has one, so they tell little.
COMPLAINTS = frozenset(
    map(
        stem,
        """error exception fail failure crash break broke broken complain reject refuse problem issue wrong bug
        cannot not no won doesn don isn get got say work throw die app code use using try""".split(),
    )
)


@cache
def _by_stem() -> dict[str, set[str]]:
    table: dict[str, set[str]] = {}
    for group in _GROUPS.replace("\n", "|").split("|"):
        for word in group.split():
            table.setdefault(stem(word), set()).update(other for other in group.split() if other != word)
    return table


def synonyms(word: str) -> set[str]:
    return _by_stem().get(stem(word), set())
