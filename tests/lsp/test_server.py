import sys

import pytest

import burr_md
from burr_md.setup.doctor.examine import examine
from tests.lsp.editor import Editor, path_of
from tests.support import texts, write

NOTES = {
    "Deploy runbook.md": "---\naliases: [Shipping]\ntags: [ops, ops/prod]\nowner: Ann\n---\n"
    "First line.\n\n## Roll back\n\nUndo it. ^mark\n\n## Roll back\n",
    "ops/plan.md": "# The plan\n\n😀 [[Deploy runbook]] and [it](../Deploy%20runbook.md#roll-back) ![](a.png) #ops\n",
    "ops/a.png": "picture",
    "old/plan.md": "# Old plan\n",
    "draft.md": "",
}


@pytest.fixture
def open_editor(repo):
    editors = []

    def start(**options):
        editors.append(Editor(repo, **options))
        return editors[-1]

    yield start
    for editor in editors:
        editor.close()


@pytest.fixture
def docs(vault, repo):
    vault(NOTES)
    return repo / "docs"


@pytest.fixture
def editor(docs, open_editor):
    return open_editor()


COMPLETIONS = [
    ("[[dep‸", "Deploy runbook", "[[Deploy runbook]]"),
    ("😀 [[runb‸]] on", "Deploy runbook", "😀 [[Deploy runbook]] on"),
    ("[[ship‸", "Shipping", "[[Deploy runbook|Shipping]]"),
    ("[[the pl‸", "The plan", "[[ops/plan|The plan]]"),
    ("| [[the pl‸ |", "The plan", "| [[ops/plan\\|The plan]] |"),
    ("[[Depl‸oyy#Roll back|my words]]", "Deploy runbook", "[[Deploy runbook#Roll back|my words]]"),
    ("[x](./old/‸", "Old plan", "[x](old/plan.md)"),
    ("![[a.p‸", "a.png", "![[a.png]]"),
    ("[[Deploy runbook#ro‸]]", "Roll back", "[[Deploy runbook#Roll back]]"),
    ("# Here\n[[#‸", "Here", "# Here\n[[#Here]]"),
    ("[x](old/plan.md) [[dep‸]]", "Deploy runbook", "[x](old/plan.md) [Deploy runbook](Deploy%20runbook.md)"),
    ("[x](./old/plan) [y](dep‸", "Deploy runbook", "[x](./old/plan) [y](./Deploy%20runbook)"),
    ("[x](<old/plan.md>) [y](dep‸)", "Deploy runbook", "[x](<old/plan.md>) [y](<Deploy runbook.md>)"),
    ("[[draft]] [ship‸]", "Shipping", "[[draft]] [[Deploy runbook|Shipping]]"),
    ("[y](Deploy%20runbook.md#‸)", "Roll back", "[y](Deploy%20runbook.md#roll-back-1)"),
    ("a\x0cb\r\nText #pr‸", "ops/prod", "a\x0cb\r\nText #ops/prod"),
    ("---\ntags:\n  - o‸\n---\n", "ops", "---\ntags:\n  - ops\n---\n"),
    ("---\ntitle: x\now‸", "owner", "---\ntitle: x\nowner: "),
]


def test_links_headings_tags_and_fields_are_completed_in_the_notes_own_style(editor, docs):
    for typed, label, completed in COMPLETIONS:
        assert editor.complete(docs / "draft.md", typed).get(label) == completed
    for typed in ("```\n[[dep‸\n```", "#‸", "- [x‸] done", "[a](https://e‸"):
        assert editor.complete(docs / "draft.md", typed) == {}


def test_in_burrs_own_store_a_link_names_the_file_and_shows_the_title(store, open_editor):
    card = burr_md.add(store, "Flaky [login] test", parent=burr_md.add(store, "Bugs").id)
    home_card, editor = burr_md.add(store.home, "Mine"), open_editor()
    assert editor.complete(store.root / "cards/new.md", "[[flaky‸") == {
        card.title: f"[[{card.path.stem}|Flaky (login) test]]"
    }
    assert list(editor.complete(home_card.path.with_name("new.md"), "[[‸")) == ["Mine"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
def test_definition_hover_and_references_count_positions_as_agreed(docs, open_editor, encoding):
    editor, runbook = open_editor(encoding=encoding), docs / "Deploy runbook.md"
    assert editor.server["capabilities"]["positionEncoding"] == encoding
    for fragment, line in (("", 0), ("#Roll back", 7), ("#roll-back-1", 11), ("#^mark", 9)):
        at = editor.type(docs / "draft.md", f"😀😀😀😀😀😀 é [[‸Shipping{fragment}]]")
        found = editor.ask("textDocument/definition", **at)
        assert (path_of(found["uri"]), found["range"]["start"]["line"]) == (runbook, line)
    at = editor.type(docs / "draft.md", "😀 [[Ship‸ping]]")
    assert "Deploy runbook\n\nFirst line." in editor.ask("textDocument/hover", **at)["contents"]["value"]
    found = editor.ask("textDocument/references", **at, context={"includeDeclaration": False})
    assert [editor.covered(path_of(each["uri"]), each["range"]) for each in found] == [
        "[[Shipping]]",
        "[[Deploy runbook]]",
        "[it](../Deploy%20runbook.md#roll-back)",
    ]


def test_unsaved_buffers_and_outside_changes_are_seen_at_once(editor, docs):
    def found(query):
        return [each["name"] for each in editor.ask("workspace/symbol", query=query)]

    assert found("plan") == ["Old plan", "The plan"]
    editor.type(docs / "unsaved.md", "# Unsaved plan\n")
    editor.type(docs / "old/plan.md", "# Scrapped\n")
    assert "Unsaved plan" in editor.complete(docs / "draft.md", "[[plan‸")
    assert found("scrapped") == ["Scrapped"]
    editor.tell("textDocument/didClose", textDocument={"uri": (docs / "old/plan.md").as_uri()})
    for title in ("First", "Second"):
        write(docs / "new/deep/x.md", f"# {title} idea\n")
        if sys.platform != "linux":
            editor.tell("workspace/didChangeWatchedFiles", changes=[])
        assert (found("idea"), found("scrapped")) == ([f"{title} idea"], [])


def test_diagnostics_follow_typing_and_the_files(editor, docs):
    editor.type(
        draft := docs / "draft.md", "---\npinned: perhaps\n---\n😀 [[Missing]] `[[code]]` [[Shipping]]"
    )
    found = {each["code"]: editor.covered(draft, each["range"]) for each in editor.diagnostics(draft)}
    assert found == {"frontmatter": "pinned: perhaps", "link": "[[Missing]]"}
    editor.type(draft, "[[Missing]]")
    assert len(editor.diagnostics(draft)) == 1
    write(docs / "Missing.md", "")
    assert editor.diagnostics(draft) == []


@pytest.mark.parametrize("in_place", [False, True])
def test_a_code_action_creates_the_missing_note(repo, vault, open_editor, in_place):
    store, editor = vault({}) if in_place else burr_md.init_store(repo), open_editor()
    links = [
        "[[New idea]]",
        "[[Why? This]]",
        "[[ops/Deep]]",
        "[x](sub/other%20one.md)",
        "[y](../../../outside.md)",
        "![](a.png)",
    ]
    at = editor.type(note := write(store.roots.cards / "a.md", "\n".join(links)))
    whole = {"start": at["position"], "end": {"line": 9, "character": 0}}
    actions = editor.ask(
        "textDocument/codeAction", textDocument=at["textDocument"], range=whole, context={"diagnostics": []}
    )
    for action in actions:
        editor.ask(
            "workspace/executeCommand",
            command=action["command"]["command"],
            arguments=action["command"]["arguments"],
        )
    assert not list(store.roots.cards.glob("*[?]*"))
    assert [each.title for each in burr_md.links(store, str(note)).links] == [
        "New idea",
        "Why? This",
        "Deep",
        "other one",
        None,
        None,
    ]


def test_rename_retitles_a_note_and_rewrites_the_links_even_in_an_unsaved_buffer(editor, docs):
    write(docs / "Deploy runbook/step.md", "Up: [[Deploy runbook]]\r\n")
    before, at = texts(docs), editor.type(docs / "draft.md", "Unsaved [[Deploy ‸runbook#Roll back]]")
    assert editor.ask("textDocument/prepareRename", **at)["placeholder"] == "Deploy runbook"
    edit = editor.ask("textDocument/rename", **at, newName="Release")
    assert texts(docs) == before
    editor.apply(edit)
    after = texts(docs)
    assert (after["draft.md"], after["Release/step.md"]) == (
        "Unsaved [[Release#Roll back]]",
        "Up: [[Release]]\r\n",
    )
    assert "😀 [[Release]] and [it](../Release.md#roll-back)" in after["ops/plan.md"]
    assert (
        "cannot be empty"
        in editor.request("textDocument/rename", {**editor.type(docs / "old/plan.md"), "newName": " "})[
            "error"
        ]["message"]
    )


@pytest.mark.parametrize(
    ("old", "new"), [("Deploy runbook.md", "old/Runbook.md"), ("ops", "old/ops"), ("ops/a.png", "b.png")]
)
def test_links_follow_a_file_or_folder_that_the_editor_renames(editor, docs, old, new):
    files = [{"oldUri": (docs / old).as_uri(), "newUri": (docs / new).as_uri()}]
    editor.apply(editor.ask("workspace/willRenameFiles", files=files))
    (docs / old).rename(docs / new)
    assert examine(burr_md.open_store()).problems == []


def test_it_is_silent_about_markdown_that_is_not_in_a_store(editor, docs, repo, tmp_path):
    write(repo / ".gitignore", "built\n")
    for path in (
        repo / "README.md",
        tmp_path / "loose.md",
        docs / "built/x.md",
        docs / ".hidden/x.md",
        docs / "a.txt",
    ):
        at = editor.type(path, "[[Missing]] [[dep‸")
        assert editor.ask("textDocument/completion", **at) is None
    editor.type(docs / "draft.md", "")
    assert (editor.diagnostics(docs / "draft.md"), editor.heard) == ([], [])


def test_a_malformed_message_or_a_half_typed_note_does_not_end_it(editor, docs):
    for message in (
        b"{not json",
        b"[]",
        b"\xff\xfe",
        b'{"jsonrpc": "2.0"}',
        b'{"jsonrpc": "2.0", "id": 1, "result": 1}',
    ):
        editor.send(message)
    assert editor.request("textDocument/hover", {"position": "nowhere"})["error"]["code"] == -32602
    assert editor.request("no/such/method", {})["error"]["code"] == -32601
    editor.tell(
        "textDocument/didChange",
        textDocument={"uri": "untitled:1", "version": 1},
        contentChanges=[{"text": ""}],
    )
    text = '\ufeff---\ntags: [a, "b\nx: &a [*a\n---\n# T\n[[Deploy runbook#R|l]] ![a](<b c.png) [^1] `x\n[a]: \ud83d'
    for end in range(0, len(text), 3):
        at = editor.type(docs / "draft.md", f"{text[:end]}‸")
        for method in ("completion", "definition", "hover"):
            editor.ask(f"textDocument/{method}", **at)
    at["position"] = {"line": 99, "character": 99}
    assert editor.ask("textDocument/definition", **at) is None
    assert "Deploy runbook" in editor.complete(docs / "draft.md", "[[‸")
