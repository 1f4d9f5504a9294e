"""A strict stand-in for a user's systemd."""

import os

SYSTEMCTL = """#!/bin/sh
cd "$(dirname "$0")"; echo "$*" >> calls
test -e no-bus && { echo "Failed to connect to bus" >&2; exit 1; }
case "$*" in
  "--user daemon-reload") ;;
  "--user enable --now "*) test -f "$HOME/.config/systemd/user/$4" && touch running;;
  "--user disable --now "*) rm -f running;;
  "--user show --property=SubState "*) test -e running && echo SubState=running || echo SubState=dead;;
  *) exit 64;;
esac
"""


def stand_in(folder, monkeypatch):
    folder.mkdir()
    for name, script in {"systemctl": SYSTEMCTL, "loginctl": '#!/bin/sh\ntest "$2" = enable-linger\n'}.items():
        (folder / name).write_text(script)
        (folder / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    return folder
