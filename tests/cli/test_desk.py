"""A sprint that is started at the desk and answered from a phone, through the real `bob serve`."""

import pytest

from support.services.telegram import StrictTelegram
from support.terminal import Sitting

pytestmark = pytest.mark.slow


def test_the_phones_answer_closes_the_desks_prompt_and_both_get_the_result(bob, repo, crew, monkeypatch):
    crew.configure(checks=["test -f one"])
    crew.task("one")
    with StrictTelegram() as phone:
        for name, value in {**phone.variables, "BOB_TELEGRAM__ALLOW": phone.owner}.items():
            monkeypatch.setenv(name, value)
        bob.start("serve", "--port", "0")
        phone.say(phone.owner, "what's waiting?")
        phone.awaits(phone.owner, "No question waits")
        desk = Sitting(bob, "sprint", "run")
        desk.expect("Your answer:")
        phone.press(phone.owner, phone.awaits(phone.owner, "The checks fail on main").buttons["Continue"])
        desk.expect("settled elsewhere")
        phone.awaits(phone.owner, "has ended (done)")
        desk.expect("Verified")
        desk.ends(0)
        bob.end_started()
    assert (bob.jobs(), crew.calls, phone.faults) == (["done"], ["one"], [])
