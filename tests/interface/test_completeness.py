"""The snapshot leaves out no command, no list's items and no documented field, and each part of it is checked."""

import re
from pathlib import Path

import pytest

from support.snapshot import SNAPSHOT

PLAIN = {
    *("flaky", "still_failing", "skills", "unverified", "agents", "after", "urls", "notes", "faults", "steers"),
    *("unmet", "found", "left_out", "unset", "dropped", "ignored", "finished", "warnings", "supersedes", "removed"),
}
"""Lists of text or numbers, whose items have no fields to lose."""
NEVER_FILLED = {
    # A cancelled sprint opens none.
    *(("bob jobs cancel", "pull_requests"), ("bob sprint stop", "pull_requests")),
    # Terrain work, undoing and cancelling make no file, and cancelling asks nothing.
    *((f"bob mc terrain {work}", "files") for work in ("fill", "flatten", "smooth")),
    *(("bob mc undo", "files"), ("bob project reset", "files"), ("bob project reset", "replies[].files")),
    ("bob project reset", "options"),
}
SPRINT = "id branch tasks[].id tasks[].title tasks[].status tasks[].reason pull_requests[].url cost_usd"
DOCUMENTED = {
    "say": "room intent phase replies[].bot replies[].text replies[].files[]",
    "route": "results[].label results[].confidence",
    "project status": "phase",
    "project log": "log[].question log[].answer",
    "status": "state next interrupted",
    "backlog add": "id",
    "sprint run": f"{SPRINT} error",
    "resume continue": SPRINT,
    "resume restart": f"{SPRINT} veto files[] error",
    "resume discard": "veto files[] error",
    "mc build": "source size[] blocks materials ignored[] files[] placed failed commands error",
    "mc info": "format size[] blocks materials",
}


@pytest.fixture(scope="module")
def held():
    """Each command and field, with its types."""
    found = {}
    for command, field, kind in re.findall(r"json: (bob[^.]*) \.(\S+)(?: is (\w+))?", SNAPSHOT.read_text()):
        found.setdefault((command, field), set()).add(kind)
    return found


def test_every_command_has_its_json(reference, held):
    commands = {path for path, command in reference["commands"]() if command.default_command}
    missing = commands - {command for command, field in held if field != "error"}
    assert sorted(missing) == [], "Run each in a test of this folder, with RECORD=1."


def test_every_list_was_seen_with_an_item(held):
    lists = {key: held.get((key[0], f"{key[1]}[]"), set()) for key, kinds in held.items() if "list" in kinds}
    plain = {key for key in lists if key[1].rpartition(".")[2] in PLAIN}
    assert [key for key in plain if lists[key] - {"text", "number"}] == [], "These are not plain."
    assert {key for key in lists.keys() - plain if not lists[key]} == NEVER_FILLED, "Have a test fill each."


def test_the_documented_fields_are_held(held):
    wanted = {(f"bob {command}", field) for command, fields in DOCUMENTED.items() for field in fields.split()}
    assert sorted(wanted - held.keys()) == []


def test_every_part_has_one_test_that_holds_it():
    tests = "".join(file.read_text() for file in Path(__file__).parent.glob("test_*.py"))
    parts = {line.partition(": ")[0] for line in SNAPSHOT.read_text().splitlines()}
    assert sorted(re.findall(r'\bhold\("([^"]+)"', tests)) == sorted(parts)
