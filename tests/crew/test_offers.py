import pytest

from bobcrew.crew import offers
from bobcrew.crew.flow import Flow, Phase
from bobcrew.crew.pressing import STALE
from bobcrew.runtime.decisions import Decision
from bobcrew.runtime.jobs.context import Suspended
from bobcrew.runtime.jobs.custody import taken_up
from bobcrew.workshops.protocol import Question
from support.chats import GROUP, GUEST, OWNER

CUBE = "build a minecraft stone cube 3x3x3"


@pytest.mark.parametrize(
    ("count", "length", "offered"),
    [
        (1, 1, False),
        (offers.MAX_OPTIONS, offers.MAX_LABEL_CHARACTERS, True),
        (offers.MAX_OPTIONS + 1, 1, False),
        (2, offers.MAX_LABEL_CHARACTERS + 1, False),
    ],
)
def test_a_question_has_buttons_for_a_few_short_options(count, length, offered):
    question = Question(key="k", text="Which?", options=tuple(str(n) * length for n in range(count)), default="0")
    offer = offers.of(Flow(phase=Phase.DISCOVERY, queue=(question,)))
    assert (offer and offer.choices) == ((*question.options, offers.YOU_CHOOSE) if offered else None)


@pytest.mark.slow
def test_a_questions_button_answers_only_that_question_and_only_for_its_asker(chats):
    asked = chats.say(OWNER, "build a robot", to=GROUP)
    assert list(asked.buttons) == ["minecraft", "software"]
    assert "Only an owner" in chats.press(GUEST, asked.buttons["software"], to=GROUP)
    assert "Which shall it be?" in chats.press(OWNER, asked.buttons["minecraft"], to=GROUP)
    assert STALE in chats.press(OWNER, asked.buttons["software"], to=GROUP)


@pytest.mark.slow
def test_a_brief_that_is_asked_about_again_has_its_buttons_again(chats):
    chats.say(OWNER, CUBE)
    for words in ("hmm", "what's the status?", "remember that the gate is blue", "continue"):
        assert list((again := chats.say(OWNER, words)).buttons) == ["Approve", "Change", "Cancel"]
    assert "What should be different?" in chats.press(OWNER, again.buttons["Change"])
    assert "Cancelled" in chats.press(OWNER, chats.say(OWNER, "make it brick").buttons["Cancel"])


@pytest.mark.slow
def test_a_jobs_button_answers_only_the_question_that_it_came_with(chats):
    def ask(key):
        with taken_up(chats.home, chats.jobs[0].id) as context, pytest.raises(Suspended):
            context.decide(key, "Go ahead?", ["yes", "no"])
        return chats.look(OWNER)

    chats.say(OWNER, CUBE, "yes")
    chats.look(OWNER)
    first = ask("first")
    assert (len(first), list(first.buttons)) == (1, ["Yes", "No"])
    assert "has your answer" in chats.say(OWNER, "no")
    second = ask("second")
    assert STALE in chats.press(OWNER, first.buttons["Yes"])
    assert "has your answer" in chats.press(OWNER, second.buttons["Yes"])
    assert {one.key: one.answer for one in chats.rows(Decision)} == {"first": "no", "second": "yes"}
