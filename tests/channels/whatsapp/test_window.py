import pytest

from bobcrew.runtime.inbox import Message
from bobcrew.runtime.outbox import OutboxRow
from support.bob import eventually
from support.services import rows, serving
from support.services.whatsapp import DAY
from support.whatsapp_chat import HELP, at_rest, chatting, held, post, silent_for, texts
from support.whatsapp_rules import Refusal

pytestmark = pytest.mark.slow


def test_past_24_hours_replies_wait_and_the_template_goes_once_for_each_closed_window(api, monkeypatch):
    monkeypatch.setenv("BOB_WHATSAPP__TEMPLATE", api.template)
    with chatting(api) as home:
        silent_for(home, DAY - 60)
        post(home, "in time")
        at_rest(api, home)
        silent_for(home, DAY + 1)
        post(home, "first", "second")
        assert "was sent" in held(home)
    with serving() as home:
        # It lifts the hold, but is too old to open the window.
        eventually(lambda: api.call(api.body(api.change(api.message(api.owner, "video", {}, ago=DAY + 0.5)))))
        held(home)
        assert (texts(api), api.templates) == (["in time"], [api.owner])
        api.send(api.owner, "button", {"text": "/help", "payload": "Show me"})
        api.awaits(api.owner, HELP, 2)
        at_rest(api, home)
        assert [one[:7] for one in texts(api)] == ["in time", "first", "second", "I canno", HELP[:7]]
        api.refusals.append(Refusal(131047, "More than 24 hours have passed"))
        post(home, "third")
        held(home)
        assert (api.templates, len(texts(api))) == ([api.owner] * 2, 5)


@pytest.mark.parametrize(("template", "told"), [("", "whatsapp.template"), ("missing", "must be approved")])
def test_without_a_template_that_works_the_doctor_says_why_replies_wait(api, bob, monkeypatch, template, told):
    from bobcrew.channels import checkups

    monkeypatch.setenv("BOB_WHATSAPP__TEMPLATE", template)
    with chatting(api) as home:
        silent_for(home, DAY + 1)
        post(home, "news")
        held(home)
        (finding,) = checkups.examine(home)
        assert (told in str(finding), "24 hours" in str(finding), texts(api)) == (True, True, [])
        api.say(api.owner, "/help")
        api.awaits(api.owner, "news")


def test_replies_that_were_accepted_and_fail_while_bob_is_down_go_out_once_the_person_writes(api, monkeypatch):
    monkeypatch.setenv("BOB_WHATSAPP__TEMPLATE", api.template)
    with chatting(api) as home:
        api.calling, api.wrote[api.owner] = False, 0
        post(home, "first", "second", "third")
        eventually(lambda: all(row.delivered for row in rows(home, OutboxRow)))
    failures = list(api.calls)
    api.calls.reverse()
    with serving() as home:
        api.calling = True
        held(home)
        eventually(lambda: not api.calls)
        assert (texts(api), api.templates) == ([], [api.owner])
        api.say(api.owner, "/help")
        api.awaits(api.owner, HELP, 2)
        assert [api.call(body)[0] for body in failures] == [200] * 3
        at_rest(api, home)
    assert (texts(api)[:-1], api.templates) == (["first", "second", "third"], [api.owner])


def test_a_yes_to_the_template_does_not_approve_a_brief_that_never_arrived(api):
    with chatting(api) as home:
        asking = api.message(api.owner, "text", {"body": "build a small minecraft well, you choose the rest"})
        api.wrote[api.owner] = 0
        api.call(api.body(api.change(asking)))
        held(home)
        eventually(lambda: all(row.handled for row in rows(home, Message)) and not api.calls)
        api.say(api.owner, "yes")
        api.awaits(api.owner, "Shall I go ahead?")
        assert [row.seen_plan for row in rows(home, Message) if row.text == "yes"] == [None]
