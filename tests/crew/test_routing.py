"""The order in which a message is routed, through the command line."""

import threading

import pytest

from bobcrew.bots.roster import SIX
from bobcrew.channels.terminal import Terminal
from bobcrew.crew.classifying import verdicts
from bobcrew.runtime import outbox
from support import talk, writing
from support.inbox import left_waiting
from support.interviews import interview
from support.model_server import Refusal, by
from support.talk import speakers

pytestmark = pytest.mark.slow

CASTLE = "build a Minecraft castle with four towers"
HOUSE = "build a small oak Minecraft house with one floor"
BOOK = "I want to make a recipe book for my family"


@pytest.fixture
def book(bob, model):
    """A project whose first question, the researcher's, is open."""
    model.script(talk.project(), interview())
    return bob.say(BOOK)["room"]


def answers(bob):
    return [entry["answer"] for entry in bob("project", "log")["log"]]


def test_all_is_the_whole_crew_and_one_failure_silences_nobody(bob, model):
    model.script(*(by(bot, Refusal(400) if bot == "coder" else f"Hello from {bot}") for bot in SIX))
    greeted = bob.say("@all hello")
    assert sorted(speakers(greeted)) == sorted(set(SIX) - {"coder"})
    assert "Coder could not answer" in greeted.said
    assert bob("room", "show", "general")["members"] == ["leader"]


def test_each_reply_is_delivered_while_a_slower_bot_still_works(model, home):
    terminal, heard, first = Terminal(home, None, print), [], threading.Event()
    model.script(by("coder", lambda _: "Late" if first.wait(60) else "Never let go"), by("social", "Early"))

    def deliver():
        terminal.deliver(lambda lines: heard.extend(line.text for line in lines))
        first.set()

    terminal.send("@coder @social hi", pause=deliver)
    assert heard == ["Early", "Late"]


def test_after_a_kill_only_the_bots_that_had_not_answered_are_asked(bob, model, home):
    sent = left_waiting(home, "general", "@coder @social hi", sender="me")
    with home.store.write() as session:
        outbox.post(session, "general", outbox.Reply(bot="coder", text="Hi"), answers=sent)
    model.script(by("social", "Hey"))
    assert speakers(bob.say("cancel")) == ["coder", "social", "leader"]


def test_a_mention_wins_over_the_intent_and_an_address_is_none(bob, model):
    model.script(by("creative", "Lemon tart first."), by("leader", "Noted."))
    assert (speakers(asked := bob.say(f"@creative {BOOK}")), asked["phase"]) == (["creative"], "idle")
    assert speakers(bob.say("Hello, nice to meet you! My name is Ann, ann@coder.example")) == ["leader"]


def test_crew_is_those_who_are_relevant(bob, model):
    model.script(by("coder", "Read the traceback."))
    assert speakers(bob.say("@crew my python code crashes with a bug")) == ["coder"]


def test_an_unknown_mention_lists_the_crew(bob, model):
    assert "There is no bot @nobody. Mention one of @leader, @researcher" in bob.say("@nobody hello").said


@pytest.mark.parametrize("text", ["cancel", "@all cancel", "@coder stop", "never mind @researcher"])
def test_cancelling_comes_first(bob, book, text):
    cancelled = bob.say(text)
    assert (cancelled["phase"], cancelled["room"]) == ("idle", "general")
    assert bob("project", "status", "--room", book)["phase"] == "idle"


@pytest.mark.parametrize(
    ("text", "taken"),
    [
        ("@researcher my grandchildren", "my grandchildren"),
        ("@grannys_kitchen followers", "@grannys_kitchen followers"),
        ("maybe children?", "maybe children?"),
        ("people who stop by", "people who stop by"),
        ("I want a book for beginners", "I want a book for beginners"),
        ("$20", "$20"),
    ],
)
def test_an_answer_continues_its_flow(bob, book, text, taken):
    assert (bob.say(text)["room"], answers(bob)) == (book, [taken])


@pytest.mark.parametrize(
    ("text", "bot"), [("@social how do cookbooks sell?", "social"), ("Will it cost money?", "researcher")]
)
def test_talk_beside_a_question_is_answered_and_the_question_is_asked_again(bob, model, book, text, bot):
    model.script(by(bot, "An aside."))
    assert bob.say(text).said == "An aside.\nWho is it for?"
    assert answers(bob) == []


def test_naming_the_first_room_chats_there_and_still_answers_the_project(bob, model, book):
    model.script("Hello!")
    assert bob("say", "hello", "--room", "general")["phase"] == "idle"
    assert bob("say", "my nephews", "--room", "general")["phase"] == "discovery"
    assert answers(bob) == ["my nephews"]


def test_a_named_room_keeps_its_project_and_has_the_team_while_it_is_open(bob, model):
    model.script(talk.project(), interview())
    assert bob("say", BOOK, "--room", "kitchen")["room"] == "kitchen"
    assert "creative" in bob("room", "show", "kitchen")["members"]
    assert bob("project", "status")["phase"] == "idle"
    bob("project", "reset", "--room", "kitchen")
    assert bob("room", "show", "kitchen")["members"] == ["leader"]


@pytest.mark.parametrize(("minutes", "phase"), [(29, "discovery"), (31, "idle")])
def test_a_project_rests_after_thirty_minutes_and_a_late_answer_picks_it_up(bob, book, minutes, phase):
    bob.say("my grandchildren")
    talk.wait(bob, minutes)
    assert bob("project", "status")["phase"] == phase
    assert (bob.say("warm")["phase"], answers(bob)) == ("discovery", ["my grandchildren", "warm"])


@pytest.mark.parametrize(("minutes", "phase"), [(9, "discovery"), (11, "idle")])
def test_a_quick_flow_rests_after_ten(bob, model, minutes, phase):
    model.script(talk.clarify("How old are they?"), "Try number bingo.")
    bob.say("Fun math games for kids?")
    talk.wait(bob, minutes)
    assert bob("project", "status")["phase"] == phase
    assert bob.say("six").said == "Try number bingo."


def test_a_late_yes_builds_the_brief_that_was_kept(bob, home):
    bob.say(HOUSE)
    talk.wait(bob, 600)
    assert "house" in bob("project", "brief")["goal"]
    assert bob.say("yes")["phase"] == "review"
    talk.wait(bob, 600)
    assert "house in blue" in bob.say("make it blue").said


@pytest.mark.parametrize("room", [(), ("--room", "kitchen")])
def test_a_resting_flow_that_is_left_for_other_talk_takes_no_more_answers_until_it_is_resumed(bob, model, room):
    model.script(talk.project(), interview(), "Hello!", "Glad to hear it.")
    first = bob("say", BOOK, *room)["room"]
    talk.wait(bob, 60)
    assert "I have set aside" in bob("say", "good morning", *room).said
    assert bob("say", "I had a lovely weekend", *room).said == "Glad to hear it."
    resumed = bob("say", "where were we?", *room)
    assert (resumed["room"], resumed["phase"]) == (first, "discovery")
    assert "Who is it for?" in resumed.said


def test_progress_is_told_from_the_records_and_a_project_is_resumed_by_name(bob, book):
    assert "Who is it for?" in bob.say("how's it going?").said
    assert bob.say(CASTLE)["room"] != book
    assert "Questions answered so far: 0" in bob.say("how is the recipe book coming along?").said
    assert bob.say("let's get back to the recipe book")["room"] == book
    assert answers(bob) == []


def test_a_new_question_replaces_a_quick_flow_and_a_clear_one_is_answered_at_once(bob, model):
    model.script(talk.clarify("How old are they?"), "Lima.")
    answered = bob.say("Fun math games for kids?", "What is the capital of Peru?")
    assert (answered.said, answered["phase"]) == ("Lima.", "idle")


def test_the_daily_cap_stops_a_flow_and_plain_words_raise_it(bob, model, monkeypatch):
    monkeypatch.setenv("BOB_DAILY_TOKENS", "1000")
    model.script(talk.clarify())
    assert 'say "raise the cap"' in bob.say("Fun math games for kids?", code=3)["error"]
    model.script("Try number bingo.")
    assert bob.say("ok, raise the cap").said.endswith("Try number bingo.")


def test_with_no_model_an_unsure_message_gets_a_question(bob):
    asked = bob.say("qwrt zxcv plmk")
    assert "I am not sure what you are after" in asked.said
    assert "needs a model" in bob.say("1").said
    assert bob.say("qwrt zxcv plmk", CASTLE)["intent"] == "build"


def test_a_failed_decision_keeps_the_request(bob, model):
    model.script(Refusal(400))
    assert "try again" in bob.say(BOOK, code=1)["error"]
    model.script(talk.project(), interview())
    assert "Who is it for?" in bob.say("try again").said


def test_the_work_log_says_why(bob, model, book):
    assert "build, read by the encoder" in bob.text("room", "log", "general").out
    assert f"opened the room {book}" in bob.text("room", "log", "general").out


def test_another_document_is_a_new_request_and_a_closed_one_can_still_be_had_as_word(bob, model):
    model.script(talk.project(specialists=["creative"]), *writing.email())
    first = bob("say", "Write a letter to my landlord about the tap", "--yes")["room"]
    model.script(talk.project(), interview())
    assert bob.say("Make a recipe book of my favourite soups")["room"] not in (first, "general")
    bob.say("cancel")
    assert bob("say", "Can I have the letter as Word too?", "--yes").file(".docx").exists()
    assert "about the tap" in bob.text("room", "show", "general").out


def test_the_question_of_which_workshop_traps_nobody(bob):
    assert bob.say("build a tower defence game")["options"] == ["minecraft", "software"]
    assert bob.say("Fun math games for kids?")["intent"] == "research"


@pytest.mark.parametrize("text", ["on survival", "place it", "brick please", "don't place it"])
def test_a_few_words_that_the_head_does_not_know_are_a_change(home, text):
    assert verdicts.read(home, text).meaning == "change"
