"""pygls, made to answer a request that it cannot read. It would leave the editor waiting."""

import logging
from typing import Any

from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol


class Answering(LanguageServerProtocol):
    def structure_message(self, data: dict[str, Any]) -> Any:
        try:
            return super().structure_message(data)
        except JsonRpcException as error:
            if "method" in data and isinstance(data.get("id"), int | str):
                self._send_response(data["id"], error=error.to_response_error())
            raise


class Quiet(LanguageServer):
    def report_server_error(self, error: Exception, source: object) -> None:
        """This goes to the editor's log, and does not pop up while someone types."""
        logging.getLogger("burr_md").warning("%s", error)
