"""`bob store`: copying into PostgreSQL, backing up, and restoring."""

import gc
import io
import json
import os
import tarfile
import threading
import tracemalloc

import pytest

from bobcrew.crew.rooms import Room
from bobcrew.runtime import artifacts, leases, outbox
from bobcrew.runtime.home import open_home
from bobcrew.runtime.inbox import Message
from bobcrew.runtime.jobs.records import Job
from bobcrew.runtime.store.moving import backups, rows
from support import postgres as postgresql
from support.stores import contents, files_of, sql

pytestmark = pytest.mark.slow

OWN_FILES = {
    "config.toml": b"daily_budget = 7\n",
    "bots/cook/notes.md": b"Cooks.",
    "gallery/hut.schem": b"\0\1\2",
    "skills/tidy/SKILL.md": b"Be tidy.",
    "projects/café/index.html": b"<h1>Open</h1>",
    "rooms/general/list.txt": b"eggs",
}


@pytest.fixture
def used(bob, home):
    """A home with some rows, among them a deleted one that had the highest number."""
    for fact in ("tea", "cake"):
        bob("reminders", "add", "tomorrow", fact)
    bob("reminders", "cancel", "2")
    with home.store.write() as session:
        session.add(Job(id="old", workshop="toy", title="Old", plan={"nul": "a\0b"}, settings={}, finished=1.5))
        outbox.post(session, "shed", outbox.Reply(text="News 🎉"))
    return home


@pytest.fixture
def target(used, monkeypatch):
    """A database with nothing in it, once the home has been used on SQLite."""
    url = postgresql.server().database()
    yield lambda: (used.store.close(), monkeypatch.setenv("BOB_DATABASE_URL", url))
    postgresql.server().drop(url)


def move(bob, monkeypatch, name):
    bob.home = bob.home.with_name(name)
    monkeypatch.setenv("BOB_HOME", str(bob.home))


def test_a_copy_has_every_row_numbers_on_from_there_and_leaves_the_source(bob, used, target):
    kept, own = artifacts.keep(used.store, "a.bin", bytes(range(256))), used.id
    with used.store.write() as session:
        session.add(Room(id="odd", title="a\0b", flow={"cost": float("nan"), "word": "NaN"}))
    target()
    before = files_of(bob.home)
    copied = bob("store", "copy")
    assert files_of(bob.home) == before
    assert copied["changed"] == {"rooms.flow": 1, "rooms.title": 1}
    assert (copied["tables"]["reminders"], postgresql.PASSWORD in copied.out + copied.err) == (1, False)
    shared = open_home().store
    with shared.write() as session:
        room, job = session.get(Room, "odd"), session.get(Job, "old")
        assert (room.title, room.flow) == ("a\ufffdb", {"cost": None, "word": "NaN"})
        assert (job.plan, job.home, job.outcome) == ({"nul": "a\0b"}, own, None)
        outbox.post(session, "shed", outbox.Reply(text="More"))
        assert [row.text for row in outbox.waiting(session, "shed")] == ["News 🎉", "More"]
    assert artifacts.read(shared, kept) == bytes(range(256))
    bob("reminders", "add", "tomorrow", "jam")
    assert sql(bob.home, "SELECT id FROM reminders ORDER BY id") == [(1,), (3,)]
    before = contents(bob.home)
    assert "already holds data" in bob("store", "copy", code=3)["error"]
    assert contents(bob.home) == before


def test_a_home_in_use_is_refused_and_the_target_stays_fit_for_the_next_try(bob, used, target):
    with leases.hold(used.store, "thing"):
        target()
        assert "in use" in bob("store", "copy", code=3)["error"]
    gc.collect()
    used.store.close()
    with used.store.read() as session:
        session.get(Job, "old")
        bob.separate = True
        assert "in use" in bob("store", "copy", code=3)["error"]
    used.store.close()
    bob.separate = False
    bob("jobs")
    assert "and read them back" in bob.text("store", "copy").out


@pytest.mark.parametrize(("fault", "code", "words"), [("altered", 1, "other rows of outbox"), ("written", 3, "in use")])
def test_a_copy_that_goes_wrong_keeps_nothing(bob, used, target, monkeypatch, fault, code, words):
    def then_write(*arguments):
        if arguments[2].name == "outbox":
            with used.store.write() as session:
                outbox.post(session, "shed", outbox.Reply(text="Late"))
        return send(*arguments)

    target()
    if fault == "altered":
        sql(bob.home, "ALTER TABLE outbox ALTER created TYPE real")
    else:
        send = rows._send
        monkeypatch.setattr(rows, "_send", then_write)
    assert words in bob("store", "copy", code=code)["error"]
    assert sql(bob.home, "SELECT id FROM jobs") == []


@pytest.mark.parametrize(
    ("url", "code", "words"),
    [
        ("", 2, "Set BOB_DATABASE_URL"),
        ("postgresql://bob:hush-hush@127.0.0.1:9/bob", 1, "Check BOB_DATABASE_URL"),
        ("postgresql://bob:hush@hush@127.0.0.1:9/bob", 2, "%40"),
    ],
)
def test_a_wrong_address_is_named_without_its_password(bob, home, monkeypatch, url, code, words):
    monkeypatch.setenv("BOB_DATABASE_URL", url)
    error = bob("store", "copy", code=code)["error"]
    assert (words in error, "hush" in error) == (True, False)


@pytest.mark.both_databases
@pytest.mark.parametrize("into", ["sqlite", "postgres"])
def test_a_backup_is_restored_on_either_database(bob, used, into, database, monkeypatch, tmp_path):
    for name, data in {**OWN_FILES, "scratch/x": b"", "logs/worker.log": b"", "clones/a/x": b""}.items():
        (bob.home / name).parent.mkdir(parents=True, exist_ok=True)
        (bob.home / name).write_bytes(data)
    if former := os.environ.get("BOB_DATABASE_URL"):
        (bob.home / "config.toml").write_bytes(OWN_FILES["config.toml"] + f'database_url = "{former}"\n'.encode())
        (bob.home / "service.json").write_text(json.dumps({"BOB_DATABASE_URL": former}))
    (bob.home / "config.toml").chmod(0o600)
    (bob.home / "gallery/same.schem").symlink_to("hut.schem")
    (bob.home / "gallery/away").symlink_to(tmp_path)
    kept, reminders = artifacts.keep(used.store, "a.bin", bytes(range(256))), bob("reminders", "list").json
    with leases.hold(used.store, "thing"):
        saved = bob("store", "backup", "bob.tar.gz")
    assert saved["left_out"] == ["gallery/away"]
    assert [(path.name, path.stat().st_mode & 0o777) for path in bob.folder.iterdir()] == [("bob.tar.gz", 0o600)]
    assert "not empty" in bob("store", "restore", "bob.tar.gz", code=3)["error"]

    move(bob, monkeypatch, "new home")
    monkeypatch.setenv("BOB_DATABASE_URL", postgresql.server().database() if into == "postgres" else "")
    restored = bob("store", "restore", "bob.tar.gz")
    assert (restored["tables"], restored["unset"]) == (saved["tables"], ["config.toml", "service.json"] * bool(former))
    found = files_of(bob.home)
    assert found.items() >= {**OWN_FILES, "gallery/same.schem": b"\0\1\2"}.items()
    assert ({"scratch", "logs", "clones"} & set(found), (bob.home / "config.toml").stat().st_mode & 0o777) == (
        set(),
        0o600,
    )
    new = open_home()
    assert (new.id, new.store.is_shared, artifacts.read(new.store, kept)) == (
        used.id,
        into == "postgres",
        bytes(range(256)),
    )
    assert bob("reminders", "list").json == reminders
    bob("reminders", "add", "tomorrow", "jam")
    assert sql(bob.home, "SELECT id FROM reminders ORDER BY id") == [(1,), (3,)]
    assert leases.take(new.store, "thing").epoch == 2


@pytest.mark.both_databases
def test_a_backup_is_of_one_moment_while_bob_writes(bob, home, monkeypatch):
    def talk():
        while not done.is_set():
            with home.store.write() as session:
                session.add(Message(room="shed", sender="me", role="owner", text="Hello", yes=False))
                outbox.post(session, "shed", outbox.Reply(text="Hello"))
            begun.set()
            done.wait(0.005)

    begun, done = threading.Event(), threading.Event()
    (talking := threading.Thread(target=talk)).start()
    try:
        assert begun.wait(30)
        saved = bob("store", "backup", "bob.tar.gz")["tables"]
    finally:
        done.set()
        talking.join()
    assert 0 < saved["inbox"] == saved["outbox"]


@pytest.mark.long
@pytest.mark.both_databases
def test_a_large_store_does_not_fill_memory(bob, home, monkeypatch, database):
    for _ in range(100):
        artifacts.keep(home.store, "a.bin", os.urandom(2**20))
    (bob.home / "large").write_bytes(os.urandom(2**26))
    bob("store", "backup", "first.tar.gz")
    tracemalloc.start()
    try:
        bob("store", "backup", "bob.tar.gz")
        move(bob, monkeypatch, "new home")
        monkeypatch.setenv("BOB_DATABASE_URL", postgresql.server().database())
        assert bob("store", "restore", "bob.tar.gz")["tables"]["artifacts"] == 100
        assert tracemalloc.get_traced_memory()[1] < 50 * 2**20
    finally:
        tracemalloc.stop()


def test_a_backup_that_fails_leaves_nothing_and_none_replaces_a_file(bob, home, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    (bob.folder / "mine").write_text("mine")
    for name, words in {"mine": "exists", "../home/b.tar.gz": "outside", "no/b.tar.gz": "Cannot write"}.items():
        assert words in bob("store", "backup", name, code=2)["error"]
    monkeypatch.setattr(backups, "_add_files", full)
    assert "No space left" in bob("store", "backup", "bob.tar.gz", code=2)["error"]
    assert files_of(bob.folder) == {"mine": b"mine"}


def test_what_is_not_a_whole_backup_of_this_release_restores_nothing(bob, home, monkeypatch):
    def archive(version, name, data=b""):
        with tarfile.open(fileobj=(made := io.BytesIO()), mode="w:gz", pax_headers=version) as writing:
            (entry := tarfile.TarInfo(name)).size = len(data)
            writing.addfile(entry, io.BytesIO(data))
        return made.getvalue()

    bob("store", "backup", "bob.tar.gz")
    whole, ours = (bob.folder / "bob.tar.gz").read_bytes(), {backups.FORMAT: backups.VERSION}
    sql(bob.home, "UPDATE alembic_version SET version_num = '9999'")
    home.store.close()
    newer = files_of(bob.home)["bob.db"]
    move(bob, monkeypatch, "new home")
    with monkeypatch.context() as older:
        older.delattr(tarfile, "data_filter")
        assert "Python 3.11.4" in bob("store", "restore", "bob.tar.gz", code=2)["error"]
    for data, code, words in (
        (whole[:-4], 2, "damaged"),
        (whole[:-8] + bytes(4) + whole[-4:], 2, "damaged"),
        (b"text", 2, "not a backup"),
        (archive({}, "bob.db"), 2, "not a backup"),
        (archive(ours, "bob.db", b"text"), 2, "not a backup"),
        (archive(ours, "../outside"), 2, "damaged"),
        (archive(ours, "bob.db", newer), 3, "newer release"),
        (archive({backups.FORMAT: "2"}, "bob.db"), 3, "newer release"),
    ):
        (bob.folder / "other").write_bytes(data)
        assert words in bob("store", "restore", "other", code=code)["error"]
        assert list(bob.home.iterdir()) == []
    bob("store", "restore", "bob.tar.gz")


@pytest.mark.parametrize(("word", "slip"), [("stroe", True), ("story", False), ("stone", False), ("restore", False)])
def test_only_a_slip_for_store_is_refused_as_a_command(bob, home, word, slip):
    assert ("`bob store`" in bob(word, "time", code=None).json.get("error", "")) == slip


@pytest.mark.new_home
def test_several_homes_start_at_once_on_an_empty_database(machine):
    workers = [machine(name).start("worker") for name in "abc"]
    for worker in workers:
        assert any("worker is ready" in line for line in worker.stderr)
