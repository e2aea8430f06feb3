"""Stand-in HTTP servers: a chat model with scripted replies, and a host of files that can misbehave."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

HANG = object()
CUT = object()


def call(tool, **arguments):
    return {"tool_calls": [{"id": f"id_{tool}", "function": {"name": tool, "arguments": arguments}}]}


def chooses(form, **values):
    """A guided reply."""
    return json.dumps({"do": form, **values})


def says(text):
    return json.dumps({"say": text})


class _Server:
    identity = None
    """An SSL context makes it speak HTTPS."""

    def __enter__(self):
        outer = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                outer.handle(self)

            do_POST = do_HEAD = do_PUT = do_DELETE = do_PROPFIND = do_REPORT = do_GET

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        if self.identity:
            self._server.socket = self.identity.wrap_socket(self._server.socket, server_side=True)
        self.url = f"{'https' if self.identity else 'http'}://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


def _send(handler, body, status=200):
    handler.send_response(status)
    handler.end_headers()
    handler.wfile.write(json.dumps(body).encode())


class ScriptedModel(_Server):
    """Speaks Ollama's protocol. Each reply is a list of texts, message fields, HANG or CUT."""

    def __init__(self):
        self.shown = {"capabilities": ["completion", "tools"], "model_info": {"x.context_length": 32768}}
        self.replies = []
        self.requests = []
        self.scripts = {}
        self.sorts_as = {"area": "none", "changes": False}
        """What it makes of a request that isn't in English."""
        self.loaded = True
        self.warmed = self.tokens_a_second = 0
        self.hung_up = threading.Event()

    def will(self, *replies):
        self.replies += [reply if isinstance(reply, list) else [reply] for reply in replies]

    def will_as(self, words, *replies):
        """For the requests whose first message has `words`. A reply may be an Event, which is waited for first."""
        self.scripts.setdefault(words, []).extend(
            reply if isinstance(reply, list) else [reply] for reply in replies
        )

    def asked(self, words):
        return [each for each in self.requests if words in each["messages"][0]["content"]]

    def handle(self, handler):
        body = json.loads(handler.rfile.read(int(handler.headers.get("content-length", 0))) or "{}")
        if handler.path != "/api/chat":
            answers = {"/api/show": self.shown, "/api/tags": {"models": [{"model": "gemma4:e4b"}]}}
            answers["/api/ps"] = {"models": [{"name": "gemma4:e4b"}] * self.loaded}
            return _send(handler, answers.get(handler.path, {"version": "0.0.0"}))
        if body["options"]["num_predict"] < 30:
            self.warmed += 1
            return _send(
                handler, {"done": True, "prompt_eval_count": self.tokens_a_second, "prompt_eval_duration": 1e9}
            )
        if "changes" in body.get("format", {}).get("properties", ()):
            return _send(handler, {"message": {"content": json.dumps(self.sorts_as)}, "done": True})
        self.requests.append(body)
        handler.send_response(200)
        handler.end_headers()
        first = body["messages"][0]["content"]
        replies = next((each for words, each in self.scripts.items() if words in first), self.replies)
        for piece in replies.pop(0) if replies else ["Nothing was scripted."]:
            piece = piece(body) if callable(piece) else piece
            if isinstance(piece, threading.Event):
                piece.wait(30)
                continue
            if piece is CUT:
                return None
            if piece is HANG:
                return self._hang(handler)
            message = {"content": piece} if isinstance(piece, str) else piece
            handler.wfile.write(
                json.dumps(message if "error" in message or "done" in message else {"message": message}).encode()
                + b"\n"
            )
        return handler.wfile.write(b'{"done": true}\n')

    def _hang(self, handler):
        try:
            for _ in range(1200):
                handler.wfile.write(b"\n")
                time.sleep(0.05)
        except OSError:
            self.hung_up.set()


class FileHost(_Server):
    def __init__(self):
        self.files = {}
        self.cut_after = None
        self.honours_range = True
        self.starts = []

    def handle(self, handler):
        data = self.files.get(handler.path.partition("?")[0])
        if data is None:
            return _send(handler, {}, 404)
        start = int(handler.headers.get("range", "bytes=0-")[6:-1]) if self.honours_range else 0
        self.starts.append(start)
        handler.send_response(206 if start else 200)
        handler.send_header("content-length", str(len(data) - start))
        handler.end_headers()
        return handler.command == "HEAD" or handler.wfile.write(data[start : self.cut_after])


class Site(_Server):
    """A page is HTML, or a status with headers and a body."""

    def __init__(self, pages=None, identity=None):
        self.pages, self.visits, self.identity = pages or {}, [], identity

    @property
    def host(self):
        return self.url.partition("://")[2]

    def handle(self, handler):
        body = handler.rfile.read(int(handler.headers.get("content-length", 0))).decode()
        if handler.path != "/favicon.ico":
            self.visits.append((handler.command, handler.path, body, handler.headers))
        page = self.pages.get(handler.path.partition("?")[0], (404, {}, ""))
        status, headers, text = (200, {}, page) if isinstance(page, str) else page
        handler.send_response(status)
        for name, value in ({"content-type": "text/html; charset=utf-8"} | headers).items():
            handler.send_header(name, value)
        handler.end_headers()
        handler.wfile.write(text.encode())
