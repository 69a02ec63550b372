"""A small OpenID Connect provider, on loopback."""

import hashlib
import json
import threading
import time
from base64 import urlsafe_b64encode
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit
from uuid import uuid4

import jwt

CLIENT = {"client_id": "hyperstruck", "client_secret": "a secret that is at least 32 bytes long"}
_ASK = '<html lang="en"><title>Provider</title><form method="post"><button>I am who I say</button></form></html>'


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        provider, path = self.server, urlsplit(self.path).path
        if path == "/.well-known/openid-configuration":
            ends = {f"{name}_endpoint": f"{provider.url}/{name}" for name in ("authorization", "token", "userinfo")}
            self.answer(ends | {"issuer": provider.url, "jwks_uri": f"{provider.url}/keys"})
        elif path == "/userinfo":
            self.answer({"sub": "1", "email_verified": True} | provider.person)
        elif "prompt=login" in self.path and provider.asks_when_told:
            self.answer(_ASK, Content_Type="text/html")
        else:
            self.send_back()

    def do_POST(self):
        provider = self.server
        sent = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        if self.path != "/token":
            provider.signed_in_at = int(time.time())
            return self.send_back()
        challenge = urlsafe_b64encode(hashlib.sha256(sent["code_verifier"].encode()).digest()).decode().rstrip("=")
        if provider.challenges.pop(sent["code"], None) != challenge or not CLIENT.items() <= sent.items():
            return self.answer({"error": "invalid_grant"}, 400)
        claims = {"iss": provider.url, "aud": CLIENT["client_id"], "sub": "1", "exp": time.time() + 60}
        claims |= {"auth_time": provider.signed_in_at} | provider.claims
        return self.answer({"access_token": "t", "id_token": jwt.encode(claims, CLIENT["client_secret"])})

    def send_back(self):
        asked, code = dict(parse_qsl(urlsplit(self.path).query)), uuid4().hex
        self.server.challenges[code] = asked.get("code_challenge")
        self.answer(
            "", 302, Location=f"{asked.get('redirect_uri')}?{urlencode({'code': code, 'state': asked.get('state')})}"
        )

    def answer(self, body, status=200, **headers):
        self.send_response(status)
        for name, value in ({"Content_Type": "application/json"} | headers).items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

    def log_message(self, *args):
        pass


@contextmanager
def serving(server):
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    with server:
        try:
            yield server
        finally:
            server.shutdown()


def a_provider():
    """Its person signed in there an hour ago, so it sends them straight back unless told to ask."""
    provider = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    provider.url = f"http://127.0.0.1:{provider.server_port}"
    provider.person, provider.claims, provider.challenges = {}, {}, {}
    provider.signed_in_at, provider.asks_when_told = int(time.time()) - 3600, True
    return serving(provider)
