"""What the page is told, and what it may ask, without a browser."""

import json
import time
from urllib.parse import urlencode

import pytest
from sqlalchemy import select

from bobcrew.bots import exchanges
from bobcrew.channels.web import listing, work
from bobcrew.channels.web.shapes import MAX_LINES
from bobcrew.crew import rooms
from bobcrew.crew.chats import Chat
from bobcrew.runtime import leases, outbox
from bobcrew.runtime.inbox import Message
from bobcrew.runtime.jobs.records import Job
from bobcrew.runtime.outbox import OutboxRow, Reply
from support.crew import answer_of
from support.hosted import hosted
from support.served import served

pytestmark = pytest.mark.slow


def seen(web, part, condition=bool, room="general", **more):
    """The first state of that part of the page which meets the condition."""
    connection = web.begin("GET", f"/page/feed?{urlencode({'room': room, **more})}")
    try:
        for news in map(json.loads, connection.getresponse()):
            assert not news.get("fault")
            if part in news and condition(news[part]):
                return news[part]
    finally:
        connection.close()


def undelivered(home):
    with home.store.read() as session:
        return list(session.scalars(select(OutboxRow.room).where(OutboxRow.delivered.is_(None))))


@pytest.mark.both_databases
def test_a_reply_that_another_channel_is_to_deliver_is_read_and_left(home):
    others = ["telegram_1", "minecraft survival/alex", "desk"]
    with home.store.write() as session:
        session.add(Chat(room="telegram_1", channel="telegram", id="1", thread={}, heard=0))
        for room in ("general", *others):
            outbox.post(session, room, Reply(text=f"For {room}."))
    with served() as web, leases.hold(home.store, rooms.awaited("desk")):
        listed = {one["id"]: (one["service"], one["unread"]) for one in seen(web, "rooms")["entries"]}
        assert [listed[room] for room in others] == [("Telegram", 0), ("Minecraft", 0), (None, 1)]
        for room in ("general", *others):
            assert seen(web, "talk", room=room)["lines"][0]["body"] == [["p", "", [f"For {room}."]]]
        assert len(undelivered(home)) == 4
        for room in ("general", *others):
            assert web.request("POST", "/page/shown", {"room": room, "replies": [1, 2, 3, 4]}).status == 204
        assert web.request("POST", "/page/messages", {"room": "telegram_1", "text": "yes"}).status == 409
    assert undelivered(home) == others


@pytest.mark.both_databases
def test_a_direct_chat_is_listed_by_the_name_that_its_person_last_gave(home):
    with home.store.write() as session:
        for chat, person in (("1", "1"), ("2", "2"), ("-9", None), ("3", "3")):
            session.add(Chat(room=f"telegram_{chat}", channel="telegram", id=chat, person=person, thread={}, heard=0))
            rooms.opened(session, f"telegram_{chat}")
        session.add(rooms.Room(id="castle", flow={}, origin="telegram_2", title="A castle"))
        for room, sender, channel in (
            ("telegram_1", "Ann (1)", "telegram"),
            ("telegram_1", "Ann Lee (1)", "telegram"),
            ("telegram_1", "schedule", None),
            ("castle", "Ben (2)", "telegram"),
            ("telegram_-9", "Ben (2)", "telegram"),
        ):
            session.add(Message(room=room, sender=sender, channel=channel, role="guest", text="hi", yes=False))
    with home.store.read() as session:
        assert {one.id: one.title for one in listing.entries(session, "general")} == {
            "general": "general",
            "telegram_1": "Ann Lee (1)",
            "telegram_2": "Ben (2)",
            "castle": "A castle",
            "telegram_-9": "telegram_-9",
            "telegram_3": "telegram_3",
        }


@pytest.mark.both_databases
def test_two_bots_room_has_only_what_they_said_for_this_room(home):
    with home.store.write() as session:
        for origin in ("general", "barn"):
            exchanges.add(session, origin, "leader", "coder", f"About {origin}")
    with served() as web:
        assert seen(web, "rooms")["pairs"] == [["dm-coder-leader", "Coder and Bob"]]
        lines = seen(web, "talk", between="dm-coder-leader")["lines"]
    assert [line["body"] for line in lines] == [[["p", "", ["About general"]]]]


def test_the_page_is_given_only_so_much(home, monkeypatch):
    monkeypatch.setattr(listing, "MAX_ROOMS", 2)
    monkeypatch.setattr(work, "MAX_UNFINISHED", 1)
    ends = {"open": None, "open too": None, "new": time.time() - work.ENDED_SECONDS + 600, "old": 1.0, "own": 2.0}
    with home.store.write() as session:
        for room in "abccd":
            outbox.post(session, room, Reply(text="Hello."))
            session.flush()
        for name, end in ends.items():
            session.add(Job(id=name, workshop="gone", title="", plan={}, settings={}, finished=end, room=name))
    jobs = work.jobs(home, "own")
    assert [job.id for job in jobs] == ["open", "own", "new"]
    assert "cannot be shown" in jobs[0].board.verdict[0]
    with served() as web:
        assert [one["id"] for one in seen(web, "rooms", room="a")["entries"]] == ["general", "d", "c", "a"]
        assert [seen(web, "talk", room="c", count=count)["earlier"] for count in (1, 2, MAX_LINES)] == [1, 0, 0]
        for path in (f"feed?room=c&count={MAX_LINES + 1}", "feed?room=", "files/..", f"files/{'0' * 64}"):
            assert web.request("GET", f"/page/{path}").status == 400
            assert web.request("GET", f"/page/{path}", Authorization=None).status == 401
        assert web.request("GET", "/page/preview?room=c&plan=x").status == 409
        assert web.request("GET", "/static/../assets.py", Authorization=None).status == 401
        assert web.request("POST", "/page/messages", {"room": "c", "text": "answer q1: a", "about": "q1"}).status == 409


def test_a_sprint_shows_its_tasks_as_they_go_and_then_its_checks_and_pull_request(
    bob, repo, crew, tmp_path, monkeypatch
):
    crew.configure(checks=["test -f README.md"])
    crew.task("first", "touch first; hold")
    crew.task("second", "touch second", "--after", "t1")
    with hosted("github", repo, tmp_path, monkeypatch), served() as web:
        running = bob.start("sprint", "run", "--json")
        crew.held("first")
        (job,) = seen(web, "jobs")
        tasks = [(task["title"], task["status"], "is working" in task["note"]) for task in job["board"]["tasks"]]
        assert tasks == [("first", "started", True), ("second", "todo", False)]
        assert (job["status"], job["board"]["checks"], job["board"]["verdict"]) == (
            "running",
            ["test -f README.md"],
            [],
        )
        crew.let_go()
        (pull,) = answer_of(running)["pull_requests"]
        (job,) = seen(web, "jobs")
    assert (job["status"], [task["status"] for task in job["board"]["tasks"]]) == ("done", ["done", "done"])
    assert job["board"]["links"] == [{"label": "Code pull request #1, open", "url": pull["url"]}]
    assert (job["board"]["verdict"][0].startswith("Verified: `test -f"), "2 calls" in job["cost"]) == (True, True)
