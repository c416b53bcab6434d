"""A loopback server that speaks as much of the Hugging Face Hub's protocol as downloading a data set needs."""

import hashlib
import json
import os
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

ROUTE = re.compile(
    r"(/api)?/datasets/(?P<repo>[^/]+/[^/]+)(/(?P<action>revision|tree|resolve)/(?P<revision>[^/]+)(/(?P<name>.+))?)?"
)


class HubServer:
    """Use as a context manager, `publish` files, and run the client in a subprocess with `environment(...)`.

    token      if set, every request must bear it
    cut_once   {file name: bytes sent before the connection drops, the first time}
    failing    file names whose download is answered with an error
    refusals   the statuses with which the next requests are refused
    downloads  (file name, first byte asked for) of each download
    requests   (method, path) of each request
    """

    def __init__(self):
        self.token = None
        self.cut_once = {}
        self.failing = set()
        self.refusals = []
        self.downloads = []
        self.requests = []
        self.revisions = {}
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.hub = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()
        return self

    def __exit__(self, *exception):
        self._server.shutdown()
        self._server.server_close()

    def publish(self, repo, files, branch="main"):
        """Commit {file name: bytes} to a branch or tag, and return the commit's hash."""
        commit = _digest(json.dumps({name: _digest(content) for name, content in files.items()}).encode())
        self.revisions.setdefault(repo, {}).update(dict.fromkeys((branch, commit), (commit, dict(files))))
        return commit

    def publish_folder(self, repo, folder, branch="main"):
        paths = sorted(path for path in folder.rglob("*") if path.is_file())
        return self.publish(repo, {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}, branch)

    def environment(self, home, **variables):
        """The process's environment, with the Hub's variables pointing only at this server and at `home`."""
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("HF_", "HUGGING"))}
        return inherited | {
            "HF_ENDPOINT": self.url,
            "HF_HOME": str(home),
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "HF_HUB_DISABLE_PROGRESS_BARS": "1",
            "NO_PROXY": "127.0.0.1",
            "no_proxy": "127.0.0.1",
            **variables,
        }


def _digest(content):
    return hashlib.sha1(content).hexdigest()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, path = self.server.hub, urlsplit(self.path).path
        hub.requests.append((self.command, path))
        if hub.refusals:
            return self._send(hub.refusals.pop(0), b"{}", {"Retry-After": "0"})
        route = ROUTE.fullmatch(path)
        if route is None:
            return self._refuse(404, "NotFound")
        allowed = not hub.token or self.headers.get("Authorization") == f"Bearer {hub.token}"
        if route["repo"] not in hub.revisions or not allowed:
            return self._refuse(401, "RepoNotFound")
        revision = hub.revisions[route["repo"]].get(unquote(route["revision"] or "main"))
        if revision is None:
            return self._refuse(404, "RevisionNotFound")
        commit, files = revision
        if route["action"] == "resolve":
            return self._send_file(hub, commit, files, unquote(route["name"]))
        if route["action"] == "tree":
            answer = [
                {"type": "file", "path": name, "size": len(data), "oid": _digest(data)} for name, data in files.items()
            ]
            folders = {name.rpartition("/")[0] for name in files} - {""}
            answer += [{"type": "directory", "path": name, "size": 0, "oid": commit} for name in sorted(folders)]
        else:
            answer = {"id": route["repo"], "sha": commit, "siblings": [{"rfilename": name} for name in files]}
        return self._send(200, json.dumps(answer).encode(), {"Content-Type": "application/json"})

    do_HEAD = do_GET

    def _send_file(self, hub, commit, files, name):
        if name not in files:
            return self._refuse(404, "EntryNotFound")
        content = files[name]
        headers = {"X-Repo-Commit": commit, "ETag": f'"{_digest(content)}"', "Accept-Ranges": "bytes"}
        if self.command == "HEAD":
            return self._send(200, content, headers)
        if name in hub.failing:
            return self._refuse(500, "Unavailable")
        start = int(re.search(r"\d+", self.headers.get("Range", "0"))[0])
        hub.downloads.append((name, start))
        if start:
            headers["Content-Range"] = f"bytes {start}-{len(content) - 1}/{len(content)}"
        return self._send(206 if start else 200, content[start:], headers, hub.cut_once.pop(name, None))

    def _refuse(self, status, code):
        self._send(status, json.dumps({"error": code}).encode(), {"X-Error-Code": code})

    def _send(self, status, body, headers, cut_after=None):
        self.send_response(status)
        for name, value in {**headers, "Content-Length": str(len(body))}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body[:cut_after])

    def log_message(self, *arguments):
        pass
