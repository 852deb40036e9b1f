"""The general language of error messages: words that tools share, whatever the error."""

from burr_md.index.terms import STOP_WORDS


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


NEGATIONS = _words("not no cannot never without neither nor")

# These say how bad it is, or where, and so belong to a message's label.
LABELS = _words(
    """error errors err fatal exception uncaught unhandled panic panicked critical severe warning warn runtime
    at in near line column thread main caused by errno code"""
)

# These say that something failed, but not what. A line of nothing else only sums up an error printed elsewhere.
GENERIC = (
    STOP_WORDS
    | NEGATIONS
    | LABELS
    | _words(
        """fail fails failed failure failures failing exit exited exiting returned return status non zero command
        process subprocess job task step script recipe target build building compile compiling compilation test
        tests suite suites run running ran execute execution goal previous due found problem problems aborted
        aborting abort terminated stop stopped stopping complete completed finished successfully passed skipped
        total occurred during handling above another following traceback most recent call last see more
        information details log logs output collection collecting collected item items setup interrupted begin
        assert assertion project file files checked generated core dumped something went wrong lifecycle bin lib
        make gmake ninja subcommand ld linker npm seconds ms"""
    )
)

TROUBLE = (
    r"\b(?:can ?not|can't|could ?n[o']t|unable|fail(?:s|ed|ure)?|no such|not found|denied|refus(?:ed|ing)|missing"
    r"|invalid|unexpected|undefined|unresolved|unknown|unrecogni[sz]ed|unsupported|illegal|unbound|mismatch"
    r"|conflict|timed? ?out|too (?:many|long|large|few|open|great)|must|requires?|required|expected|already"
    r"|fault|overflow|killed|exceeded|rejected|forbidden|corrupt|bad|broken|detected|out of"
    r"|(?:is|are|was|does|did|do|has|have) ?n[o']t|has no|^not? )\b"
)

# A message about something absent. The first group is followed by its name; the second follows it.
ABSENT_NEXT = (
    r"\b(?:no (?:such|matching|match(?:es)?|required)|no (?=\w+ (?:named|called|found|for))|has no"
    r"|not (?:find|implement|provide)|(?:cannot|failed to) (?:find|locate|import|resolve|load|open)"
    r"|unresolved|unknown|unrecogni[sz]ed|missing|uninitialized (?=constant)"
    r"|undefined (?=reference|symbol|method|function)|^undefined)"
)
ABSENT_BEFORE = (
    r"\b(?:(?:not|cannot be) (?:found|defined|exist|installed|set|declared|available|recogni[sz]ed|implemented"
    r"|satisfied|resolved|loaded)|not a member|undeclared|no such file)\b(?! as )"
)

# A name that follows one of these is the project's own, and changes from one occurrence to the next.
LOCAL_NOUNS = _words(
    """table column relation branch refspec ref variable target field property argument arguments parameter
    value user role database index constraint class struct label name script export"""
)
NAMING_NOUNS = LOCAL_NOUNS | _words("method function key attribute symbol schema")
# ...whereas with these the name is someone else's, and decides the fix.
FOREIGN_NOUNS = _words(
    "module package crate library gem fixture plugin command trait header extension codec encoding driver environment"
)

# A name beside one of these says what was being done.
DECIDING_NOUNS = _words("codec encoding reading setting process command exec")

BUILT_IN_TYPES = _words(
    """int integer long short float double decimal number bigint bool boolean char str string bytes byte bytearray
    list tuple dict set frozenset array hash map object function method module type generator coroutine promise
    none nonetype null nil undefined void any unknown never datetime date time timestamp uuid json text ndarray
    builtin_function_or_method int32 int64 float32 float64 i32 i64 u8 u32 u64 usize f32 f64 vec option result"""
)
