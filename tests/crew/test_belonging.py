"""Messages among homes that share one PostgreSQL."""

import pytest

from bobcrew.bots.reminding.agenda import REMINDER, Reminder
from bobcrew.channels.switchboard import Switchboard
from bobcrew.crew import belonging, errands, rooms, turns
from bobcrew.crew.flow import Flow, Move, Phase, briefed
from bobcrew.runtime import leases
from bobcrew.runtime.errors import Busy
from bobcrew.runtime.home import Fresh, open_home
from bobcrew.runtime.inbox import OWNER, Message
from bobcrew.runtime.jobs.enrolment import Enrolment
from bobcrew.workshops.protocol import Request
from support import chores

pytestmark = pytest.mark.slow


@pytest.fixture
def other(postgres, bob, tmp_path, monkeypatch):
    chores.install(tmp_path, monkeypatch)
    yield (other := open_home(tmp_path / "other"))
    other.store.close()


def served(home, room, text, folder=None):
    message = Message(room=room, channel="web", sender="web", role=OWNER, text=text, yes=False, folder=folder)
    message.home = home.id
    with home.store.write() as session:
        rooms.admit(session, message)


def waiting(home):
    return Switchboard(home)._waiting()


def start_worker(home):
    worker = Enrolment(fresh=Fresh(home), places=1, verdicts=None)
    worker.enter()
    return leases.take(home.store, worker.lease)


def test_another_home_steps_in_only_for_one_that_is_down_and_never_with_its_folder(other, home, tmp_path):
    served(other, "talk", "status")
    served(other, "code", "status", folder=str(tmp_path))
    up = start_worker(other)
    assert (waiting(home), waiting(other)) == ([], ["talk", "code"])
    up.release()
    assert waiting(home) == ["talk"]
    for room in ("talk", "code"):
        with turns.turn(home, room) as turn:
            turn.handle_inbox()
    assert waiting(other) == ["code"]


def test_a_brief_about_a_folder_is_approved_only_on_its_machine(other, bob, home, monkeypatch):
    assert bob("say", "build a chore", "--room", "desk")["phase"] == "approval"
    with monkeypatch.context() as elsewhere:
        elsewhere.setenv("BOB_HOME", str(other.path))
        assert "approved only from there" in bob("say", "yes", "--room", "desk", code=3)["error"]
    served(home, "desk", "yes")
    assert (bob.jobs(), waiting(other), waiting(home)) == ([], [], ["desk"])
    bob("say", "status", "--room", "desk")
    assert len(bob.jobs()) == 1


def test_a_brief_about_a_folder_is_changed_only_on_its_machine(other, bob, monkeypatch):
    bob("say", "build a chore", "--room", "desk")
    with monkeypatch.context() as elsewhere:
        elsewhere.setenv("BOB_HOME", str(other.path))
        for words in ("make the chore shorter", "yes"):
            assert "changed or approved only from there" in bob("say", words, "--room", "desk", code=3)["error"]
    assert (bob("say", "make the chore longer", "--room", "desk")["phase"], bob.jobs()) == ("approval", [])
    bob("say", "yes", "--room", "desk")
    assert len(bob.jobs()) == 1


def test_a_request_from_a_folder_gets_its_first_brief_only_on_its_machine(other, home, tmp_path):
    with home.store.write() as session:
        asked = Flow(phase=Phase.DISCOVERY, request=Request(text="a chore", folder=tmp_path))
        asked = belonging.marked(session, home, "desk", Move(asked)).flow
        shown = briefed(asked, chores.plan("a chore"))
        with pytest.raises(Busy, match="only from there"):
            belonging.marked(session, other, "desk", shown)
        assert belonging.marked(session, home, "desk", shown).flow.planned_in == home.id


def test_a_reminder_is_left_to_its_rooms_home_while_that_has_a_worker(other, home):
    served(other, "talk", "hello")
    with home.store.write() as session:
        session.add(Reminder(id=1, room="talk", kind=REMINDER, text="rest", due=1.0))
    up = start_worker(other)
    assert (errands.ERRANDS.due(home), errands.ERRANDS.due(other)) == ([], ["fire 1 1.0"])
    up.release()
    assert errands.ERRANDS.due(home) == ["fire 1 1.0"]
