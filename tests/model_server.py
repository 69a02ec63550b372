"""A language model on the loopback, which speaks OpenAI's and Anthropic's protocols and says what it is told to.

with ModelServer() as server:
    server.facts["Acme's clinic day is Tuesday."] = [fact("Acme", "clinic day", "Tuesday")]
    server.script = [error(429), truncated]  # for the next two requests; then `server.behaviour`
    read_with_model(server.endpoint("anthropic"), ...)
"""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from claims.reading.model import Endpoint
from claims.reading.model.reader import TEST_SENTENCE

MODEL, KEY = "test-model", "test-key"
_PATHS = {"/v1/chat/completions": "openai", "/v1/messages": "anthropic"}
_PARAMETERS = {
    "openai": {"model", "messages", "response_format", "max_tokens", "max_completion_tokens", "temperature"},
    "anthropic": {"model", "messages", "system", "output_config", "max_tokens"},
}
_KEYWORDS = {"type", "properties", "required", "additionalProperties", "items", "enum", "description"}
_STOPS = {"end_turn": "stop", "max_tokens": "length", "model_context_window_exceeded": "length", "refusal": "stop"}


def fact(subject, attribute, *values, **others):
    """Cites the sentence that it is filed under, unless it is given a `unit`."""
    plain = {"listing": "alone", "is_named": False, "negation": "affirmed", "bearing": "answer", "is_change": False}
    blank = {"old": "", "since": "", "qualifiers": [], "duty": "no", "owed_to": "", "due": ""}
    return {"subject": subject, "attribute": attribute, "values": list(values)} | plain | blank | others


@dataclass
class Request:
    protocol: str
    headers: dict
    body: dict
    answer: str = ""  # from the server's facts

    @property
    def question(self):
        return json.loads(self.body["messages"][-1]["content"])

    @property
    def sentences(self):
        return {each["unit"]: each["text"] for passage in self.question["passages"] for each in passage["sentences"]}

    @property
    def is_test(self):
        return [*self.sentences.values()] == [TEST_SENTENCE]


@dataclass
class Response:
    body: dict | str
    status: int = 200
    headers: dict = field(default_factory=dict)


# A behaviour takes a Request and gives a Response, or None to hang up.


def says(text, stop="end_turn"):
    def behave(request):
        if request.protocol == "anthropic":
            content = [{"type": "thinking", "thinking": "", "signature": "x"}, {"type": "text", "text": text}]
            message = {"id": "msg_1", "type": "message", "role": "assistant", "model": MODEL, "content": content}
            return Response(message | {"stop_reason": stop, "usage": {"input_tokens": 1, "output_tokens": 1}})
        message = {"role": "assistant", "content": text, "refusal": "I cannot help." if stop == "refusal" else None}
        choice = {"index": 0, "message": message, "finish_reason": _STOPS[stop]}
        return Response({"id": "c1", "object": "chat.completion", "created": 1, "model": MODEL, "choices": [choice]})

    return behave


def honest(request):
    return says(request.answer)(request)


def truncated(request):
    """Well-formed all the same, so that only the stop reason gives it away."""
    return says(request.answer, "max_tokens")(request)


def refusing(request):
    return says(request.answer, "refusal")(request)


def down(request):
    return None


def error(status, message="Something went wrong.", **headers):
    """Asks for a pause of a millisecond, unless `retry_after` or another header is given."""
    headers = {name.replace("_", "-"): str(value) for name, value in headers.items()} or {"retry-after-ms": "1"}
    body = {"type": "error", "error": {"type": "invalid_request_error", "message": message}}
    return lambda request: Response(body, status, headers)


def when(word, behaviour):
    """Misbehaves only if a sentence holds the word."""
    return lambda request: (behaviour if word in " ".join(request.sentences.values()) else honest)(request)


class ModelServer:
    def __init__(self, *, key=KEY):
        self.key = key
        self.facts = {TEST_SENTENCE: [fact("Harlow Freight", "export limit", "500 rows")]}
        self.script, self.behaviour = [], honest
        self.requests = []
        self._lock = threading.Lock()

    def __enter__(self):
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.model = self
        self.url = f"http://127.0.0.1:{self._http.server_port}/v1"
        threading.Thread(target=self._http.serve_forever, args=[0.005], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()

    def endpoint(self, protocol="openai", **others):
        return Endpoint(**{"protocol": protocol, "model": MODEL, "url": self.url, "key": self.key} | others)

    def respond(self, request):
        self.requests.append(request)
        if objection := self._objection(request):
            return error(*objection)(request)
        facts = [{"unit": unit} | each for unit, text in request.sentences.items() for each in self.facts.get(text, ())]
        request.answer = json.dumps({"facts": facts})
        with self._lock:
            behaviour = self.script.pop(0) if self.script else self.behaviour
        return behaviour(request)

    def _objection(self, request):
        if not request.protocol:
            return 404, "No such path."
        if self.key and request.headers.get("authorization") != f"Bearer {self.key}":
            return 401, f"Incorrect API key provided: {request.headers.get('authorization')}"
        if request.body.get("model") != MODEL:
            return 404, "No such model."
        try:
            _check(request)
        except (AssertionError, KeyError) as problem:
            return 400, f"Invalid request: {problem!r}"
        return None


def _check(request):
    body, roles = request.body, [message["role"] for message in request.body["messages"]]
    assert set(body) <= _PARAMETERS[request.protocol], "unknown parameter"
    if request.protocol == "openai":
        wanted, described = body["response_format"], body["response_format"]["json_schema"]
        assert described["name"] and described["strict"] is True and roles[-1] == "user"
        assert not {"max_tokens", "max_completion_tokens"} <= set(body)
    else:
        wanted = described = body["output_config"]["format"]
        assert request.headers["anthropic-version"] and body["max_tokens"] > 0 and roles == ["user"]
    assert wanted["type"] == "json_schema" and described["schema"]["type"] == "object"
    _check_schema(described["schema"])


def _check_schema(schema):
    """Allows only what both makers do."""
    assert set(schema) <= _KEYWORDS, "unsupported keyword"
    if schema["type"] == "object":
        assert schema["additionalProperties"] is False and set(schema["required"]) == set(schema["properties"])
        for inner in schema["properties"].values():
            _check_schema(inner)
    elif schema["type"] == "array":
        _check_schema(schema["items"])


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        if response := self.server.model.respond(Request(_PATHS.get(self.path, ""), headers, body)):
            with suppress(ConnectionError):  # the client has stopped waiting
                self._send(response)

    def _send(self, response):
        is_page = isinstance(response.body, str)
        content = (response.body if is_page else json.dumps(response.body)).encode()
        headers = {"content-type": "text/html" if is_page else "application/json", "content-length": len(content)}
        self.send_response(response.status)
        for name, value in (headers | response.headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass
