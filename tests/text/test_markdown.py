import pytest

from burr_md.text.fragments import part_named
from burr_md.text.markdown import Markdown


def test_offsets_count_characters_whatever_the_script():
    text = "Größe 缓存 🎉 `é` <!-- ü -->\n\n## Ende 终\n\n[ä](ö.md)\n\n[ß]: ü.md"
    markdown = Markdown(text)
    spans = [*markdown.code, *markdown.comments, *markdown.headings, *markdown.links]
    expected = ["`é`", "<!-- ü -->", "## Ende 终\n", "[ä](ö.md)", "[ß]: ü.md"]
    assert [text[each.start : each.end] for each in spans] == expected


@pytest.mark.parametrize(
    ("text", "links"),
    [
        (r"[p](plan\(v2\).md) see[a](b.md)", [("link", "plan(v2).md"), ("link", "b.md")]),
        ("[![alt](i.png)](<a b.md> 'title')", [("link", "a b.md"), ("image", "i.png")]),
        ("[[a/b#c|label]] ![[d.png]]", [("wiki", "a/b#c"), ("embed", "d.png")]),
        ("| x |\n|---|\n| [[a\\|label]] |", [("wiki", "a")]),
        ("[r][] [r]\n\n> [r]:\n> x.md", [("definition", "x.md")]),
        ("Note[^1]\n\n[^1]: word", []),
        ("`[a](b)`\n\n    [c](d)\n\n- ~~~\n  [e](f)", []),
        ("<!-- [a](b) --> %% [[c]] %%\n\n<!--\n\n[d](e)\n-->", []),
        ("`%%` [a](b) `%%`", [("link", "b")]),
        ('[k]({{< ref "x.md" >}}) \\[a](b)', []),
    ],
)
def test_links_are_what_a_reader_could_follow(text, links):
    assert [link[2:] for link in Markdown(text).links] == links


def test_a_tag_is_a_word_in_prose_after_a_hash():
    text = "# Title #one\n\n#two_b, #a/b. #日本語。 x#no #123 \\#no `#no` [#no](u #no) %% #no %%\n\n    #no"
    assert Markdown(text.replace("(u #no)", "(u)")).tags == ["one", "two_b", "a/b", "日本語"]


@pytest.mark.parametrize(
    ("text", "block"),
    [
        ("One.\n\nTwo\nlines. ^a\n", "Two\nlines."),
        ("- one\n- two ^a\n- three\n", "- two"),
        ("One.\n\n> Quoted\n> - list\n\n^a\n", "> Quoted\n> - list"),
        ("> Quoted\n> more\n^a\n", "> Quoted\n> more"),
    ],
)
def test_a_block_mark_names_the_block_that_it_ends_or_follows(text, block):
    assert text[slice(*part_named(Markdown(text), "^a"))] == block
