"""Holds the work at a chosen moment, so that a fault finds it in flight however slow the machine is."""

import socketserver
import threading
from contextlib import suppress


class Traps(socketserver.ThreadingTCPServer):
    """The stand-ins call `reach`. A shell script sends a line, and gets one back when it may go on."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.passed = []
        """Each moment that was reached, with its subject."""
        self.caught = None
        self._armed, self._skip, self._open, self._lock = None, 0, threading.Event(), threading.Lock()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    @property
    def function(self):
        """For bash: `reach MOMENT SUBJECT` sets `$number`, its place in `passed`."""
        line = f"/dev/tcp/127.0.0.1/{self.server_address[1]}"
        return f'reach() {{ exec 9<>{line}; echo "$1 $2" >&9; read -r number <&9; exec 9>&-; }}\n'

    def arm(self, moment, skip):
        with self._lock:
            self._armed, self._skip, self._open, self.caught = moment, skip, threading.Event(), None

    def release(self):
        self._armed = None
        self._open.set()

    def reach(self, moment, subject=""):
        with self._lock:
            self.passed.append((moment, subject))
            number, opened = len(self.passed) - 1, self._open
            self._skip -= moment == self._armed
            if springs := moment == self._armed and self._skip < 0:
                self._armed, self.caught = None, (moment, subject)
        if springs:
            opened.wait()
        return number

    def __exit__(self, *_):
        self.release()
        self.shutdown()
        self.server_close()


class _Handler(socketserver.StreamRequestHandler):
    def handle(self):
        moment, _, subject = self.rfile.readline().decode().strip().partition(" ")
        with suppress(OSError):
            self.wfile.write(f"{self.server.reach(moment, subject)}\n".encode())
