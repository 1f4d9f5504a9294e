"""A model hub on loopback that serves the encoder's files as Hugging Face does."""

import hashlib
import threading

from bobcrew.runtime.encoder_files import COMMIT, DIGESTS, REPOSITORY
from support import loopback


class Hub(loopback.Server):
    def __init__(self, folder):
        super().__init__(_Handler)
        files = {name: (folder / name).read_bytes() for name in DIGESTS}
        self.revisions = {"main": (COMMIT, files), COMMIT: (COMMIT, files)}
        self.requests = []
        self.answering = threading.Event()
        self.answering.set()

    def __exit__(self, *_):
        self.answering.set()
        super().__exit__()


class _Handler(loopback.Handler):
    def do_HEAD(self):
        self.server.requests.append((self.command, self.path, dict(self.headers)))
        self.server.answering.wait()
        revision, _, name = self.path.removeprefix(f"/{REPOSITORY}/resolve/").partition("/")
        commit, files = self.server.revisions.get(revision, (None, {}))
        if name not in files:
            return self.send_error(404)
        self.send_response(200)
        self.send_header("X-Repo-Commit", commit)
        self.send_header("ETag", f'"{hashlib.sha256(files[name]).hexdigest()}"')
        self.send_header("Content-Length", str(len(files[name])))
        self.end_headers()
        return files[name]

    def do_GET(self):
        self.wfile.write(self.do_HEAD() or b"")
