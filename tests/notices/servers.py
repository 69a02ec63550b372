"""A mail server and a webhook receiver, both on loopback."""

import asyncio
import json
import re
import threading
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from aiosmtpd.smtp import SMTP
from standardwebhooks import Webhook


class MailServer:
    def __init__(self):
        self.mails, self.unknown, self.is_down = [], set(), False
        self._loop = asyncio.new_event_loop()
        listening = self._loop.create_server(lambda: SMTP(self, hostname="localhost", loop=self._loop), "127.0.0.1", 0)
        self._server = self._loop.run_until_complete(listening)
        self.port = self._server.sockets[0].getsockname()[1]
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    async def handle_RCPT(self, server, session, envelope, address, options):
        if self.is_down or address in self.unknown:
            return "421 Try later" if self.is_down else "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.mails.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"

    def take(self):
        """What has come since it was last asked, by recipient."""
        mails, self.mails = self.mails, []
        assert len({mail["To"] for mail in mails}) == len(mails)
        return {mail["To"]: mail for mail in mails}

    def stop(self):
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._server.close()
        self._loop.close()


class Receiver(ThreadingHTTPServer):
    """`answers` has a status for a path, or a function that writes the reply. Any other path gets 204."""

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.requests, self.answers, self.secrets = [], {}, {}
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        threading.Thread(target=self.serve_forever, args=[0.005], daemon=True).start()

    def subscribe(self, admin, *events, path="/hook", origin="http://127.0.0.1"):
        """Through the page. Returns the webhook's own page."""
        reply = admin.submit("/admin/webhooks/new/", "Add", address=f"{origin}:{self.server_port}{path}", events=events)
        self.secrets[path] = secret_in(reply)
        return re.search(r"/admin/webhooks/[\w-]{36}/", reply.text)[0]

    def take(self):
        """The events since it was last asked, each verified by the scheme's own library."""
        requests, self.requests = self.requests, []
        assert all(json.loads(body).keys() == {"type", "timestamp", "data"} for _, _, body in requests)
        return [Webhook(self.secrets[path]).verify(body, headers) for path, headers, body in requests]

    def handle_error(self, *_):
        """The sender hangs up on purpose."""

    def stop(self):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests.append(
            (self.path, dict(self.headers), self.rfile.read(int(self.headers["Content-Length"])))
        )
        if callable(answer := self.server.answers.get(self.path, 204)):
            return answer(self.wfile)
        self.send_response(answer)
        self.send_header("Location", "/elsewhere")
        return self.end_headers()

    def log_message(self, *_):
        pass


def secret_in(reply):
    return re.search(r"whsec_[\w+/=]+", reply.text)[0]
