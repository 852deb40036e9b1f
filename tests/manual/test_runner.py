import pytest

from tests.manual.runner import check


def console(text):
    return f"Some prose.\n\n```console\n{text}\n```\n"


@pytest.mark.parametrize(
    "page",
    [
        console("$ echo one; echo two >&2\none\ntwo"),
        console("$ name=one") + console("$ echo $name\none"),
        console("$ echo one \\\n    two\none two"),
        console("$ cat <<'EOF'\n$ one\nEOF\n..."),
        console("$ seq 4\n1\n...\n4"),
        console("$ echo refused; false\nrefused"),
        console("$ echo $HOME/notes\n/home/you/notes"),
        console("$ echo 2031-05-06T07:08:09.123Z 3w ago\n2026-01-01T00:00:00.000Z just now"),
        console("$ echo '[12345678]'\n[aaaaaaaa]\n$ echo aaaaaaaa | tr 1-8 s-z\nstuvwxyz"),
        console("$ echo 'id: \"12345678\"'\nid: aaaaaaaa"),
        console("$ echo ready >log; tail -f log\nready\n^C\n$ echo on\non"),
        "```pycon\n>>> for n in (1, 2):\n...     print(n)\n1\n2\n>>> n * 2\n4\n```\n",
    ],
)
def test_a_true_page_passes(page):
    check(page)


@pytest.mark.parametrize(
    "page",
    [
        console("$ echo one\ntwo"),
        console("$ echo one"),
        console("$ echo one\none\ntwo"),
        console("$ echo one; echo warning >&2\none"),
        console("$ echo one\none") + console("$ echo two\nthree"),
        console("$ seq 4\n1\n...\n5"),
        console("$ echo 3 cards\n4 cards"),
        console("$ echo 11111111 22222222\naaaaaaaa aaaaaaaa"),
        console("$ echo 11111111\naaaaaaaa\n$ echo 22222222\naaaaaaaa"),
        console("$ echo 11111111\naaaaaaaa\n$ echo 11111111\nbbbbbbbb"),
        "```pycon\n>>> 1 + 1\n3\n```\n",
    ],
)
def test_wrong_output_fails(page):
    with pytest.raises(AssertionError, match="The page shows"):
        check(page)


@pytest.mark.parametrize("example", ["$ false", "$ echo refused; false\n..."])
def test_a_failure_that_the_page_does_not_show_fails(example):
    with pytest.raises(AssertionError, match="hides a failure"):
        check(console(example))


def test_output_with_no_command_fails():
    with pytest.raises(AssertionError, match="must begin with a command"):
        check(console("one\n$ true"))
