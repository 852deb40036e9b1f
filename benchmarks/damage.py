"""Each file of history is damaged in turn: can a card that is then removed or rewritten still be brought back?"""

import shutil
import subprocess
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import burr_md
from benchmarks.scratch import scratch_home
from burr_md import BurrError
from burr_md.notices import Collector, listening

DAMAGE: dict[str, Callable[[Path], object]] = {
    "emptied": lambda path: path.write_bytes(b""),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[: path.stat().st_size // 2]),
    "NUL bytes": lambda path: path.write_bytes(bytes(path.stat().st_size)),
    "deleted": Path.unlink,
}
COMMANDS: dict[str, Callable[[burr_md.Store], object]] = {
    "remove": lambda store: burr_md.remove(store, "Parent", "Newest"),
    "edit": lambda store: burr_md.edit(store, "Child", body="Other text"),
}


def _notes(project: Path) -> dict[Path, bytes]:
    return {path.relative_to(project): path.read_bytes() for path in project.glob(".burr/cards/**/*.md")}


def _plant(project: Path) -> Path:
    """A history with packed objects and loose ones."""
    store = burr_md.init_store(project)
    burr_md.add(store, "Parent", body="Packed text")
    history = project / ".git/burr/main/history"
    subprocess.run(["git", f"--git-dir={history}", "repack", "-adqn", "--no-write-bitmap-index"], check=True)
    burr_md.add(store, "Child", parent="Parent", body="Loose text")
    burr_md.add(store, "Newest", body="More text")
    return history.relative_to(project)


def damaged_history(every: int = 1) -> Counter[str]:
    """`every` thins the trials out."""
    tally: Counter[str] = Counter()
    with scratch_home() as scratch:
        history = _plant(original := scratch / "original")
        files = sorted(
            path.relative_to(original) for path in (original / history).rglob("*") if path.is_file()
        )
        trials = [
            (file, damage, command)
            for file in files
            for damage in DAMAGE.values()
            for command in COMMANDS.values()
        ]
        for file, damage, command in trials[::every]:
            project = shutil.copytree(original, scratch / "trial")
            (project / file).chmod(0o644)
            damage(project / file)
            with listening(notices := Collector()):
                try:
                    command(burr_md.open_store(project))
                    burr_md.undo(burr_md.open_store(project))
                except BurrError:
                    tally["refused"] += 1
            tally["lost"] += len(_notes(original).items() - _notes(project).items())
            tally["set aside" if any("set aside" in each for each in notices.heard) else "harmless"] += 1
            shutil.rmtree(project)
    return +tally
