import json

import pytest
from pydantic import ValidationError

from bobcrew.channels.whatsapp.senders import spellings
from bobcrew.runtime.channel_settings.whatsapp import WhatsApp
from bobcrew.runtime.inbox import Message
from support.services import rows
from support.whatsapp_chat import NOTHING, chatting


@pytest.mark.parametrize(
    "written",
    [
        *(447700900001, "+44 7700 900001", "0044-7700-900001", "+44 (0) 7700.900.001", "(+44) 7700/900001"),
        *("\u202a+44\u00a07700\u2011900001\u202c", "whatsapp:+447700900001", "https://wa.me/447700900001"),
    ],
)
def test_a_number_is_read_however_it_is_written(written):
    settings = WhatsApp(allow=[written])
    assert settings.sender(settings.allow[0]) == "447700900001"


@pytest.mark.parametrize("written", ["07700 900001", "123456", "1" * 16, "@zoe", "+44 7700 900001 ext 2"])
def test_what_could_match_nobody_is_refused(written):
    with pytest.raises(ValidationError, match="with its country code"):
        WhatsApp(guests=[written])


def test_only_the_changed_numbers_of_mexico_and_brazil_have_a_second_spelling():
    assert spellings("5215512345678") == ["5215512345678", "525512345678"]
    assert spellings("553188887777") == ["553188887777", "5531988887777"]
    for phone in ("525512345678", "5531988887777", "553133334444", "447700900001"):
        assert spellings(phone) == [phone]


@pytest.mark.slow
def test_a_person_is_known_by_their_number_or_their_user_id(api, monkeypatch):
    hidden, mexican = "BR.1502576394655843aB", "5215512345678"
    monkeypatch.setenv("BOB_WHATSAPP__GUESTS", json.dumps([hidden, "+52 55 1234 5678"]))
    with chatting(api) as home:
        api.say(f"GB.9{api.owner}", "cancel")
        api.say(hidden, "cancel")
        api.say("5511999990000", "cancel", user=hidden)
        api.say(mexican, "cancel")
        api.say("US.13491208655302741918", "cancel")
        api.awaits("US.13491208655302741918", "pairing code")
        api.awaits(api.owner, NOTHING), api.awaits(hidden, NOTHING, 2), api.awaits(mexican, NOTHING)
        assert [(row.room.removeprefix("whatsapp_"), row.role) for row in rows(home, Message)] == [
            *((api.owner, "owner"), (hidden, "guest"), (hidden, "guest"), (mexican, "guest"))
        ]
