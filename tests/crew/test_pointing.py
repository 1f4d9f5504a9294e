import pytest
from hypothesis import given
from hypothesis import strategies as st

from bobcrew.crew import educating, pointing
from bobcrew.runtime.asking import Option
from bobcrew.workshops.waiting import Kind, Wait

DIRECTION = Wait(
    id="q3",
    kind=Kind.QUESTION,
    text="What comes first: pay technical debt, or add a feature? You can also describe the feature.",
    options=[Option(name="debt"), Option(name="feature")],
)


def test_an_option_is_named_alone_or_in_the_words_of_the_question():
    def named(text):
        return [option for _, option in pointing.offering([DIRECTION], text)]

    assert all(named(text) == ["debt"] for text in ("debt", "Debt, please.", "let's pay off the debt first"))
    assert named("add a new feature") == ["feature"]
    others = ("1", "debt?", "no debt", "debt or feature", "describe the feature", "add a feature flag", "explain debt")
    assert [text for text in others if named(text)] == []


@pytest.mark.parametrize(
    ("words", "named"), [(pointing.MAX_PHRASE_WORDS, True), (pointing.MAX_PHRASE_WORDS + 1, False)]
)
def test_a_longer_phrase_is_a_message(words, named):
    phrase = " ".join(["pay"] * (words - 1) + ["debt"])
    assert bool(pointing.offering([DIRECTION], phrase)) is named


def test_a_question_is_named_by_its_id():
    for text in ("q3 debt", "Q3: debt", "answer q3: debt", "answer q3 with debt", "q3, debt"):
        said = pointing.addressed(text)
        assert (said.id, said.reply) == ("q3", "debt")
    assert not pointing.addressed("Q3 sales are down").likely
    assert [pointing.addressed(text) for text in ("q3", "q3x debt", "the q3 debt")] == [None] * 3


def test_asking_what_waits_takes_the_whole_message():
    asks = ("what's waiting?", "What is waiting for me", "anything pending?", "any open questions?", "what waits")
    assert all(map(pointing.asks_what_waits, asks))
    assert not any(map(pointing.asks_what_waits, ("what is waiting for godot about", "build a waiting room")))


def test_educational_mode_is_switched_by_whole_messages():
    on = ("explain each step", "Teach me as you go.", "turn on educational mode", "can you explain what you're doing")
    on += (
        "please explain each step as you go",
        "I'm new to this, explain each step from now on",
        "educational mode on",
    )
    off = ("stop explaining", "turn educational mode off", "ok, no need to explain any more", "educational mode off")
    neither = ("explain photosynthesis", "teach me French", "explain each step of mitosis", "what is educational mode")
    assert [text for text in on if not (educating.wish_in(text) and educating.wish_in(text).on)] == []
    assert [text for text in off if not educating.wish_in(text) or educating.wish_in(text).on] == []
    assert [text for text in (*neither, "explain", "stop", "explain it") if educating.wish_in(text)] == []


@given(st.text("debt fau:?,.!\n\t1é👍", min_size=1).map(str.strip).filter(bool))
def test_the_words_after_an_id_are_kept_as_they_are(reply):
    assert pointing.addressed(f"q12: {reply}").reply == reply
    assert all(option in ("debt", "feature") for _, option in pointing.offering([DIRECTION], reply))
