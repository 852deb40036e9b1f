"""The `burr` command, and `python -m burr_md`."""

import gc
import sys


def main() -> None:
    # A command is brief and builds many small objects, which the cycle collector would only walk in vain.
    gc.set_threshold(200_000, 50, 100)
    if len(sys.argv) == 3 and sys.argv[1] == "hook" and not sys.argv[2].startswith("-"):
        from burr_md import hook

        hook.main(sys.argv[2])
    from burr_md.cli.app import run

    run()


if __name__ == "__main__":
    main()
