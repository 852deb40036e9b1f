"""A real Neovim, set up with the manual's own lines."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import ROOT, texts, write


@pytest.mark.skipif(
    not shutil.which("nvim") and not os.environ.get("REQUIRE_NEOVIM"), reason="needs nvim 0.11"
)
def test_neovim_completes_jumps_shows_a_diagnostic_and_renames(vault, repo, tmp_path):
    vault({"plan.md": "😀 [[Missing]] [[Deploy runbook]]\n", "Deploy runbook.md": "Steps.\n"})
    set_up = re.search(r"```lua\n(.*?)```", (ROOT / "docs/editors.md").read_text(), re.S)[1]
    command = [
        "nvim",
        "--headless",
        "-u",
        write(tmp_path / "init.lua", set_up),
        "-l",
        Path(__file__).with_name("neovim.lua"),
    ]
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        command, env={**os.environ, "PATH": path}, capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == {
        "flagged": "[[Missing]]",
        "completed": "😀 [[Deploy runbook]]",
        "jumped": "Deploy runbook.md",
    }
    assert texts(repo / "docs") == {
        "plan.md": "😀 [[Missing]] [[Release]]\n😀 [[Release]]\n",
        "Release.md": "Steps.\n",
    }
