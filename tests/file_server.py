"""A loopback server of files, which can refuse, redirect, encode and break off as real ones do."""

import hashlib
import re
import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class FileServer(ThreadingHTTPServer):
    """Use as a context manager.

    files      {path: bytes}
    redirects  {path: address}, in which {query} is the request's own
    refusals   the statuses with which the next requests are refused
    cuts       for each of the next answers, the bytes that are sent before the connection drops
    headers    are added to every answer
    asked      (path with query, headers) of each request
    """

    def __init__(self, files, certificate=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url, self.files = f"http://127.0.0.1:{self.server_port}", files
        self.redirects, self.refusals, self.cuts, self.headers, self.asked = {}, [], [], {}, []
        self.takes_ranges = self.has_tags = True
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            self.socket = context.wrap_socket(self.socket, server_side=True)
            self.url = self.url.replace("http:", "https:")

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, (path, _, query) = self.server, self.path.partition("?")
        server.asked.append((self.path, self.headers))
        if server.refusals:
            return self._send(server.refusals.pop(0))
        if path in server.redirects:
            return self._send(302, {"Location": server.redirects[path].format(query=query)})
        if (body := server.files.get(path)) is None:
            return self._send(404)
        headers = {"ETag": f'"{hashlib.sha1(body).hexdigest()}"'} if server.has_tags else {}
        start = int(re.search(r"\d+", self.headers.get("Range", "0"))[0]) * server.takes_ranges
        if start >= len(body):
            return self._send(416)
        if start:
            headers["Content-Range"] = f"bytes {start}-{len(body) - 1}/{len(body)}"
        return self._send(206 if start else 200, headers, body[start:])

    def _send(self, status, headers=None, body=b""):
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | (headers or {}) | self.server.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body[: self.server.cuts.pop(0) if body and self.server.cuts else None])

    def log_message(self, *arguments):
        pass
