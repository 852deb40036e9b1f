import pytest
from hypothesis import given
from hypothesis import strategies as st

from burr_md.errors import ConflictError
from burr_md.store.history.merge import merge_lines, merge_notes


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
    ],
)
def test_changes_to_different_lines_merge_even_if_they_are_neighbours(ours, theirs, merged):
    assert merge_lines(list("abc"), list(ours), list(theirs)) == list(merged)


@pytest.mark.parametrize(("ours", "theirs"), [("aXc", "aYc"), ("ac", "aYc"), ("c", "axbc")])
def test_changes_to_one_line_conflict(ours, theirs):
    with pytest.raises(ConflictError):
        merge_lines(list("abc"), list(ours), list(theirs))


@given(*[st.lists(st.sampled_from("abcd"), max_size=8)] * 2)
def test_a_change_on_one_side_or_on_both_alike_is_taken_as_it_is(base, changed):
    assert merge_lines(base, base, changed) == merge_lines(base, changed, changed) == changed


def test_keys_merge_one_by_one_and_our_bytes_are_kept():
    base = b"---\ntitle: A\ntags: [x]\n---\nText\n"
    ours = b"---\r\n# mine\r\ntitle: A\r\ntags: [x, y]\r\n---\r\nText\r\n"
    assert merge_notes(base, ours, base.replace(b"A", b"B")) == ours.replace(b"A", b"B")
    with pytest.raises(ConflictError, match="tags"):
        merge_notes(base, ours, base.replace(b"[x]", b"[z]"))
