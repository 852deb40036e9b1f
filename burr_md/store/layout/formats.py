"""Which layouts of a store this version of burr may write to."""

import re

from burr_md.errors import BurrError
from burr_md.settings import FORMAT, IN_PLACE_FORMAT
from burr_md.store.layout.config import config_bytes
from burr_md.store.layout.folders import Layout
from burr_md.store.layout.names import CONFIG
from burr_md.store.layout.roots import SETTING, stated_folder
from burr_md.text.encoding import decode


def require_known_format(store: Layout) -> None:
    """Refuse to write to a store that a newer burr has laid out."""
    path = store.root / CONFIG
    # Not parsed as JSON: a file that is broken must not block the undo that would mend it.
    found = re.findall(r"""(?i)"format"\s*:\s*"?\s*([^\s",}]+)""", decode(data := config_bytes(path)))
    known = (FORMAT,) if store.is_home or stated_folder(data) is None else (FORMAT, IN_PLACE_FORMAT)
    if stated := next((value for value in found if value.removesuffix(".0") not in map(str, known)), None):
        raise BurrError(
            f"{path} says format {stated}, and this version of burr writes only format {FORMAT}, "
            f"or format {IN_PLACE_FORMAT} with a {SETTING}.",
            "Upgrade burr to change this store. Reading still works.",
        )
