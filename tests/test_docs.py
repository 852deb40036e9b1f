import inspect
import json
import re

import burr_md
from burr_md.hosts.builder import Builder
from burr_md.templates import template
from burr_md.text.fragments import anchor as anchor_of
from burr_md.text.markdown import Markdown
from docs.write_commands import PAGE, commands, reference
from tests.support import ROOT

PAGES = {
    path: path.read_text(encoding="utf-8")
    for path in (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "docs/llms.txt")
}
MANUAL = "\n".join(PAGES.values())


COMMANDS = commands()


def flags(command):
    return {
        flag
        for param in command.params
        for flag in (*param.opts, *param.secondary_opts)
        if flag.startswith("--")
    }


def test_every_command_and_flag_has_help():
    assert [
        name
        for name, each in COMMANDS.items()
        if not (each.help and all(p.help or p.hidden for p in each.params))
    ] == []


def test_the_command_reference_is_up_to_date():
    assert PAGES[PAGE] == reference(), "run: python docs/write_commands.py"


def test_the_manual_and_the_skills_name_only_real_commands_and_flags():
    skills = Builder(ROOT, False, ()).commands(ROOT, "{}", with_skills=True)
    usages = [
        *re.findall(r"`burr ([a-z][^`]*)`", MANUAL + template("hosts/instructions.md")),
        *(usage for file in skills for usage in re.findall(r"`burr ([a-z][^`]*)`", file.text)),
        *(c["usage"] for c in json.loads(template("commands.json"))),
    ]
    for usage in usages:
        command = COMMANDS.get(" ".join(usage.split()[:2])) or COMMANDS[usage.split()[0]]
        assert set(re.findall(r"--[a-z-]+", usage)) <= flags(command), usage


def test_links_lead_somewhere():
    every = [(page, link.target) for page, text in PAGES.items() for link in Markdown(text).links]
    links = [(page, target.partition("#")[0]) for page, target in every if ":" not in target]
    assert links
    assert [link for link in links if not (link[0].parent / link[1]).exists()] == []
    for page, text in PAGES.items():
        for name, anchor in re.findall(r"\]\(([\w./-]*)#([\w-]+)\)", text):
            headings = re.findall(r"(?m)^#+ (.*)", PAGES[page.parent / name if name else page])
            assert anchor in [anchor_of(heading) for heading in headings], (page, anchor)


def test_the_python_page_gives_the_whole_api_with_true_signatures():
    page = PAGES[ROOT / "docs/python.md"]
    for name in burr_md.__all__:
        value = getattr(burr_md, name)
        if inspect.isfunction(value):
            bare = [p.replace(annotation=p.empty) for p in inspect.signature(value).parameters.values()]
            name += str(inspect.Signature(bare)).replace("'", '"')
        assert f"`{name}`" in page
