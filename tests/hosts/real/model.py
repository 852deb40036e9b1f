"""A scripted model on loopback, in the four dialects that the hosts speak. It makes one call for each request."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

_MOST_CALLS = 60  # after which the model waits no longer


class OnceOffered(NamedTuple):
    """A call that is made only when a request names the tool. Until then the model makes the other."""

    tool: str
    call: tuple
    meanwhile: tuple


class Model(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script, self.requests, self.made = [], [], 0

    def __enter__(self):
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def next_call(self, request):
        """A request with no tools asks for a title, unless it is Codex's, which may declare its tools elsewhere."""
        if not request.get("tools") and "input" not in request:
            return None
        self.requests.append(request)
        self.made += 1
        return (f"call_{self.made}", *self._step(request)) if self.script else None

    def _step(self, request):
        if not isinstance(step := self.script[0], OnceOffered):
            return self.script.pop(0)
        if step.tool not in json.dumps(request) and self.made < _MOST_CALLS:
            return step.meanwhile
        return self.script.pop(0).call


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        dialect = _DIALECTS.get(re.split("[/:]", self.path.partition("?")[0])[-1])
        if dialect is None:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in dialect(self.server.next_call(request), request):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())
        if dialect is _completions:
            self.wfile.write(b"data: [DONE]\n\n")

    def log_message(self, *_):
        pass


def _messages(call, request):
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {
        "id": f"msg_{call[0] if call else id(request)}",
        "type": "message",
        "role": "assistant",
        "model": request["model"],
    }
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "done"}
    if call:
        block = {"type": "tool_use", "id": call[0], "name": call[1], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call[2])}
    yield {"type": "message_start", "message": {**message, "content": [], "usage": usage}}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {
        "type": "message_delta",
        "delta": {"stop_reason": "tool_use" if call else "end_turn"},
        "usage": usage,
    }
    yield {"type": "message_stop"}


def _responses(call, _):
    item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "done"}]}
    if call and isinstance(call[2], str):
        item = {"type": "custom_tool_call", "call_id": call[0], "name": call[1], "input": call[2]}
    elif call:
        namespace, _, name = call[1].rpartition(".")
        item = {"type": "function_call", "call_id": call[0], "name": name, "arguments": json.dumps(call[2])}
        item |= {"namespace": namespace} if namespace else {}
    yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": {"id": "response"}}


def _completions(call, _):
    delta = {"content": "done"}
    if call:
        function = {"name": call[1], "arguments": json.dumps(call[2])}
        delta = {"tool_calls": [{"index": 0, "id": call[0], "type": "function", "function": function}]}
    yield {"choices": [{"index": 0, "delta": {"role": "assistant", **delta}}]}
    yield {"choices": [{"index": 0, "delta": {}, "finish_reason": "tool_calls" if call else "stop"}]}


def _contents(call, _):
    part = {"functionCall": {"name": call[1], "args": call[2]}} if call else {"text": "done"}
    yield {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}


_DIALECTS = {
    "messages": _messages,
    "responses": _responses,
    "completions": _completions,
    "streamGenerateContent": _contents,
}
