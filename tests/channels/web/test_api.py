import base64
import json
import socket
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from bobcrew.channels import hosting
from bobcrew.channels.web import channel, guard, intake
from bobcrew.channels.web.shapes import MAX_KEY_CHARACTERS
from bobcrew.crew.chats import Chat
from bobcrew.runtime import artifacts, outbox
from bobcrew.runtime.home import open_home
from bobcrew.runtime.inbox import MAX_MESSAGE_CHARACTERS, Message
from bobcrew.runtime.outbox import OutboxRow, Reply
from support.bob import eventually, read_independently
from support.model_server import Refusal
from support.served import finish, served, started
from support.services import rows

pytestmark = pytest.mark.slow

NOTHING = "There is nothing to cancel."
WELL = "build a small minecraft well"
SHED = "/api/rooms/shed/messages"


def test_it_answers_as_bob_say_does_and_waits_for_the_work(bob, home):
    messages = (WELL, "you choose the rest", "/status", "yes", "/cancel")
    here = [bob("say", text, "--room", "desk").json for text in messages]
    with served(worker=True) as web:
        there = [web.say(text).json for text in messages]
    assert [answer.pop("exit_code") for answer in there] == [0] * 5
    assert {"system": "System", "creative": "Creative"} in [answer.pop("names") for answer in there]
    assert [answer["phase"] for answer in there] == ["discovery", "approval", "approval", "review", "idle"]
    assert read_independently(next(file for file in there[3]["files"] if file.endswith(".schem")))
    # A schematic holds the time at which it was written.
    for answer in (here[3], there[3]):
        answer["files"] = [Path(file).suffix for file in answer["files"]]
        for reply in answer["replies"]:
            reply["files"] = len(reply["files"])
    assert there == json.loads(json.dumps(here).replace('"desk"', '"shed"').replace(" desk", " shed"))
    assert all(row.delivered for row in rows(home, OutboxRow))


def test_follow_yes_and_folder_are_those_of_the_command(bob, home, tmp_path):
    with served(worker=True) as web:
        built = web.say(WELL, "general", follow=True, yes=True, folder=str(tmp_path))
        assert (built["room"].startswith("project-"), built["phase"], built["exit_code"]) == (True, "review", 0)
        assert rows(home, Message)[0].folder == str(tmp_path)
        assert web.say("build a minecraft house from missing.schem", "a/b c", yes=True)["exit_code"] == 3


def test_the_answer_to_another_places_job_is_told_its_end_once(bob, crew, home):
    from bobcrew.crew import notices

    crew.configure(time_budget=1)
    crew.task("a", "hold")
    job = bob("sprint", "run", code=3)["id"]
    with served(worker=True) as web:
        stopped = web.say(f"answer {job}: stop")
        notices.send(home)
        assert ("\n".join(stopped.texts).count("0 of 1 task done"), stopped["exit_code"]) == (1, 1)
        assert web.say("cancel").texts == [NOTHING]


def test_only_health_is_open_and_other_hosts_and_sites_are_refused(home):
    with served() as web:
        assert web.request("GET", "/api/health", Authorization=None).json == {"status": "ok"}
        for wrong in (None, "Bearer", f"Bearer {web.token[:-1]}", f"Bearer {web.token}x", web.token, "Bearer \xe9"):
            got = web.request("POST", SHED, {"text": "cancel"}, Authorization=wrong)
            assert (got.status, got.headers["WWW-Authenticate"], web.token in got["error"]) == (401, "Bearer", False)
        for path in ("/openapi.json", "/docs", f"/api/rooms?token={web.token}", "/api/health/"):
            assert web.request("GET", path, Authorization=None).status == 401
        for headers in (
            *({"Host": host} for host in ("bob.example", "127.0.0.1.example", f"localhost.example:{web.port}", "")),
            *({"Origin": site} for site in ("http://bob.example", "null", f"http://127.0.0.1:{web.port + 1}")),
        ):
            assert web.request("POST", SHED, {"text": "cancel"}, **headers).status == 403
            assert web.request("GET", "/api/health", **headers).status == 403
        assert not rows(home, Message)
        tunnel = {"Host": "localhost:9000", "Origin": "http://localhost:9000"}
        assert web.request("POST", SHED, {"text": "cancel"}, **tunnel).texts == [NOTHING]
        paths = web.request("GET", "/openapi.json")["paths"]
        assert list(paths) == ["/api/health", "/api/rooms/{room}/messages"]
        assert "Answer" in json.dumps(paths["/api/rooms/{room}/messages"]["post"]["responses"]["200"])
        assert web.request("GET", "/docs").status == 404


def test_bad_input_is_named_and_nothing_of_it_is_stored(home, monkeypatch):
    def file(size):
        return [{"name": "../a.txt", "data": base64.b64encode(b"x" * size).decode()}]

    monkeypatch.setattr(intake, "MAX_FILE_BYTES", 10)
    with served() as web:
        for body, words in (
            ("{", "JSON object"),
            ("[" * 100_000, "JSON object"),
            (b"\xff", "JSON object"),
            ("", "JSON object"),
            ({}, "text: Field required"),
            ({"text": 5}, "text: "),
            ({"text": " "}, "empty"),
            ({"text": "x" * (MAX_MESSAGE_CHARACTERS + 1)}, "Shorten it"),
            ({"text": "hi", "role": "guest"}, "role: "),
            ({"text": "hi", "folder": "desk"}, "absolute path"),
            ({"text": "hi", "folder": "/\0"}, "absolute path"),
            ({"text": "hi", "key": "k" * (MAX_KEY_CHARACTERS + 1)}, "key: "),
            ({"text": "hi", "files": file(11)}, "over the limit"),
            ({"text": "/stauts"}, "Did you mean /status?"),
            ({"text": "/export"}, "only in a terminal"),
        ):
            got = web.request("POST", SHED, body)
            assert (got.status, got["exit_code"], words in got["error"]) == (400, 2, True), got.body
        for room in (" ", "r" * 201, "a\0b"):
            assert "name" in web.say("hi", room, status=400)["error"]
        assert web.request("GET", SHED).status == 405
        assert not rows(home, Message)
        web.say("cancel", files=file(10), key="k" * MAX_KEY_CHARACTERS)
        assert [(one.name, artifacts.read(home.store, one)) for one in rows(home, Message)[0].attached] == [
            ("a.txt", b"x" * 10)
        ]


def test_a_body_past_the_limit_is_refused_whether_or_not_it_says_its_length(home, monkeypatch):
    body = b'{"text": "cancel"}'
    with served() as web:
        assert web.request("POST", SHED, Content_Length=guard.MAX_BODY_BYTES + 1).status == 413
        monkeypatch.setattr(guard, "MAX_BODY_BYTES", len(body))
        for sent in (body + b" ", iter([body, b" "])):
            assert web.request("POST", SHED, sent).status == 413
        assert web.request("POST", SHED, body).texts == [NOTHING]


def test_a_failed_turn_is_an_error_once_and_a_long_reply_comes_whole(model, home):
    long = " ".join(f"wörd{number}" for number in range(1300))
    model.script(Refusal(401), long)
    with served() as web:
        failed = web.say("@coder how do I sort a list?", status=500)
        assert (failed["exit_code"], model.key in failed["error"]) == (1, False)
        assert (web.say("@coder how do I sort a list?").texts, len(long) > 10_000) == ([long], True)


def test_a_repeat_gets_the_same_answer_and_is_handled_once(home):
    with served() as web, ThreadPoolExecutor(4) as pool:
        answers = [got.json for got in pool.map(lambda _: web.say("cancel", key="one"), range(4))]
        assert "another message" in web.say("hello", key="one", status=400)["error"]
    with served() as web:
        assert answers == [web.say("cancel", key="one").json] * 4
        assert (len(rows(home, Message)), len(answers[0]["replies"])) == (1, 1)
        assert web.say("cancel", "barn", key="one").texts == [NOTHING]


def test_requests_side_by_side_get_their_own_replies_and_a_chats_replies_are_left_to_it(home):
    with home.store.write() as session:
        session.add(Chat(room="telegram_1", channel="telegram", id="1", thread={}, heard=0))
        outbox.post(session, "telegram_1", Reply(text="For the phone."))
        outbox.post(session, "barn", Reply(text="A reminder."))
    with served() as web, ThreadPoolExecutor(6) as pool:
        said = list(pool.map(lambda number: web.say(f"remember that gate {number} is blue").texts, range(6)))
        assert [[f"gate {number} is" in text for text in texts] for number, texts in enumerate(said)] == [[True]] * 6
        assert web.say("cancel", "barn").texts == ["A reminder.", NOTHING]
        assert web.say("cancel", "telegram_1").texts == [NOTHING]
    assert [row.room for row in rows(home, OutboxRow) if not row.delivered] == ["telegram_1"] * 2


def test_replies_wait_for_a_client_that_left_and_one_that_stays_is_told_of_a_stop(home):
    with served(handling=False) as web:
        gone, staying = (web.begin("POST", SHED, {"text": "cancel"}) for _ in range(2))
        eventually(lambda: len(rows(home, Message)) == 2)
        gone.close()
    assert (got := finish(staying)).status == 503
    assert "stored" in got["error"]
    with served() as web:
        assert web.say("cancel").texts == [NOTHING] * 3


def test_sigkill_between_receiving_and_sending_loses_nothing(bob, home):
    from bobcrew.crew import turns

    with turns.turn(home, "shed"):
        process, web = started(bob, "--port", 0)
        assert web.say("cancel", key="k", wait=False, status=202).json == {"room": "shed", "message": 1}
        modes = [stat.S_IMODE((bob.home / name).stat().st_mode) for name in ("token", "serve.json")]
        process.kill()
        printed = "".join(process.communicate())
    assert (modes, web.token in printed, f"127.0.0.1:{web.port}" in printed) == ([0o600] * 2, False, True)
    assert "not running" in bob("serve", "link", code=3)["error"]
    with served(web.port):
        assert web.say("cancel", key="k").texts == [NOTHING]
        assert bob("serve", "link")["link"] == f"http://127.0.0.1:{web.port}/#token={web.token}"
    assert (len(rows(home, Message)), (bob.home / "serve.json").exists()) == (1, False)


def test_a_turn_that_is_cut_short_while_bob_plans_goes_on_at_the_next_start(bob, home, monkeypatch):
    from bobcrew.crew import turns

    def die(*_):
        raise SystemExit

    with served(handling=False) as web:
        web.say(f"{WELL}, you choose the rest", key="k", wait=False, status=202)
    with monkeypatch.context() as patch:
        patch.setattr("bobcrew.workshops.minecraft.workshop.MinecraftWorkshop.propose", die)
        with pytest.raises(SystemExit), turns.turn(home, "shed") as turn:
            turn.handle_inbox()
    assert [(bool(row.handled), row.outcome) for row in rows(home, Message)] == [(True, None)]
    with served() as web:
        got = web.say(f"{WELL}, you choose the rest", key="k")
    assert (got["phase"], got["intent"], len(got.texts)) == ("approval", "build", 2)
    assert got.texts[1].startswith("Here is the brief.")


def test_a_taken_port_is_refused_only_if_it_was_chosen(bob, home, monkeypatch):
    monkeypatch.setenv("BOB_TOKEN", "chosen-by-me")
    with socket.create_server((hosting.LOOPBACK, 0)) as other:
        monkeypatch.setattr(channel, "DEFAULT_PORT", taken := other.getsockname()[1])
        for port in (taken, 65536, -1):
            assert "--port" in bob("serve", f"--port={port}", code=2)["error"]
        with served(None) as web:
            assert (web.port != taken, web.token, web.say("cancel").texts) == (True, "chosen-by-me", [NOTHING])
        monkeypatch.setenv("BOB_PORT", str(taken))
        assert "in use" in bob("serve", code=2)["error"]
    monkeypatch.delenv("BOB_PORT")
    with channel.opened(open_home(), None, None, None) as first, channel.opened(open_home(), None, None, None):
        assert json.loads((bob.home / "serve.json").read_text())["port"] == first.presence.port == taken
    assert not (bob.home / "token").exists()
