"""What waits at the desk, sent to the owners' chats and answered there."""

import pytest
from sqlalchemy import update

from bobcrew.crew import notices, rooms, settling, showing, turns
from bobcrew.crew.pressing import STALE
from bobcrew.runtime import outbox, questions
from bobcrew.runtime.asking import Option
from bobcrew.runtime.decisions import Decision
from bobcrew.runtime.inbox import Message
from bobcrew.runtime.jobs.records import Job
from support.chats import GROUP, GUEST, OTHER_OWNER, OWNER

pytestmark = pytest.mark.slow

ADR = "docs/decisions/0001-first.md"


def ask(chats, *keys):
    with chats.home.store.write() as session:
        for key in keys:
            about = {"workshop": "software", "topic": "retro", "place": None, "options": [Option(name="later")]}
            questions.put(session, key=str(key), text=f"Question {key}?", why="", **about)


def stamp(chats):
    with chats.home.store.read() as session:
        return notices.stamp(session)


def test_only_what_is_new_is_sent_once_and_only_to_owners(chats, monkeypatch):
    chats.say(GUEST, "/help")
    chats.say(OWNER, "/help", to=GROUP)
    ask(chats, "old")
    assert not chats.look(OWNER)
    quiet = stamp(chats)
    assert (len(chats.look(OWNER)), stamp(chats)) == (0, quiet)
    ask(chats, *range(notices.MAX_AT_ONCE))
    assert stamp(chats) != quiet
    heard = [len(chats.look(chat)) for chat in (OWNER, OTHER_OWNER, GUEST, GROUP, OWNER)]
    assert heard == [notices.MAX_AT_ONCE, notices.MAX_AT_ONCE, 0, 0, 0]
    ask(chats, *range(10, 11 + notices.MAX_AT_ONCE))
    chats.restart()
    assert [text.split(" wait ")[0] for text in chats.look(OWNER).texts] == ["4 new questions"]
    for setting in ("false", "true"):
        monkeypatch.setenv("BOB_NOTIFY_CHATS", setting)
        chats.restart()
        ask(chats, setting)
        assert not chats.look(OWNER)
    assert len(chats.say(OWNER, "what's waiting?")) == settling.MAX_LISTED
    ask(chats, "one too many")
    assert "These are the first 10" in chats.say(OWNER, "what's waiting?")


def test_a_desk_sprints_questions_are_answered_from_a_chat_which_gets_its_result(bob, crew, chats):
    crew.configure(setup="exit 4", checks=["exit 5"])
    crew.task("one")
    chats.look(OWNER)
    job = bob("sprint", "run", code=3)["id"]
    first, other = chats.look(OWNER), chats.hear(OTHER_OWNER)
    assert ("exit 4" in first, list(first.buttons)) == (True, ["Continue", "Stop", "Ignore"])
    assert "not one of the answers" in chats.say(OWNER, "yes")
    assert "I will tell you here" in chats.press(OWNER, first.buttons["Ignore"])
    assert chats.work() == "waiting"
    assert "exit 5" in chats.look(OWNER)
    assert STALE in chats.press(OTHER_OWNER, other.buttons["Ignore"])
    assert "exit 5" in chats.say(OWNER, f"show job {job}")
    assert "has your answer" in chats.say(OWNER, "ignore")
    assert chats.work() == "done"
    ended, told = chats.look(OWNER), chats.hear(OTHER_OWNER)
    assert (len(ended), "Not verified" in ended, len(ended.files)) == (1, True, 1)
    assert (told.texts, told.files, len(chats.look(OWNER))) == (ended.texts, ended.files, 0)
    assert chats.say(OWNER, f"show job {job}").files == ended.files


def test_the_page_answers_and_cancels_with_the_notices_off(bob, crew, chats, monkeypatch):
    def page(text):
        with home.store.write() as session:
            rooms.admit(session, Message(room="page", channel="web", sender="web", role="owner", text=text, yes=False))
        with turns.turn(home, "page") as turn:
            turn.handle_inbox()

    monkeypatch.setenv("BOB_NOTIFY_CHATS", "false")
    chats.restart()
    home = chats.home
    crew.configure(checks=["exit 5"])
    crew.task("one")
    job = bob("sprint", "run", code=3)["id"]
    page(f"{job} continue")
    with home.store.write() as session:
        session.get_one(Job, job).paused = True
    assert not chats.look(OWNER)
    page(f"cancel job {job}")
    assert (chats.work(), len(chats.look(OWNER))) == ("cancelled", 0)
    with home.store.read() as session:
        told = [row.text for row in outbox.waiting(session, "page")]
    assert [words in text for words, text in zip(["answer", "paused", "stopping", "ended"], told, strict=True)] == [
        True
    ] * 4


def test_a_sprint_that_ended_long_ago_is_no_news(chats):
    chats.look(OWNER)
    with chats.home.store.write() as session:
        begun = session.get_one(showing.Noticed, "notices")
        now, begun.at = begun.at, 1.0
        for name, age in {"fresh": notices.NEWS_SECONDS - 600, "stale": notices.NEWS_SECONDS + 600}.items():
            ended = {"ending": "done", "finished": now - age, "outcome": {"ok": True, "report": name}, "place": "/a"}
            session.add(Job(id=name, workshop="software", title=name, plan={}, settings={}, detached=True, **ended))
    assert [text.split()[1] for text in chats.look(OWNER).texts] == ["fresh"]


def test_a_protected_change_is_approved_only_with_its_diff_shown_and_bound_to_it(bob, repo, crew, chats, monkeypatch):
    crew.configure(retries=0)
    repo.commit({ADR: "old\n"})
    crew.task("adr", f"echo new $call > {ADR}")
    job = bob("sprint", "run", code=1)["id"]
    assert "has ended (waits for approval)" in chats.say(OTHER_OWNER, f"show job {job}")
    with monkeypatch.context() as patch:
        size = len(next(iter(chats.say(OTHER_OWNER, "what's waiting?").files.values())))
        patch.setattr(showing, "MAX_DIFF_BYTES", size - 1)
        assert "too large to send" in chats.say(OWNER, "what's waiting?", "yes")
        patch.setattr(showing, "MAX_DIFF_BYTES", size)
        shown = chats.say(OWNER, "t1 approve")
    assert (settling.SEE_FIRST in shown, b"+new 1" in b"".join(shown.files.values()), len(chats.jobs)) == (
        True,
        True,
        1,
    )
    chats.look(OWNER)
    assert "Rejected" in chats.say(OWNER, "t1 reject")
    bob("sprint", "run", code=1)
    assert STALE in chats.press(OWNER, shown.buttons["Approve"])
    again = chats.look(OWNER)
    assert b"+new 2" in b"".join(again.files.values())
    assert "lands t1" in chats.press(OWNER, again.buttons["Approve"])
    assert chats.work() == "done"
    assert "has ended (done)" in chats.look(OWNER)
    assert repo.git("show", f"{chats.jobs[-1].result.facts['branch']}:{ADR}") == "new 2"


def test_a_whole_sprints_protected_diff_is_shown_before_it_is_approved(bob, repo, crew, chats):
    repo.commit({"test_x.py": "def test_0():\n    pass\ndef test_1():\n    pass\n"})
    crew.configure(checks=[{"run": "pytest -q", "stage": "full"}])
    crew.task("gut", "printf 'def test_0():\\n    pass\\n' > test_x.py")
    job = bob("sprint", "run", code=3)["id"]
    shown = chats.say(OWNER, f"{job} approve")
    assert (b"-def test_1" in b"".join(shown.files.values()), bob.jobs()) == (True, ["waiting"])
    assert "has your answer" in chats.say(OWNER, "yes")


@pytest.mark.parametrize("words", ["yes", "{job} yes"])
def test_an_option_does_not_answer_a_jobs_question_that_had_not_come(chats, words):
    def asks():
        with chats.home.store.write() as session:
            session.add(decision := Decision(job=job.id, key="k", question="Flatten the hill?", options=["yes", "no"]))
            session.flush()
            outbox.post(session, job.room, outbox.Reply(text=decision.prompt, offer=decision.offer))

    chats.say(OWNER, "build a minecraft stone cube 3x3x3", "yes")
    job = chats.jobs[0]
    if words == "yes":
        asks()
    chats.write(OWNER, words := words.format(job=job.id))
    if words != "yes":
        asks()
    assert ("had not seen" in chats.handle(OWNER), chats.rows(Decision)[0].answer) == (True, None)
    assert "has your answer" in chats.say(OWNER, words)


def test_a_diff_that_the_service_refused_has_not_been_shown(bob, repo, crew, chats):
    crew.configure(retries=0)
    repo.commit({ADR: "old\n"})
    crew.task("adr", f"echo new > {ADR}")
    bob("sprint", "run", code=1)
    shown = chats.say(OWNER, "what's waiting?")
    with chats.home.store.write() as session:
        session.execute(update(outbox.OutboxRow).values(files_withheld=True))
    assert settling.SEE_FIRST in chats.press(OWNER, shown.buttons["Approve"])
