"""How much of the past a bot is shown."""

from dataclasses import replace

import pytest

from bobcrew.bots import exchanges, history, memory, roster, turn
from bobcrew.bots.history import History, Line
from bobcrew.bots.remembering import facts, search
from bobcrew.bots.scene import Scene
from bobcrew.bots.tools import ask
from bobcrew.runtime import outbox
from support.model_server import Call


@pytest.fixture
def scene(home):
    return Scene(home=home, roster=roster.load(home), room="general", origin="general")


def remembering(home, *known):
    with home.store.write() as session:
        session.add_all(facts.Fact(room="general", kind=kind, text=text) for kind, text in known)
    return replace(home, settings=home.settings.model_copy(update={"encoder": "none"}))


def shown(*texts):
    lines = [Line(at=0, id=0, bot="leader", label="Bob", text=text) for text in texts]
    return "".join(said.text for said in History(lines=lines).shown_to("leader"))


def test_only_the_newest_lines_are_read(scene):
    with scene.home.store.write() as session:
        for number in range(history.MAX_LINES + 1):
            outbox.post(session, "general", outbox.Reply(bot="leader", text=str(number)))
    assert [int(line.text) for line in history.read(scene).lines] == list(range(1, history.MAX_LINES + 1))


def test_a_line_and_the_whole_history_are_cut_at_their_sizes():
    assert shown(fits := "x" * (history.MAX_LINE_BYTES - 10)).endswith(fits)
    assert shown("x" * (history.MAX_LINE_BYTES + 100)).count("x") <= history.MAX_LINE_BYTES
    assert history.MAX_BYTES - 3000 < len(shown(*["x" * 1000] * 60)) <= history.MAX_BYTES


@pytest.mark.slow
def test_a_bot_that_is_asked_recalls_only_the_pairs_last_lines(model, scene):
    with scene.home.store.write() as session:
        for number in range(ask.RECALLED_LINES + 1):
            exchanges.add(session, "general", "leader", "coder", f"Line {number}.")
    model.script(Call({"bot": "coder", "question": "Well?"}, "ask"), "Fine.", "Done.")
    turn.take(scene, "leader", "Ask around.", str, purpose="chat", tools=["ask"])
    assert [f"Line {number}." in model.prompt(1) for number in (0, 1)] == [False, True]


def test_a_search_finds_only_so_many_memories(home):
    home = remembering(home, *((facts.FACT, f"I keep bees in hive {n}") for n in range(search.MAX_FOUND + 1)))
    assert len(search.found(home, "general", "bees")) == search.MAX_FOUND


def test_preferences_have_their_share_of_a_full_prompt(home):
    preferences = [(facts.PREFERENCE, f"I prefer {n}".ljust(90, "z")) for n in range(20)]
    home = remembering(home, *preferences, *((facts.FACT, f"I keep bees in hive {n}") for n in range(60)))
    given = sum(len(line) for line in memory.for_prompt(home, "general", "bees").splitlines() if "prefer " in line)
    assert memory.PREFERENCE_CHARACTERS - 150 < given <= memory.PREFERENCE_CHARACTERS
