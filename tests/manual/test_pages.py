import os
import sys
from pathlib import Path

import pytest

from tests.manual.projects import prepare
from tests.manual.runner import check, examples
from tests.support import ROOT, write

PAGES = {
    path.name: path.read_text(encoding="utf-8") for path in (ROOT / "README.md", *ROOT.glob("docs/*.md"))
}
NOT_ABOUT_A_FEATURE = {"alternatives.md", "architecture.md", "commands.md", "measurements.md"}
FEATURE_PAGES = sorted(PAGES.keys() - NOT_ABOUT_A_FEATURE)

GIT_CONFIG = (
    "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n"
    "[maintenance]\nauto = false\n[receive]\nautogc = false\n"  # it would outlive the command
)


@pytest.mark.parametrize("page", FEATURE_PAGES)
def test_a_page_prints_what_it_shows(page, home, monkeypatch):
    write(home / ".gitconfig", GIT_CONFIG)
    (repo := home / "shop").mkdir()
    monkeypatch.chdir(repo)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("PORT", "0")  # the dashboard's usual port may be taken
    prepare(page, repo)
    check(PAGES[page])


def test_every_feature_page_shows_a_command_and_its_output():
    assert [page for page in FEATURE_PAGES if not any(each.shown for each in examples(PAGES[page]))] == []
