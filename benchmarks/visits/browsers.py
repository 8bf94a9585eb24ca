"""Two ways to send a signed-in request and time it: to a served site, and within this process."""

import gzip
import http.client
import json
import time
from contextlib import nullcontext
from dataclasses import dataclass
from urllib.parse import urlencode

from django.db import connection
from django.test import Client

CSRF = "benchmark".ljust(32, "0")
BOUNDARY = "benchmark-boundary"


@dataclass
class Reply:
    status: int
    content: bytes
    seconds: float
    processor: float = 0
    queries: int = 0
    in_queries: float = 0

    @property
    def text(self):
        """Unpacked only now, so that it is not timed."""
        return (gzip.decompress(self.content) if self.content[:2] == b"\x1f\x8b" else self.content).decode("latin-1")


class Browser:
    def send(self, session, method, path, body=None, htmx=False):
        """A `body` is JSON for the API and a form for a page, or a file's bytes to upload."""
        kind, content = _encoded(path, body)
        headers = {
            "Cookie": f"sessionid={session}; csrftoken={CSRF}",
            "X-CSRFToken": CSRF,
            "Accept-Encoding": "gzip",
            **({"HX-Request": "true"} if htmx else {}),
        }
        return self._exchange(method, path, headers, kind, content)


def _encoded(path, body):
    if isinstance(body, bytes):
        start = f'--{BOUNDARY}\r\nContent-Disposition: form-data; name="file"; filename="ratings.csv"\r\n\r\n'
        return f"multipart/form-data; boundary={BOUNDARY}", start.encode() + body + f"\r\n--{BOUNDARY}--\r\n".encode()
    if path.startswith("/api/"):
        return "application/json", b"" if body is None else json.dumps(body).encode()
    return "application/x-www-form-urlencoded", urlencode(body or {}, doseq=True).encode()


class Served(Browser):
    """It keeps its connection, as a browser does."""

    def __init__(self, port):
        self._connection = http.client.HTTPConnection("127.0.0.1", port, timeout=300)
        self._used_at = 0

    def _exchange(self, method, path, headers, kind, content):
        if time.monotonic() - self._used_at > 5:  # the server may have closed it
            self._connection.close()
        start = time.perf_counter()
        try:
            self._connection.request(method, path, content or None, headers | {"Content-Type": kind})
            response = self._connection.getresponse()
            reply = Reply(response.status, response.read(), time.perf_counter() - start)
        except (OSError, http.client.HTTPException):
            self._connection.close()
            raise
        self._used_at = time.monotonic()
        return reply


class InProcess(Browser):
    """Its `seconds` are processor time, plus any wait for PostgreSQL."""

    def __init__(self):
        self._client = Client(raise_request_exception=False, SERVER_NAME="localhost")
        self.profiler, self.statements = None, []

    def _exchange(self, method, path, headers, kind, content):
        self.statements, waits = [], []

        def timed(execute, sql, *arguments):
            wall, processor = time.perf_counter(), time.thread_time()
            try:
                return execute(sql, *arguments)
            finally:
                wall, processor = time.perf_counter() - wall, time.thread_time() - processor
                waits.append(wall - processor if connection.vendor == "postgresql" else 0)
                self.statements.append((processor + waits[-1], sql))

        self._client.cookies.clear()
        with connection.execute_wrapper(timed), self.profiler or nullcontext():
            start = time.thread_time()
            response = self._client.generic(method, path, content, kind, headers=headers)
            content = response.getvalue()
            processor = time.thread_time() - start
        in_queries = sum(seconds for seconds, _ in self.statements)
        return Reply(response.status_code, content, processor + sum(waits), processor, len(waits), in_queries)
