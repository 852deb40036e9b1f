from typing import Annotated

from burr_md.cli.parameters import Argument
from burr_md.cli.terminal import paint, say, show
from burr_md.setup import demo as tour


def demo(
    folder: Annotated[str | None, Argument(metavar="[DIR]", help="An empty folder to use.")] = None,
) -> None:
    """Take a short tour in a scratch project with a scratch home."""
    scratch = tour.prepare(folder)
    for number, scene in enumerate(tour.scenes(), 1):
        show(paint(f"\n{number}. {scene.caption}", "bold"))
        for step in scene.steps:
            show(paint(f"\n{step.shown}", "green"))
            if told := tour.perform(scratch, step):
                say(told)
    show(paint("\nIt is all still there to explore, and your own home was not touched:", "bold"))
    say(f"\n  {tour.way_in(scratch)}\n  burr dashboard")
