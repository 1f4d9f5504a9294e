"""A home from a newer release is refused by every command, and no byte of it changes."""

import runpy
import shutil
import sqlite3
from contextlib import closing
from itertools import chain

import pytest

from support.stores import contents, files_of, sql
from support.tools import ROOT

pytestmark = pytest.mark.slow

NEWER = "UPDATE alembic_version SET version_num = '9999'"
NEEDS_NO_HOME = ("bob completion", "bob adr", "bob adr list", "bob adr show", "bob mc schema")
NEEDS_A_TERMINAL = ("bob pair",)
VALUES = {
    **dict.fromkeys(("bob memory search", "bob memory forget", "bob reminders cancel", "bob skills reject"), "1"),
    **{f"bob mc terrain {work}": "0,0,0 1,1,1" for work in ("flatten", "smooth", "fill")},
    "bob route": "../said.jsonl",
    "bob backlog import": "../tasks.md",
    "bob backlog reorder": "t1 --first",
    "bob hints set": "at most 2 agents",
    "bob mc convert": "a.schem b.nbt",
}
"""For commands that look at their arguments first."""


def every_command():
    """Each with as many arguments as it needs. One that is added later is tried too."""
    reference = runpy.run_path(str(ROOT / "scripts" / "commands.py"))
    for path, command in reference["commands"]():
        if command.default_command and path not in NEEDS_NO_HOME + NEEDS_A_TERMINAL:
            needed = [one for one in reference["arguments"](command) if one.required]
            words = [[*[one.name] * (one.index is None), (one.get_choices() or ["1"])[0]] for one in needed]
            yield [*path.split()[1:], *(VALUES[path].split() if path in VALUES else chain(*words))]


def as_if_killed(home):
    """The newer release's last writes are still in SQLite's log."""
    with closing(sqlite3.connect(home / "bob.db", isolation_level=None)) as database:
        database.execute(NEWER)
        shutil.copytree(home, home.with_name("left"))
    shutil.rmtree(home)
    home.with_name("left").rename(home)


@pytest.mark.both_databases(long=True)
@pytest.mark.parametrize("unknown", [True, pytest.param(False, marks=pytest.mark.long)])
def test_every_command_refuses_it(bob, repo, database, unknown, tmp_path):
    (tmp_path / "said.jsonl").write_text('{"text": "hello"}\n')
    (tmp_path / "tasks.md").write_text("- [ ] c\n")
    (bob.home / "config.toml").write_text("teleport = true\n[web]\nwarp = 9\n" * unknown)
    as_if_killed(bob.home) if database == "sqlite" else sql(bob.home, NEWER)
    before = files_of(bob.home), repo.checkout_state(), database == "postgres" and contents(bob.home)
    told = {" ".join(words): bob(*words, code=None) for words in every_command()}
    assert {"worker", "serve", "store copy", "mc undo"} < set(told)
    others = [f"{line}: {ran.out}" for line, ran in told.items() if (ran.code, "newer release" in ran.out) != (3, True)]
    assert not others, "".join(others)
    assert (files_of(bob.home), repo.checkout_state(), database == "postgres" and contents(bob.home)) == before


@pytest.mark.both_databases
def test_a_worker_and_a_server_refuse_it_wherever_the_database_is_named(bob, repo, database, monkeypatch, request):
    sql(bob.home, NEWER)
    rows, bob.separate = contents(bob.home), True
    named = f'database_url = "{request.getfixturevalue("postgres")}"\n' if database == "postgres" else ""
    with monkeypatch.context() as patch:
        patch.delenv("BOB_DATABASE_URL", raising=False)
        for command, more in (("worker", "teleport = true\n"), ("serve", "")):
            (bob.home / "config.toml").write_text(named + more)
            before = files_of(bob.home)
            assert "newer release" in bob(command, code=3)["error"]
            assert files_of(bob.home) == before
    assert contents(bob.home) == rows
