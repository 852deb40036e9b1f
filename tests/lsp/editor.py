"""An editor's side of the protocol, written out by hand, talking to a real `burr lsp`."""

import json
import queue
import re
import subprocess
import threading
from pathlib import Path
from urllib.parse import unquote

from tests.support import Burr

CAPABILITIES = {
    "workspace": {
        "workspaceEdit": {"documentChanges": True, "resourceOperations": ["create", "rename"]},
        "fileOperations": {"willRename": True},
    },
    "textDocument": {"hover": {"contentFormat": ["markdown"]}, "rename": {"prepareSupport": True}},
}
UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


def path_of(uri):
    return Path(unquote(uri.removeprefix("file://")))


class Editor:
    def __init__(self, folder, encoding="utf-16"):
        self.process = subprocess.Popen(
            [*Burr.command, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd="/"
        )
        self.buffers, self.heard, self.number, self.inbox = {}, [], 0, queue.Queue()
        self.codec, self.size = UNITS[encoding]
        threading.Thread(target=self._listen, daemon=True).start()
        able = {**CAPABILITIES, "general": {"positionEncodings": [encoding]}}
        self.server = self.ask("initialize", processId=None, rootUri=folder.as_uri(), capabilities=able)
        self.tell("initialized")

    def close(self):
        self.request("shutdown", None)
        self.send({"jsonrpc": "2.0", "method": "exit"})
        assert self.process.wait(20) == 0
        self.process.stdin.close()

    def _listen(self):
        with self.process.stdout as stream:
            while header := stream.readline():
                while stream.readline().strip():
                    pass
                self.inbox.put(json.loads(stream.read(int(header.removeprefix(b"Content-Length:")))))

    def send(self, message):
        data = message if isinstance(message, bytes) else json.dumps(message).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(data), data))
        self.process.stdin.flush()

    def wait_for(self, is_it):
        while not is_it(message := self.inbox.get(timeout=30)):
            self.heard.append(message)
        return message

    def tell(self, method, **params):
        self.send({"jsonrpc": "2.0", "method": method, "params": params})

    def request(self, method, params):
        self.number += 1
        self.send({"jsonrpc": "2.0", "id": self.number, "method": method, "params": params})
        return self.wait_for(lambda message: message.get("id") == self.number)

    def ask(self, method, **params):
        answer = self.request(method, params)
        assert "error" not in answer, answer
        return answer["result"]

    def type(self, path, text=None):
        """Open a file, or change its buffer. Returns what names the place of `‸` in a request."""
        text = path.read_bytes().decode() if text is None else text
        self.number += 1
        document, plain = {"uri": path.as_uri(), "version": self.number}, text.replace("‸", "")
        if path in self.buffers:
            self.tell("textDocument/didChange", textDocument=document, contentChanges=[{"text": plain}])
        else:
            self.tell(
                "textDocument/didOpen", textDocument={**document, "languageId": "markdown", "text": plain}
            )
        self.buffers[path] = plain
        lines = re.split(r"\r\n|\n|\r", text.partition("‸")[0] if "‸" in text else "")
        position = {"line": len(lines) - 1, "character": len(lines[-1].encode(self.codec)) // self.size}
        return {"textDocument": {"uri": path.as_uri()}, "position": position}

    def text(self, path):
        return self.buffers[path] if path in self.buffers else path.read_bytes().decode()

    def span(self, text, where):
        starts = [0, *(match.end() for match in re.finditer(r"\r\n|\n|\r", text))]
        return [
            (at := starts[each["line"]])
            + len(text[at:].encode(self.codec)[: each["character"] * self.size].decode(self.codec))
            for each in (where["start"], where["end"])
        ]

    def covered(self, path, where):
        start, end = self.span(text := self.text(path), where)
        return text[start:end]

    def edited(self, text, edits):
        for (start, end), new in sorted(
            ((self.span(text, e["range"]), e["newText"]) for e in edits), reverse=True
        ):
            text = text[:start] + new + text[end:]
        return text

    def complete(self, path, text):
        """By each item's label, the text once it has been taken."""
        items = self.ask("textDocument/completion", **self.type(path, text))["items"]
        return {item["label"]: self.edited(self.buffers[path], [item["textEdit"]]) for item in items}

    def apply(self, edit):
        """Carry out a workspace edit, and save."""
        for step in edit["documentChanges"]:
            if step.get("kind") == "rename":
                path_of(step["newUri"]).parent.mkdir(exist_ok=True)
                path_of(step["oldUri"]).rename(path_of(step["newUri"]))
            elif step.get("kind") == "create":
                path_of(step["uri"]).touch()
            else:
                path = path_of(step["textDocument"]["uri"])
                path.write_bytes(self.edited(self.text(path), step["edits"]).encode())

    def diagnostics(self, path):
        """The next that are sent about a file."""

        def is_it(message):
            return message.get("params", {}).get("uri") == path.as_uri()

        if earlier := next(filter(is_it, self.heard), None):
            self.heard.remove(earlier)
        return (earlier or self.wait_for(is_it))["params"]["diagnostics"]
