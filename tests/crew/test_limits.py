import pytest

from bobcrew.crew import exploring, projects, quick, rooms, work_report
from bobcrew.crew.classifying import head
from bobcrew.crew.flow import Flow, Phase
from bobcrew.runtime.inbox import Message
from bobcrew.workshops.protocol import Request
from support import talk
from support.interviews import interview


def test_a_quick_flow_asks_only_so_many_questions():
    asked = quick.asking(Flow(phase=Phase.DISCOVERY), [f"Point {n}?" for n in range(quick.MAX_QUESTIONS + 1)], "leader")
    assert len(asked.flow.queue) == quick.MAX_QUESTIONS


@pytest.mark.slow
def test_only_so_many_options_are_compared(bob, model):
    options = [talk.OPTIONS[0] | {"name": f"Way {number}"} for number in range(exploring.MOST_OPTIONS + 1)]
    model.script(interview(), talk.comparison(*options))
    said = bob.say("Can I make money from gardening and photography?", "just get on with it").said
    assert [option["name"] in said for option in options[-2:]] == [True, False]


def test_only_the_latest_projects_are_searched(home, monkeypatch):
    monkeypatch.setattr(projects, "MAX_SEARCHED", 2)
    flow = Flow(request=Request(text="A book")).model_dump(mode="json")
    with home.store.write() as session:
        session.add_all(rooms.Room(id=f"p{n}", origin="general", flow=flow, updated=n) for n in (1, 2, 3))
        assert [one.room for one in projects.of(session, "general")] == ["p3", "p2"]


def test_the_work_log_quotes_the_start_of_a_message(home):
    fits = "x" * work_report.QUOTED_CHARACTERS
    with home.store.write() as session:
        session.add_all(Message(room="a", sender="me", role="owner", yes=False, text=t) for t in (fits, f"{fits}x"))
    assert [event.text for event in work_report.read(home.store, ["a"], 9).events] == [fits, f"{fits}…"]


def test_a_long_message_is_classified_by_its_two_ends():
    half = "a" * (head.MAX_CHARACTERS // 2)
    assert ["?" in head._tidied(f"{half[more:]}?{half}") for more in (1, 0)] == [True, False]
