import pytest
from hypothesis import given
from hypothesis import strategies as st

from bobcrew.workshops.software.learning.phrases import LONGEST_SENTENCE, WRAPPED_LINE, read

HINTS = {
    "smaller milestones": ["smaller milestones"],
    "Please keep the milestones small.": ["smaller milestones"],
    "The last change was fine, but the sprints are way too long!": ["smaller milestones"],
    "The milestones were too big, please make them smaller": ["smaller milestones"],
    "keep it to 2 agents going forward": ["at most 2 agents at a time"],
    "I'd like bigger sprints next time": ["larger milestones"],
    "no more than four tasks per milestone": ["at most 4 tasks per milestone"],
    "milestones of 3 tasks": ["3 tasks per milestone"],
    "50 tasks per sprint": ["12 tasks per milestone"],
    "at most 2 agents": ["at most 2 agents at a time"],
    "Don\N{RIGHT SINGLE QUOTATION MARK}t run more than two agents at once": ["at most 2 agents at a time"],
    "one at a time": ["1 agent at a time"],
    "Too many conflicts, one at a time please": ["1 agent at a time"],
    "Could you run the tasks one at a time?": ["1 agent at a time"],
    "don't run tasks in parallel": ["1 agent at a time"],
    "use 5 agents": ["5 agents at a time"],
    "use 500 agents": ["32 agents at a time"],
    "there were too many agents": ["fewer agents"],
    "more parallelism": ["more agents"],
    "I prefer pairing": ["prefer pairing"],
    "I'd rather pair": ["prefer pairing"],
    "I prefer sprints to pairing": ["prefer sprints"],
    "I don't like pairing": ["prefer sprints"],
    "I'd rather not pair": ["prefer sprints"],
    "this is a big legacy codebase": ["this is a large codebase"],
    "It's a huge, old repo, so use fewer agents": ["this is a large codebase", "fewer agents"],
    "smaller milestones and one at a time": ["smaller milestones", "1 agent at a time"],
    "Not bigger milestones but smaller milestones": ["smaller milestones"],
    "More agents. No wait. Fewer agents.": ["fewer agents"],
    "\ufeff## Approach\r\n\r\n- **At\u00a0most 2 agents**\r\n": ["at most 2 agents at a time"],
}
ORDINARY = [
    "I don't want smaller milestones",
    "do not use smaller milestones and more agents",
    "not one at a time",
    "this is not a big codebase",
    "I never said I prefer pairing",
    "The app shows the cards one at a time",
    "Copy the files, one at a time",
    "A focus app: one task at a time",
    "Bluetooth pairing is broken",
    "I want pairing codes to expire",
    "The call centre has at most 2 agents on duty",
    "Show smaller milestones on the timeline",
    "If it conflicts, use fewer agents",
    "Should I use more agents?",
    "smaller milestones?",
    "0 agents",
    "",
]


def test_hints_are_read_and_their_own_words_read_the_same():
    for text, meant in HINTS.items():
        assert [str(hint) for hint in read(text)] == meant, text
        assert read(". ".join(meant)) == read(text)


def test_an_ordinary_or_denying_sentence_is_no_hint():
    assert [text for text in ORDINARY if read(text)] == []


@pytest.mark.parametrize(("more", "found"), [(0, 1), (1, 0)])
def test_a_very_long_sentence_is_passed_over(more, found):
    assert len(read(", fewer agents".rjust(LONGEST_SENTENCE + more, "x"))) == found


@pytest.mark.parametrize(("length", "found"), [(WRAPPED_LINE - 1, 1), (WRAPPED_LINE, 0)])
def test_the_rest_of_a_wrapped_sentence_is_no_hint(length, found):
    assert len(read("The app shows its cards".rjust(length, "x") + "\r\none at a time.")) == found


@given(st.lists(st.sampled_from([*" ".join(HINTS).split(), ",", ".", "\n", "?", "0", "\u0663", "\0"]), max_size=8))
def test_any_words_give_at_most_one_sound_hint_on_each_subject(words):
    hints = read(" ".join(words))
    assert len({hint.subject for hint in hints}) == len(hints)
    assert all(read(str(hint)) == [hint] for hint in hints)
