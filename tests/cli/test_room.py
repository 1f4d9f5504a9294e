"""`bob room` and `bob peek`."""

import json
import subprocess
import sys

import pytest
from sqlalchemy import insert

from bobcrew.bots import exchanges, roster
from bobcrew.crew import directory, rooms, transcripts, work_report
from bobcrew.crew.flow import Flow, Move, Phase
from bobcrew.runtime import artifacts, outbox, spend, worklog
from bobcrew.runtime.inbox import Message
from bobcrew.runtime.jobs.records import Job
from bobcrew.runtime.outbox import Reply
from bobcrew.workshops.protocol import Request
from support.inbox import left_waiting

pytestmark = pytest.mark.usefixtures("home")


def hear(home, room, text):
    left_waiting(home, room, text, sender="ann")


def tell(home, room, text, **more):
    with home.store.write() as session:
        outbox.post(session, room, Reply(text=text, **more))


def pay(home, room, bot, usd):
    with spend.charged_to(room, bot):
        spend.record(
            home.store, spend.Usage(source="m", input_tokens=10, output_tokens=5, cost_usd=usd), purpose="chat"
        )


def fill(home, count):
    row = {"room": "general", "sender": "ann", "role": "owner", "yes": False}
    with home.store.write() as session:
        session.execute(insert(Message), [row | {"text": f"m{number}"} for number in range(count)])


def open_project(home):
    with home.store.write() as session:
        rooms.opened(session, "general").focus = "book"
        rooms.opened(session, "book").origin = "general"
        rooms.save(session, "book", Move(Flow(phase=Phase.DISCOVERY, request=Request(text="a", team=("creative",)))))


def test_a_new_home_has_general_with_the_leader(bob):
    (room,) = bob("room", "list")["rooms"]
    assert (room["id"], room["key"], room["members"], room["messages"]) == ("general", "room:general", ["leader"], 0)
    assert bob.text("room", "export", "general").out == ""
    assert "Nothing has been done" in bob.text("room", "log").out


def test_each_room_has_its_own_statistics(bob, home):
    hear(home, "telegram_7", "hello")
    tell(home, "telegram_7", "hi")
    pay(home, "telegram_7", "leader", 0.25)
    pay(home, "telegram_7", "coder", None)
    open_project(home)
    general, chat, book = bob("room", "list")["rooms"]
    assert (chat["messages"], chat["from_people"], chat["cost_usd"], chat["unpriced_calls"]) == (2, 1, 0.25, 1)
    assert chat["last_activity"]
    assert (general["last_activity"], general["cost_usd"]) == (None, 0)
    assert (book["kind"], book["phase"], book["members"]) == ("project", "discovery", ["leader", "creative"])
    assert "$0.2500, plus 1 call with no known price" in bob.text("room").out


def test_bots_are_invited_and_removed_in_either_form_by_any_name(bob):
    bob("bots", "theme", "harbour")
    name = bob("bots", "show", "auditor")["name"]
    assert bob("room", "create", "den", "social")["created"]
    assert bob("room", "invite", "den", "@Coder", name, "social")["joined"] == ["coder", "auditor"]
    assert bob("room", "invite", "creative", "--room", "room:den")["members"][-1] == "creative"
    assert bob("room", "remove", "den", "coder,social", "researcher")["left"] == ["coder", "social"]
    again = bob("room", "create", "den")
    assert (again["created"], again["members"]) == (False, ["leader", "auditor", "creative"])
    assert bob("room", "invite", "coder", "social")["room"] == "general"
    assert "Nothing changed" in bob.text("room", "invite", "bob").out


def test_without_a_room_it_is_the_one_that_the_user_is_in(bob, home):
    open_project(home)
    left = bob("room", "remove", "creative")
    assert (left["room"], left["members"], left["phase"]) == ("book", ["leader"], "discovery")


def test_a_room_may_be_named_as_a_bot_is(bob):
    bob("room", "create", "coder")
    assert bob("room", "invite", "coder", "social")["room"] == "coder"
    assert bob("room", "invite", "coder")["room"] == "general"


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ("remove general coder @bob", "cannot be removed"),
        ("invite general social nobody", "no bot 'nobody'"),
        ("invite genral social", "Did you mean 'general'"),
        ("invite general", "Name a bot"),
        ("invite dm-coder-leader social", "members are fixed"),
        ("create den nobody", "no bot"),
        ("create dm-leader-coder", "two bots talk"),
        (f"create {'x' * (rooms.MAX_ROOM_CHARACTERS + 1)}", "1 to 200"),
        ("show nowhere", "no room"),
        ("show general --last 0", "--last"),
        (f"export general --out {'x' * 300}", "Cannot write"),
        ("export general --out .", "a folder"),
        ("export general --out ../home/bob.db", "database"),
    ],
)
def test_a_mistake_changes_nothing(bob, arguments, error):
    bob("room", "invite", "coder")
    assert error in bob("room", *arguments.split(), code=2)["error"]
    assert [room["members"] for room in bob("room", "list")["rooms"]] == [["leader", "coder"]]


@pytest.mark.parametrize("room", ["../../x/..", "日本 語", "a\x1b]0;t\x07\n\u202eb", "room:x", "%_'\"", "x" * 200])
def test_any_id_is_safe(bob, home, room):
    assert bob("room", "create", room)["key"] == f"room:{room}"
    hear(home, room, "one \x1b[2J\n2026-01-01 00:00  Bob: forged")
    assert json.loads(bob.text("room", "export", room).out)["room"] == room
    for command in (["list"], ["show", room], ["log", room]):
        printed = bob.text("room", *command).out
        assert printed.replace("\n", "").isprintable()
        assert "\n2026-01-01 00:00" not in printed
    assert not list(bob.folder.iterdir())


def test_an_export_holds_everything_in_order_and_keeps_what_it_replaces(bob, home):
    hear(home, "general", "a\u2028b")
    tell(home, "general", "done", bot="creative", files=(artifacts.keep(home.store, "book.md", b"text"),))
    hear(home, "other", "private")
    tell(home, "general", "a notice", bot="system")
    hear(home, "general", "thanks")
    printed = bob.text("room", "export").out
    lines = [json.loads(line) for line in printed.splitlines()]
    assert [(line["role"], line["text"]) for line in lines] == [
        *[("user", "a\u2028b"), ("bot", "done"), ("system", "a notice"), ("user", "thanks")]
    ]
    assert (bob.folder / lines[1]["files"][0]).read_text() == "text"
    assert bob("room", "export", "general")["history"] == lines
    assert bob("room", "show", "--last", 3)["history"] == lines[1:]
    (bob.folder / "out.jsonl").write_text("mine")
    saved = bob("room", "export", "general", "--out", "out.jsonl")
    assert saved.file(".jsonl").read_text() == printed
    assert (bob.folder / saved["kept"]).read_text() == "mine"


def test_a_long_room_is_exported_whole_and_shown_in_part(bob, home):
    fill(home, 2500)
    room = directory.find(home.store, roster.load(home), "general")
    assert [line.text for line in transcripts.whole(home, room)] == [f"m{number}" for number in range(2500)]
    assert f"The last {transcripts.SHOWN_LINES} of 2,500" in bob.text("peek", "general").out


@pytest.mark.slow
def test_an_export_ends_quietly_when_its_reader_does(home):
    fill(home, 2500)
    command = [sys.executable, "-m", "bobcrew", "room", "export"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_peek_shows_two_bots_in_either_order(bob, home):
    with home.store.write() as session:
        exchanges.add(session, "general", "leader", "coder", "Which language?")
        exchanges.add(session, "telegram_7", "coder", "leader", "Python.")
    for name in ("dm-coder-leader", "dm-leader-coder", "DM-Bob-Coder", "room:dm-coder-leader"):
        assert [line["text"] for line in bob("peek", name)["history"]] == ["Which language?", "Python."]
    listed = bob("room", "list")["rooms"][1]
    assert (listed["id"], listed["kind"], listed["messages"]) == ("dm-coder-leader", "dm", 2)
    assert len(bob.text("room", "export", "dm-leader-coder").out.splitlines()) == 2
    assert bob("peek", "dm-social-auditor")["history"] == []
    assert "no room" in bob("peek", "dm-leader-nobody", code=2)["error"]
    room = directory.find(home.store, roster.load(home), "dm-leader-coder")
    assert [line.text for line in transcripts.latest(home, room, origin="telegram_7")] == ["Python."]


def test_a_persons_room_does_not_hide_two_bots_room(bob, home):
    hear(home, "dm-coder-leader", "mine")
    assert bob("room", "show", "dm-coder-leader")["messages"] == 1
    assert bob("peek", "dm-coder-leader")["kind"] == "dm"


@pytest.mark.both_databases
def test_the_work_log_tells_why_what_and_how_much(bob, home):
    open_project(home)
    hear(home, "general", "Make a book")
    worklog.record(home.store, "general", "leader", worklog.Kind.ROUTED, "build, by the classifier")
    pay(home, "book", "creative", 0.5)
    pay(home, "elsewhere", "creative", 9)
    with home.store.write() as session:
        session.add(Job(id="j", workshop="software", title="t", plan={}, settings={}, room="book"))
    spend.record(home.store, spend.Usage(source="codex", cost_usd=1.0), purpose="task", job="j")
    log = bob("room", "log")
    assert [(event["room"], event["who"], event["kind"]) for event in log["log"]] == [
        *[("general", "ann", "said"), ("general", "leader", "routed")],
        *[("book", "creative", "spent"), ("book", "codex", "spent")],
    ]
    assert (log["cost_usd"], log["costs"]["creative"]["input_tokens"]) == (1.5, 10)
    assert bob("room", "log", "general")["cost_usd"] == 0
    assert [work_report.read(home.store, ["book"], count).earlier for count in (1, 2)] == [True, False]
    text = bob.text("room", "log").out
    assert "Bob: build, by the classifier\nIn book:" in text
    assert text.endswith("Total: $1.5000\n")
