import runpy
import shlex
from pathlib import Path

import pytest

from support.bob import Bob
from support.snapshot import fields


@pytest.fixture(scope="session")
def reference():
    return runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "commands.py"))


class Seen(set):
    """The fields that each command has printed so far."""

    def __init__(self, bob, names):
        self.bob, self.names = bob, names

    def __call__(self, *lines, code=0):
        """Run each line, and return the last."""
        return [self.bob(*shlex.split(line), code=code) for line in lines][-1]

    def note(self, arguments, printed):
        line = f"bob {' '.join(map(str, arguments))} "
        command = max((name for name in self.names if line.startswith(f"{name} ")), key=len)
        found = set(fields(printed))
        # A field that has a type needs no line of its own.
        typed = {one.partition(" ")[0] for one in found if " " in one}
        self.update(f"{command} {one}" for one in found - typed)


@pytest.fixture
def seen(bob, reference, monkeypatch):
    found, call = Seen(bob, [path for path, _ in reference["commands"]()]), Bob.__call__

    def recording(self, *arguments, code=0):
        ran = call(self, *arguments, code=code)
        found.note(arguments, ran.json)
        return ran

    monkeypatch.setattr(Bob, "__call__", recording)
    return found
