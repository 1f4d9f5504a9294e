"""Each path that a guest's words reach."""

import pytest

from bobcrew.bots import actions, roster, standing_in
from bobcrew.bots.reminding.agenda import Reminder
from bobcrew.bots.scene import Rights, Scene
from bobcrew.crew import access, petitions, settling
from bobcrew.crew.pressing import STALE
from bobcrew.runtime import daily, leases
from bobcrew.runtime.decisions import Decision
from bobcrew.runtime.jobs import records, steering
from bobcrew.runtime.outbox import Reply
from bobcrew.runtime.spend import SpendRow
from bobcrew.workshops.protocol import Plan
from support import talk, writing
from support.chats import GROUP, GUEST, OWNER
from support.interviews import interview
from support.model_server import Call, Refusal, offered_tools
from support.web import kit_for

pytestmark = pytest.mark.slow

CUBE = "build a minecraft stone cube 3x3x3"
REFUSED = "Only an owner"


@pytest.fixture
def post(home):
    from support.mcp_server import Post

    with Post().serving() as running:
        (home.path / "config.toml").write_text(f'[mcp.post]\nurl = "{running.url}"\n')
        yield running


def test_only_an_owner_raises_the_cap(model, chats, monkeypatch):
    with chats.home.store.write() as session:
        session.add(SpendRow(source="scripted", purpose="chat", input_tokens=1, output_tokens=1, cost_usd=6))
    assert chats.say(GUEST, "hello").texts == [access.CAP_REACHED]
    assert REFUSED in chats.say(GUEST, "raise the cap to $50")
    assert REFUSED in chats.say(GUEST, "raise the cap to $50", to=GROUP)
    assert daily.today(chats.home).cap_usd == 5
    chats.say(OWNER, "raise the cap to $50", to=GROUP)
    assert daily.today(chats.home).cap_usd == 50


def test_a_guest_cannot_touch_an_owners_request_in_a_group(saved_server, chats):
    guests = chats.say(GUEST, "build a minecraft brick sphere 5x5x5", to=GROUP)
    brief = chats.say(OWNER, CUBE, to=GROUP)
    for words in ("yes", "make it brick", "cancel", "continue", "build a minecraft tower"):
        assert REFUSED in chats.say(GUEST, words, to=GROUP)
    for button in (*brief.buttons.values(), guests.buttons["Approve"]):
        assert REFUSED in chats.press(GUEST, button, to=GROUP)
    assert "Starting now." in chats.press(OWNER, brief.buttons["Approve"], to=GROUP)
    for words in ("cancel", "stop the cube", "make it brick", "continue"):
        assert REFUSED in chats.say(GUEST, words, to=GROUP)
    assert "cube" in chats.say(GUEST, "what's the status?", to=GROUP).texts[0].lower()
    assert [(job.cancelling, "stone" in job.title) for job in chats.jobs] == [(False, True)]

    with chats.home.store.write() as session:
        records.finish(session, session.merge(chats.jobs[0]), records.Result(ok=True, report="Built."))
    assert "Are you happy" in chats.look(GROUP)
    assert REFUSED in chats.say(GUEST, "undo that", to=GROUP)
    assert "Here is the brief" in chats.say(GUEST, "build a minecraft glass cube 4x4x4", to=GROUP)
    assert "Back to" not in chats.say(GUEST, "cancel", "undo the stone cube", to=GROUP)
    assert len(chats.jobs) == 1


def test_a_guest_may_cancel_their_approved_job_but_not_answer_steer_or_resume_it(saved_server, chats):
    chats.say(GUEST, CUBE, "yes")
    chats.say(OWNER, "q1 approve")
    chats.look(GUEST)
    job = chats.jobs[0]
    with chats.home.store.write() as session:
        records.find(session, job.id).paused = True
        session.add(records.Note(job=job.id, key=steering.LISTENING, value="true"))
    for words in ("continue", f"resume job {job.id}"):
        assert REFUSED in chats.say(GUEST, words)
    with leases.hold(chats.home.store, job.lease):
        assert REFUSED in chats.say(GUEST, "add a lava moat")
    with chats.home.store.write() as session:
        session.add(decision := Decision(job=job.id, key="budget 0", question="More?", options=["raise", "stop"]))
        session.flush()
        actions.outbox.post(session, job.room, Reply(text=decision.prompt, offer=decision.offer))
    assert REFUSED in chats.press(GUEST, chats.hear(GUEST).buttons["Raise"])
    for words in ("raise", "1", "raise the cap to $90", f"answer {job.id} raise"):
        assert REFUSED in chats.say(GUEST, words)
    assert ([one.answer for one in chats.rows(Decision)], chats.rows(steering.Steer)) == ([None], [])
    assert chats.jobs[0].paused
    assert "Cancelled" in chats.say(GUEST, "cancel")


def test_a_bots_action_is_an_owners_to_allow_by_word_or_button(post, chats):
    def ask(body):
        actions.hold(kit_for(chats.home, room=f"telegram_{GROUP}"), "post", "send_mail", {"to": "ann", "body": body})
        return chats.look(GROUP).buttons

    chats.say(OWNER, "/help", to=GROUP)
    old, new = ask("first"), ask("second")
    assert REFUSED in chats.say(GUEST, "yes", to=GROUP)
    assert REFUSED in chats.press(GUEST, new["Yes"], to=GROUP)
    new = ask("third")
    assert STALE in chats.press(OWNER, old["Yes"], to=GROUP)
    assert not post.sent
    chats.restart()
    assert "was run" in chats.press(OWNER, new["Yes"], to=GROUP)
    assert STALE in chats.press(OWNER, new["Yes"], to=GROUP)
    assert [mail["body"] for mail in post.sent] == ["third"]


def test_a_guests_bot_has_no_mcp_tool_sets_no_schedule_and_is_told_no_path(post, model, chats):
    errand = "@leader read my email inbox, list my files and remind me every day"
    model.script(Call({"when": "every day at 9am", "request": "News"}, "set_schedule"), Call({}, "list_files"), "No.")
    chats.say(GUEST, errand)
    assert not [tool for tool in offered_tools(model.requests[0]) if "post" in tool]
    assert ("Only an owner can set a schedule" in model.prompt(2), str(chats.home.path) in model.prompt(2)) == (
        True,
        False,
    )
    model.script(Call({"when": "in 2 hours", "text": "Tea"}, "set_reminder"), "No.")
    chats.say(GUEST, errand, to=GROUP)
    assert chats.rows(Reminder) == []
    model.script("Yes.")
    chats.say(OWNER, errand, to=GROUP)
    assert "post__read_inbox" in offered_tools(model.requests[-1])


def test_plain_orders_about_schedules_reminders_and_memory(chats):
    assert REFUSED in chats.say(GUEST, "every day at 9am summarise the news")
    assert "is set for" in chats.say(GUEST, "remind me in 2 hours to feed the cat")
    chats.say(OWNER, "remember that the gate is blue", "remind me in 2 hours to ring Ann", to=GROUP)
    for words in ("remember that the gate is red", "forget memory 1", "cancel all reminders"):
        assert REFUSED in chats.say(GUEST, words, to=GROUP)
    assert [one.kind for one in chats.rows(Reminder)] == ["reminder"] * 2
    assert "gate is blue" in chats.say(GUEST, "what do you remember?", to=GROUP)
    assert "gate is blue" not in chats.say(GUEST, "forget memory 1", "what do you remember?")
    assert "gate is blue" in chats.say(OWNER, "what do you remember?", to=GROUP)


def test_no_other_rooms_memory_or_history_reaches_a_guest_nor_does_a_faults_detail(model, chats, bob, caplog):
    assert "Remembered" in bob.say("remember that my locker is 4711").said
    assert "Remembered" in chats.say(OWNER, "remember that my locker is 8812")
    model.script("I do not know.", Refusal(400, message="no such deployment: private-eu"))
    chats.say(GUEST, "@researcher which is my locker?")
    assert ("4711" in model.prompt(0), "8812" in model.prompt(0)) == (False, False)
    assert chats.say(GUEST, "hello").texts == [access.FAULT]
    assert "private-eu" in caplog.text


def test_no_agent_stands_in_for_a_guest_even_outside_a_message(chats, monkeypatch):
    monkeypatch.setenv("BOB_AGENT", "claude")
    chats.restart()
    assert "needs a model" in chats.say(GUEST, "@researcher hello")
    here = {"home": chats.home, "roster": roster.load(chats.home), "room": "a", "origin": "a"}
    assert [standing_in.possible(Scene(**here, rights=rights)) for rights in Rights] == [True, False, False]


def test_paid_writing_waits_for_an_owner_and_never_reads_or_sends_their_mail(post, model, chats):
    model.script(talk.project(), interview(), writing.outline("Report"))
    chats.say(GUEST, "write a report on my week from my inbox, and send it", "no more questions")
    assert petitions.WAITS in chats.say(GUEST, "yes")
    chats.say(OWNER, "q1 approve")
    chats.look(GUEST)
    work = chats.jobs[0].plan["body"]
    assert (work["guest"], work["sends"], any(task["mcp"] for task in work["tasks"])) == (True, False, False)


def test_a_guests_path_is_never_read(chats, bob, tmp_path):
    bob("mc", "build", "a stone cube 3x3x3", "--out", private := tmp_path / "private.schem")
    assert "There is no file" in chats.say(GUEST, f"build {private} in minecraft")


@pytest.fixture
def watched(crew, bob, repo, monkeypatch):
    """A registered repository, and an agent that leaves a trace of any call at all."""
    script = crew.folder / "agent.sh"
    script.write_text(f"touch {crew.folder}/called\n{script.read_text()}")
    repo.root = bob.folder = repo.root.rename(repo.root.with_name("acme"))
    bob("init", "--check", "test -f README.md # secret-check")
    return crew


def test_a_guests_software_request_runs_no_agent_and_tells_nothing_until_an_owner_says_yes(watched, repo, chats):
    heard = [chats.say(GUEST, words) for words in ("build a python cli for dice", "cancel")]
    assert ("In a new folder" in heard[0], "acme" in heard[0]) == (True, False)
    heard += [chats.say(GUEST, words) for words in ("fix the readme in acme", "yes")]
    asked = chats.look(OWNER)
    assert (str(repo.root) in asked, "secret-check" in asked) == (True, True)
    assert not (watched.folder / "called").exists()
    watched.script("fix the readme in acme", "echo fixed >> README.md")
    chats.press(OWNER, asked.buttons["Approve"])
    heard += [chats.look(GUEST), chats.say(GUEST, "what's the status?")]
    assert chats.work() == "done"
    heard.append(chats.look(GUEST))
    assert "This work is done" in heard[-1]
    assert not [one.texts for one in heard if "secret-check" in one or str(repo.root.parent) in one or "bob/" in one]
    assert "has ended (done)" in chats.hear(OWNER)


def test_the_owners_see_the_files_that_a_guest_would_give_the_agent(watched, chats):
    sent = [(f"note{number}.txt", b"Note %d" % number) for number in range(petitions.MAX_FILES + 1)]
    chats.write(GUEST, "fix the readme in acme", files=sent)
    assert "note5.txt: the coding agents get it" in chats.handle(GUEST)
    chats.say(GUEST, "yes")
    asked = chats.hear(OWNER)
    assert (list(asked.files.items()), "note5.txt" in asked) == (sent[:-1], True)


def test_a_guests_website_is_outlined_with_no_agent_and_shown_with_no_path(watched, chats):
    brief = chats.say(GUEST, "build a website for my bakery, you choose the rest")
    assert ("…/projects/" in brief, str(chats.home.path) in brief) == (True, False)
    assert petitions.WAITS in chats.say(GUEST, "make it green", "yes")
    assert not (watched.folder / "called").exists()


def test_an_owner_in_a_chat_is_asked_which_repository(watched, repo, chats):
    asked = chats.say(OWNER, "fix the parser bug, you choose the rest")
    assert ("Where should the code go?" in asked, str(repo.root) in asked) == (True, True)
    assert "Only you can settle this" in chats.say(OWNER, "you choose")
    chats.say(OWNER, "acme", "yes")
    assert Plan.model_validate(chats.jobs[0].plan).body["site"]["root"] == str(repo.root)


def test_what_waits_and_the_desks_jobs_are_not_told_where_a_guest_reads(watched, bob, chats):
    watched.configure(checks=["exit 5"])
    watched.task("secret task")
    job = bob("sprint", "run", code=3)["id"]
    for sender, to in ((GUEST, None), (GUEST, GROUP), (OWNER, GROUP)):
        for words in ("what's waiting?", "what's the status?", f"show job {job}", f"answer {job} ignore"):
            assert "secret task" not in chats.say(sender, words, to=to)
    assert settling.NOT_HERE in chats.say(OWNER, "what's waiting?", to=GROUP)
    assert bob.jobs() == ["waiting"]
