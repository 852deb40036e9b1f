import json
import unicodedata

import pytest

import burr_md
from tests.support import titles, write


def broken(burr):
    findings = json.loads(burr.run("doctor", "--json").stdout)["problems"]
    return [(each["line"], each["problem"]) for each in findings if each["check"] == "link"]


def test_links_gives_each_kind_of_link_and_the_backlinks(vault, repo, burr):
    write(repo / "app.py", "")
    text = '---\nup: "[[Plan]]"\n---\n![](a.png) [app](../app.py)\n[[Gone]] <https://example.com>\n\n[p]: Plan.md\n'
    store = vault(
        {"Note.md": text + "\n`[[Plan]]` <!-- [[Plan]] -->\n", "Plan.md": "\n[[note#Top|x]]\n", "a.png": ""}
    )
    plan, found = burr_md.read(store, "Plan"), burr.json("links", "Note")
    assert [(link["target"], link["line"], link["id"], link["path"]) for link in found["links"]] == [
        ("Plan", 2, plan.id, str(plan.path)),
        ("a.png", 4, None, str(repo / "docs/a.png")),
        ("../app.py", 4, None, str(repo / "app.py")),
        ("Gone", 5, None, None),
        ("Plan.md", 7, plan.id, str(plan.path)),
    ]
    assert found["backlinks"] == [{"id": plan.id, "title": "Plan", "line": 2, "path": str(plan.path)}]


@pytest.mark.parametrize(
    ("link", "target"),
    [
        ("twin", "a/b/Twin.md"),
        ("c/Twin", "c/Twin.md"),
        ("../../c/Twin.md", "c/Twin.md"),
        ("3f9a1c07", "Other.md"),
        ("Nick", "Other.md"),
        ("long title#Part", "Other.md"),
        ("Shadowed", "Shadowed.md"),
    ],
)
def test_a_wiki_link_goes_by_path_then_the_nearest_name_then_id_alias_and_title(vault, repo, link, target):
    other = "---\nid: 3f9a1c07\naliases: [nick, shadowed]\n---\n# Long title\n"
    store = vault(
        {
            "a/b/Note.md": f"[[{link}]]",
            "a/b/Twin.md": "",
            "c/Twin.md": "",
            "Other.md": other,
            "Shadowed.md": "",
        }
    )
    assert [each.path for each in burr_md.links(store, "Note").links] == [repo / "docs" / target]


def test_doctor_names_a_broken_link_and_raises_no_false_alarm(store, cards, burr):
    write(cards / "plan(v2).md", "")
    write(cards / unicodedata.normalize("NFD", "café.md"), "")
    sound = r'[p](plan\(v2\).md) [c](café.md) [c](caf%C3%A9.md#x) [k]({{< ref "x.md" >}}) [s](/blog/)'
    sound += " [t](#top) [d](@site/a.md)"
    write(cards / "note.md", f"{sound}\n\nif [[ -f x ]]; `[a](gone.md)`\n\n[gone](gone.md)\n")
    assert broken(burr) == [(5, "The link to gone.md leads nowhere.")]


def test_doctor_mends_the_links_that_a_move_by_hand_broke(vault, repo, burr):
    store = vault(
        {"Index.md": "[p](Plan.md) [[Plan]] ![](a.png)\n", "Plan.md": "[up](Index.md)\nText\n", "a.png": "x"}
    )
    burr("read")
    (repo / "docs/2026").mkdir()
    for old, new in (("Plan.md", "2026/Goals.md"), ("a.png", "2026/a.png")):
        (repo / "docs" / old).rename(repo / "docs" / new)
    assert len(broken(burr)) == 4
    burr("doctor", "--fix")
    assert burr_md.read(store, "Index").body == "[p](2026/Goals.md) [[Goals]] ![](2026/a.png)"
    assert burr_md.read(store, "Goals").body == "[up](../Index.md)\nText"


def test_doctor_follows_a_renamed_picture_and_a_renamed_folder(vault, repo, burr):
    store = vault(
        {"Index.md": "![](a.png) [all](sub/)\n", "sub/Plan.md": "Text\n", "a.png": "x", "c.png": "y"}
    )
    burr("read")
    for old, new in (("sub", "plans"), ("a.png", "b.png")):
        (repo / "docs" / old).rename(repo / "docs" / new)
    burr("doctor", "--fix")
    assert burr_md.read(store, "Index").body == "![](b.png) [all](plans/)"


def test_a_note_is_found_and_named_by_its_file_its_aliases_and_a_printed_path(vault, repo, burr):
    store = vault(
        {"ops/k8s-setup.md": "---\naliases: [Kube]\n---\n# Clusters\n", "Other.md": "k8s setup, kube " * 5}
    )
    printed = burr("search", "clusters").split()[-1]
    for name in (
        "k8s-setup",
        "K8S-setup.md",
        "ops/k8s-setup",
        "kube",
        printed,
        str(repo / "docs/ops/k8s-setup.md"),
    ):
        assert burr_md.read(store, name).title == "Clusters"
    for query in ("k8s-setup", "kube"):
        assert titles(burr_md.search(store, query)) == ["Clusters", "Other"]


def test_a_name_that_two_notes_have_is_refused(vault, burr):
    vault({"a/setup.md": "# One\n", "b/setup.md": "# Two\n"})
    assert "is ambiguous" in burr.refuses("remove", "setup")
