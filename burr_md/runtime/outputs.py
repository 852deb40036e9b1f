"""A call's output without what differs between two runs that ended alike."""

import re

# A hook pays for each pattern that it compiles, so these wait until they are used.
_TIMES = r"""\d{4}-\d\d-\d\d[T\ _][\d:._-]+Z? | \b\d\d?:\d\d:\d\d[.,\d]*
      | \b\d++(?:\.\d++)?\ ?(?:[mµun]?s|secs?|seconds?|minutes?|m)\b | \b\d++\.\d{3,}+\b(?!\.)"""
_SERIALS = r"""
      # A shell or a prompt counts what it has been sent. A script's name has a dot, and its lines are real places.
        ^(?:/[\w/]*/|-)?(?:[\w(][\w-]*+\)?|<\w+>):\ ?(?:(?:eval|-c):\ )?(?:line\ )?\d++:(?:\ +\d++(?=\ ))?
      | \bIn\ ?\[\d+\] | <ipython-input-\d+
      # A process, or a port.
      | ^\[\d+\][-+]?\ +\d+\b | ^==\d+== | (?<=\w\[)\d{2,}+(?=\]:) | (?<=\(node:)\d+ | (?<=[:=\[])\d{5,}+ | \b\d{10,}+
      # An address, a hash, or letters and digits at random.
      | \b0x[0-9a-f]++ | \b(?=[a-f-]{0,40}\d)(?=[\d-]{0,40}[a-f])[0-9a-f-]{8,}+\b
      | (?<![a-z\d])(?=[a-z\d]{8})[a-z]*+\d++[a-z]++\d[a-z\d]*+
      # What is labelled as an id, or as one of a series.
      | (?:\b|_|(?-i:(?<=[a-z])(?=I)|(?<=[A-Z])(?=ID)))id["']?[:=]\ ?["']?[\w-]++
      | \b(?:pid|port|seed|id|node|request|run|job|process|thread|goroutine|attempt|retry)
        [\ :=\#-]{1,3}(?=[\w-]{0,40}\d)[\w-]++
      # A temporary name.
      | [/\\](?:te?mp|var/folders)[/\\]\S++ | \btmp[._-]?\w{6,}+"""
_TALLY = r"(?i)\b\d++ (?:fail|pass|error|problem|test)|\b(?:fail|pass|error)\w*+[:=] ?\d+"


def steady(output: str, *, failed: bool = True) -> str:
    """Other numbers stay: `5 failed` is not `4 failed`, and a job that stops at row 900 got further than row 500."""
    varying = (
        f"(?xim){_TIMES}|{_SERIALS}" if failed else f"(?x){_TIMES}"
    )  # a new id may be what a success is for
    # Sorted, because hosts interleave stdout and stderr differently from one run to the next.
    return "\n".join(sorted(" ".join(row.split()) for row in re.sub(varying, "#", output).split("\n")))


def steady_and_rough(output: str, *, is_check: bool) -> tuple[str, str]:
    """A failure's steady form, and its rough one: what went wrong, and in how many tests.

    An edit that moves the error or adds a `print` leaves the rough form as it was.
    """
    said = whole = steady(output)
    if is_check:
        from burr_md.memory.failures.statements import RAISED, key_line

        line = key_line(output)
        said = steady(line.text) if line.told >= 2 or line.level == RAISED else whole
    return whole, "\n".join([re.sub(r"\d+", "", said), *sorted(re.findall(_TALLY, output[-2000:]))])
