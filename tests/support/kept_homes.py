"""A home as text, with the repository and the world that its jobs work on, so that any later release can be given it.

What differs from one run to the next is written as a name between @ signs, and each time as its distance from now.
"""

import base64
import json
import re
import sqlite3
import time
from contextlib import closing

from support.tools import ROOT

KEPT = ROOT / "tests" / "releases"
DOWNTIME_SECONDS = 120
_LEFT_OUT = re.compile(r"\.db(-|$)|\.sample$|^home/(logs|files)/|/\.git/description$")


def keep(into, folder, names, values, world):
    """`names` are the parts of `folder` to keep, and `values` what is to be replaced, by its name."""

    def general(text):
        for name, value in values.items():
            text = text.replace(value, f"@{name}@")
        return text

    def relative(found):
        # SQLite's own spelling of a number may have an exponent.
        return f"@NOW{float(found[0]) - now:+.6f}@" if abs(float(found[0]) - now) < 10**7 else found[0]

    now, files = time.time(), {}
    with closing(sqlite3.connect(folder / "home" / "bob.db")) as database:
        dump = "".join(f"{statement}\n" for statement in database.iterdump())
    dump = re.sub(r"X'([0-9A-F]+)'", _readable, dump)
    dump = re.sub(r"(?<![\w.])\d+\.\d+(e\+\d+)?\b", relative, general(dump))
    for path in sorted(path for name in names for path in (folder / name).rglob("*")):
        if not _LEFT_OUT.search(name := path.relative_to(folder).as_posix()):
            files[name] = None if path.is_dir() else _written(path.read_bytes(), general)
    into.mkdir(parents=True, exist_ok=True)
    (into / "store.sql").write_text(dump, encoding="utf-8")
    for name, value in {"files.json": files, "world.json": world}.items():
        (into / name).write_text(json.dumps(value, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")


def lay_out(kept, folder, values):
    """Returns the world."""

    def particular(text):
        text = re.sub(r"@NOW([-+.\d]+)@", lambda found: repr(then + float(found[1])), text)
        return re.sub(r"@([A-Z]{4,})@", lambda found: values[found[1]], text)

    then = time.time() - DOWNTIME_SECONDS
    for name, content in json.loads((kept / "files.json").read_text(encoding="utf-8")).items():
        (folder / name if content is None else (folder / name).parent).mkdir(parents=True, exist_ok=True)
        if content is not None:
            data = particular(content).encode() if isinstance(content, str) else base64.b64decode(content["base64"])
            (folder / name).write_bytes(data)
    with closing(sqlite3.connect(folder / "home" / "bob.db")) as database:
        database.execute("PRAGMA journal_mode=WAL")
        database.executescript(particular((kept / "store.sql").read_text(encoding="utf-8")))
    return json.loads((kept / "world.json").read_text(encoding="utf-8"))


def _text(data):
    try:
        return None if b"\0" in data else data.decode()
    except UnicodeDecodeError:
        return None


def _written(data, general):
    return {"base64": base64.b64encode(data).decode()} if (text := _text(data)) is None else general(text)


def _readable(blob):
    text = _text(bytes.fromhex(blob[1]))
    return blob[0] if text is None else "CAST('" + text.replace("'", "''") + "' AS BLOB)"
