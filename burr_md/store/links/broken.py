"""What `doctor` and the language server say of a link that leads nowhere."""

import os

from burr_md.store.layout import names
from burr_md.store.layout.folders import Layout
from burr_md.store.links.resolve import Resolver
from burr_md.store.notes.addresses import Address


def is_ours_to_judge(store: Layout, resolver: Resolver, source: str, address: Address) -> bool:
    """A path from a site's top or out of the repository, and a form such as `@site/`, may work in another tool."""
    if address.is_wiki:
        return names.kind_of(source) == "card"  # elsewhere it is pasted output
    limit = store.checkout.top if store.checkout else store.root
    file = os.path.normpath(store.roots.locate(resolver.joined(names.folder_of(source), address.path)))
    return not address.path.startswith(("/", "@", "[[")) and file.startswith(f"{limit}{os.sep}")


def hint(resolver: Resolver, source: str, address: Address) -> str:
    found = resolver.resolve(source, address._replace(path=names.base_name(address.path)), leniently=True)
    if found and not found.rivals and found.path != source:
        return f"It may mean {resolver.relative(found.path, names.folder_of(source))}"
    return "Correct the link, or remove it."
