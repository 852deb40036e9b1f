"""The general language of error messages: words that tools share, whatever the error."""

from burr_md.index.terms import STOP_WORDS

# These say that something failed, or where, but not what. A line of nothing else only sums up another.
GENERIC = STOP_WORDS | frozenset(
    """error errors err fatal exception uncaught unhandled panic panicked critical severe warning warn runtime near
    line column thread main caused errno code not no cannot fail fails failed failure failures failing exit exited
    exiting returned return status non zero command process subprocess job task step script recipe target build
    building compile compiling compilation test tests suite suites run running ran execute execution goal previous
    due found problem problems aborted aborting abort terminated terminating stop stopped stopping complete
    completed finished successfully passed skipped total occurred during handling above another following
    traceback most recent call last see more information details message log logs output collection collecting
    collected item items setup interrupted begin assert assertion project file files checked generated core dumped
    something went wrong lifecycle bin lib make gmake ninja subcommand ld linker npm seconds ms type reason""".split()
)

ERROR_CLASS = r"(?>(?:[A-Za-z_][\w$]*+(?:\.|::|\\))*)[A-Z]\w*(?:Error|Exception|Fault|Interrupt)\b"

# Something that was asked for is not there, or not known. Which thing that is decides the fix.
ABSENCE = (
    r"\b(?<!['\"`])(?:no (?:such(?: file)?|match\w*|required|\w+ (?:named|called|found|for))|has no|missing"
    r"|(?:un|not )defined|un(?:declared|resolved|known|recogni[sz]ed|initialized|expected|supported)"
    r"|(?:not|cannot|failed to)(?: be)? (?:f(?:i|ou)nd|locate|import|resolve|load|open|exist|implement|provide"
    r"|install|set|declare|available|recogni[sz]e|satisf|a member)\w*)\b"
)
TROUBLE = (
    rf"{ABSENCE}|\b(?:error|not|cannot|fail(?:s|ed|ure)?|denied|refus(?:ed|ing)|invalid|illegal|unbound|mismatch"
    r"|conflict|timed? ?out|too \w+|must|requires?|required|expected|already|fault|overflow(?:ed)?|killed|exceeded"
    r"|rejected|forbidden|corrupt|bad|broken|detected|incompatible|out of)\b|^no "
)
ADVICE = (
    r"(?:please|try|see|use|run|re-?run|consider|ensure|make sure|check|read|visit|perhaps|maybe|alternatively"
    r"|(?:did|do|are|if) you|you (?:can|may|might|should)|for (?:more|further)|to (?!use)\w+)\b[ :,]"
)

# A name that follows one of these is the project's own, and changes from one occurrence to the next.
LOCAL_NOUNS = frozenset(
    """table column relation branch refspec ref variable target field property parameter value user role database
    index constraint struct label project script export namespace""".split()
)

# A built-in type is part of the message, unlike the name of a variable or of the project's own class.
BUILT_IN_TYPES = frozenset(
    """int integer long short float double decimal number bigint bool boolean char str string bytes byte bytearray
    list tuple dict set frozenset array hash map object function method module type generator coroutine promise
    none nonetype null nil undefined void any unknown never datetime date time timestamp uuid json text ndarray
    builtin_function_or_method int32 int64 float32 float64 i32 i64 u8 u32 u64 usize f32 f64 vec option result
    """.split()
)
