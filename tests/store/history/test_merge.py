import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from burr_md.store.history.merge.files import Clash, merge_file, merge_notes
from burr_md.store.history.merge.lines import merge_lines, ours_of, theirs_of


def outcomes(base, ours, theirs):
    stretches = merge_lines(None if base is None else list(base), list(ours), list(theirs))
    return "".join(ours_of(stretches)), "".join(theirs_of(stretches))


@pytest.mark.parametrize(
    ("ours", "theirs", "merged"),
    [
        ("Abc", "aBc", "ABc"),
        ("abcx", "abcy", "abcxy"),
        ("abcx", "abcxy", "abcxy"),
        ("abcy", "abcxy", "abcyxy"),
        ("ab", "abcx", "abx"),
        ("aXc", "aXc", "aXc"),
        ("xabc", "bc", "xbc"),
        ("ABc", "aBC", "ABC"),
        ("abCx", "abcx", "abCx"),
        ("xAbc", "xabc", "xAbc"),
    ],
)
def test_changes_to_different_lines_merge_even_if_they_are_neighbours(ours, theirs, merged):
    assert outcomes("abc", ours, theirs) == (merged, merged)


@pytest.mark.parametrize(("ours", "theirs"), [("aXc", "aYc"), ("ac", "aYc"), ("c", "axbc")])
def test_changes_to_one_line_are_disputed_and_the_rest_is_merged(ours, theirs):
    assert outcomes("abcde", f"{ours}dE", f"{theirs}de") == (f"{ours}dE", f"{theirs}dE")


def test_with_no_base_only_different_lines_at_one_place_are_disputed():
    assert outcomes(None, "xabXc", "abYcy") == ("xabXcy", "xabYcy")


@given(*[st.lists(st.sampled_from("abcd"), max_size=8).map("".join)] * 2)
def test_a_change_on_one_side_or_on_both_alike_is_taken_as_it_is(base, changed):
    assert outcomes(base, base, changed) == outcomes(base, changed, changed) == (changed, changed)


def test_keys_merge_one_by_one_and_our_bytes_are_kept():
    base = b"---\ntitle: A\nowner: Ann\n---\nText\n"
    ours = b"---\r\n# mine\r\ntitle: A\r\nowner: Bo\r\n---\r\nText\r\n"
    assert merge_notes(base, ours, base.replace(b": A\n", b": B\n")).ours == ours.replace(b": A", b": B")
    assert merge_notes(base, ours, base.replace(b"Ann", b"Cy")).clashes == (Clash("owner", "Bo", "Cy"),)


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "merged"),
    [
        ("tags: [a, b]", "tags: [a, b, c]", "tags: [b, d]", "tags: [b, c, d]"),
        ("tags:\n  - a", "tags:\n  - a\n  - b", "tags:\n  - c", "tags:\n  - b\n  - c"),
        ("tags: a, b", "tags: a", "tags: a, b, c", "tags: a, c"),
        ("x: 1", "x: 1\ntags: [a]", "tags: [A, b]\nx: 1", "x: 1\ntags: [a, b]"),
        ("x: 1\ntags: [a, b]", "x: 1\ntags: [a]", "x: 1\ntags: [b]", "x: 1"),
        (
            "aliases: [An old name]",
            "aliases: [One two]",
            "aliases: [An old name, B]",
            "aliases: [One two, B]",
        ),
        ("x: 1\ny: 1", "x: 2\ny: 1", "x: 1\ny: 1 # why", "x: 2\ny: 1 # why"),
        ("x: 1\ny: 1", "# mine\nx: 2\ny: 1", "x: 1\n# theirs\ny: 2", "# mine\nx: 2\n# theirs\ny: 2"),
    ],
)
def test_tags_and_aliases_merge_as_sets_and_comments_are_kept(base, ours, theirs, merged):
    *sides, expected = (f"---\n{keys}\n---\nText\n".encode() for keys in (base, ours, theirs, merged))
    assert merge_notes(*sides)[:3] == (expected, expected, ())


texts = st.builds(
    "---\ntitle: {}\ntags: [{}]\n---\n{}\n".format,
    st.sampled_from("AB"),
    st.sets(st.sampled_from("xyz"), min_size=1).map(sorted).map(", ".join),
    st.lists(st.sampled_from("abcdefgh"), max_size=6, unique=True).map("\n".join),
).map(str.encode)


@given(texts, texts, texts)
def test_swapping_the_sides_gives_the_same_bytes_and_no_new_line_is_lost(base, ours, theirs):
    merged = merge_file("a.md", base, ours, theirs)
    assert merge_file("a.md", base, theirs, ours) == merged.swapped()
    new = {line for side in (ours, theirs) for line in side.splitlines()[4:] if line} - set(base.splitlines())
    assert new <= set(merged.marked("ours", "theirs").splitlines())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_markers_are_written_in_the_files_own_encoding_and_line_ends(encoding):
    sides = (f"Un café crème\r\n{word}\r\n".encode(encoding) for word in ("un", "deux", "trois"))
    marked = merge_file("a.md", *sides).marked("main", "work").decode(encoding)
    assert marked == "Un café crème\r\n<<<<<<< main\r\ndeux\r\n=======\r\ntrois\r\n>>>>>>> work\r\n"


def test_settings_merge_by_name():
    ours, theirs = ({"format": 1, "runtime": {name: 60}} for name in ("warnScore", "blockScore"))
    merged = merge_file(
        "config.json", b'{"format": 1}', *(json.dumps(each).encode() for each in (ours, theirs))
    )
    assert json.loads(merged.ours) == {"format": 1, "runtime": {"warnScore": 60, "blockScore": 60}}
