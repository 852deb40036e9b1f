"""Print every alteration that redaction would make to folders of Markdown, so that each can be read and judged."""

import argparse
from pathlib import Path

from burr_md.redaction import find_secrets
from burr_md.text.encoding import decode


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    notes = [path for folder in parser.parse_args().folders for path in sorted(folder.rglob("*.md"))]
    altered = 0
    for path in notes:
        text = decode(path.read_bytes())
        altered += bool(found := list(find_secrets(text)))
        for kind, start, end, _ in found:
            before = text[:start].rpartition("\n")[2][-60:]
            print(f"{path}:{text.count(chr(10), 0, start) + 1}: {kind}: {before}«{text[start:end][:60]}»")
    print(f"{altered:,} of {len(notes):,} notes would be altered.")


if __name__ == "__main__":
    main()
