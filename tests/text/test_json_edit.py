import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from burr_md.text.json_edit import with_last, without
from burr_md.text.json_file import parse_json

VALUES = st.recursive(
    st.none() | st.integers() | st.sampled_from(["", "a // b", "}", '",', "/*"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("abc"), inner, max_size=3),
    max_leaves=6,
)


def containers(value, route=()):
    if isinstance(value, dict | list):
        yield route, value
        for step, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from containers(inner, (*route, step))


def check(text):
    for route, container in containers(parse_json(text.encode(), "")):
        key = "new" if isinstance(container, dict) else None
        added = with_last(text, route, key, {"x": [1]})
        assert dict(containers(parse_json(added.encode(), "")))[(*route, key or len(container))] == {"x": [1]}
        assert without(added, (*route, key or len(container))) == text


@given(VALUES, st.sampled_from([None, 0, 2, 4, "\t"]), st.sampled_from(["\n", "\r\n"]))
def test_adding_and_taking_out_gives_back_every_byte(value, indent, newline):
    check(json.dumps({"top": value}, indent=indent).replace("\n", newline))


@pytest.mark.parametrize(
    "text",
    [
        '// first\n{\n  "a": 1, // one\n  "b": [2] // two\n}\n',
        '{\n  "a": [1, /* x */],\n  "b": {},\n}',
        "{ /* nothing */ }",
        "{ // nothing\n}",
        "{\n  // nothing\n}",
        "{\n}",
        '{"a": 1 /* x */}',
    ],
)
def test_comments_and_trailing_commas_stay(text):
    check(text)


@pytest.mark.parametrize("indent", [None, 2])
def test_a_value_is_taken_out_wherever_it_stands(indent):
    whole = {"a": 1, "b": [2], "c": {"d": 3}}
    for key in whole:
        assert json.loads(without(json.dumps(whole, indent=indent), [key])) == {
            k: v for k, v in whole.items() if k != key
        }
