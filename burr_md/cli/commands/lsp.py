from typing import Annotated

from burr_md.cli.parameters import Option


def lsp(
    stdio: Annotated[bool, Option("--stdio", hidden=True)] = False,
) -> None:  # some editors always pass it
    """Serve links, tags and diagnostics to an editor, as a language server on stdio."""
    from burr_md.lsp.server import serve

    serve()
