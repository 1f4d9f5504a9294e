import importlib
import json
import os
import pkgutil
from contextlib import closing

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import func, select, text

import bobcrew
from bobcrew.channels.messaging.arrivals import Bookmark
from bobcrew.crew.rooms import Room
from bobcrew.runtime import artifacts, outbox
from bobcrew.runtime.store import database, upgrade
from bobcrew.runtime.store.tables import Table, text_at
from support.stores import connected

pytestmark = pytest.mark.both_databases


@pytest.mark.new_home
def test_the_migrations_give_the_declared_tables(home):
    for module in pkgutil.walk_packages(bobcrew.__path__, "bobcrew."):
        if module.name != "bobcrew.__main__":
            importlib.import_module(module.name)
    assert ScriptDirectory.from_config(upgrade.scripts()).get_current_head() == database.REVISION
    with home.store.read() as session:
        assert compare_metadata(MigrationContext.configure(session.connection()), Table.metadata) == []
        assert home.store.is_shared or session.scalar(text("PRAGMA journal_mode")) == "wal"


def test_a_reply_is_stored_with_its_transaction_or_not_at_all(home):
    def post_and_fail():
        with home.store.write() as session:
            outbox.post(session, "room", outbox.Reply(text="never"))
            session.flush()
            raise KeyError

    with pytest.raises(KeyError):
        post_and_fail()
    with home.store.read() as session:
        assert outbox.waiting(session, "room") == []


def test_a_reply_that_could_not_be_shown_is_delivered_again(home):
    from bobcrew.channels.terminal import Terminal

    with home.store.write() as session:
        outbox.post(session, "room", outbox.Reply(text="news"))
    terminal, shown = Terminal(home, "room", print), []
    with pytest.raises(ZeroDivisionError):
        terminal.deliver(lambda lines: 1 / 0)
    terminal.deliver(shown.extend)
    terminal.deliver(shown.extend)
    assert [line.text for line in shown] == ["news"]


def test_an_exported_artifact_comes_back_if_deleted_and_never_replaces_an_edit(home):
    artifact = artifacts.keep(home.store, "a.txt", b"original")
    first = artifacts.export(home, artifact)
    first.unlink()
    assert artifacts.export(home, artifact) == first
    first.write_bytes(b"edited")
    assert artifacts.export(home, artifact).read_bytes() == b"original"
    assert first.read_bytes() == b"edited"


def test_a_row_is_got_by_its_key_whether_stored_or_only_added(home):
    with home.store.write() as session:
        session.add_all(Bookmark(channel=one, key=other, value=one) for one, other in ("ab", "ba"))
        assert session.get(Bookmark, ("a", "b")).value == "a"
    with home.store.read() as session:
        assert session.get(Bookmark, ("a", "a")) is None
        found = session.get_one(Bookmark, ("b", "a"))
        assert found.value == "b"
        assert session.get(Bookmark, ("b", "a")) is found


def test_a_bell_rings_once_when_the_store_shows_the_change_and_not_after_a_failure(home):
    def look():
        with home.store.read() as session:
            heard.append([row.text for row in outbox.waiting(session, "room")])

    def post(*texts):
        with home.store.write() as session:
            for said in texts:
                outbox.post(session, "room", outbox.Reply(text=said.strip()))

    heard = []
    with outbox.POSTED.heard_by(look):
        with pytest.raises(AttributeError):
            post("never", None)
        post("one", "two")
    assert heard == [["one", "two"]]


@pytest.mark.new_home
def test_an_upgrade_notes_the_job_that_each_room_waits_for(tmp_path):
    config = upgrade.scripts()
    with connected(tmp_path) as connection:
        config.attributes["connection"] = connection
        command.upgrade(config, "0025")
        for phase in ("execution", "review"):
            row = {"id": phase, "flow": json.dumps({"phase": phase, "job": "j1"})}
            connection.execute(text("INSERT INTO rooms (id, flow, updated) VALUES (:id, :flow, 0)"), row)
    with closing(database.Store(tmp_path, os.environ.get("BOB_DATABASE_URL"))) as store, store.write() as session:
        running, ended = session.get(Room, "execution"), session.get(Room, "review")
        assert (running.job, ended.job) == ("j1", None)
        running.flow, ended.flow = ended.flow, running.flow
        assert (running.job, ended.job) == (None, "j1")


def test_a_read_sees_one_moment(home):
    with home.store.read() as session:
        assert outbox.waiting(session, "room") == []
        with home.store.write() as other:
            outbox.post(other, "room", outbox.Reply(text="later"))
        assert outbox.waiting(session, "room") == []


def test_awkward_values_are_stored_and_can_be_searched(home):
    flow = {"phase": "idle", "words": "a\0b \\u0000"}
    with home.store.write() as session:
        session.add(Room(id="room", title="a\0b", flow=flow))
        session.add(Room(id="other", flow={"cost": float("inf")}))
        session.add(outbox.OutboxRow(id=2**40, room="room", bot="bob", text="", files=[]))
    with home.store.read() as session:
        found = session.scalars(select(Room).where(Room.id == "room", text_at(Room.flow, "phase") == "idle")).one()
        assert (found.flow, found.title) == (flow, "a\ufffdb" if home.store.is_shared else "a\0b")
        assert session.get(Room, "other").flow == {"cost": None if home.store.is_shared else float("inf")}
        assert [bool(session.get(outbox.OutboxRow, key)) for key in (2**40, 2**41)] == [True, False]
        total = session.scalar(select(func.sum(outbox.OutboxRow.id)))
        assert (total, type(total)) == (2**40, int)
