import json

import pytest

from bobcrew.channels.messaging.service import Later, Rejected, Unreachable
from bobcrew.channels.telegram import answers
from bobcrew.runtime.errors import BadInput, BobError


def said(description):
    return json.dumps({"ok": False, "description": description})


@pytest.mark.parametrize(
    ("status", "content", "kind", "words"),
    [
        (403, said("Forbidden: bot was blocked by the user"), Unreachable, "blocked"),
        (400, said("Bad Request: TOPIC_CLOSED"), Unreachable, "TOPIC_CLOSED"),
        (400, said("Bad Request: not enough rights to send text messages to the chat"), Unreachable, "rights"),
        (400, said("Bad Request: not enough rights to send photos to the chat"), Rejected, "photos"),
        (413, "<html>", Rejected, "too large"),
        (500, json.dumps({"message": "API method 'sendPhoto' is not supported."}), Rejected, "does not offer"),
        (429, "", Later, "429"),
        (401, said("Unauthorized"), BadInput, "BotFather"),
        (409, said("Conflict: terminated by other getUpdates request"), BobError, "Another program is reading"),
        (409, said("Conflict: can't use getUpdates method while webhook is active"), BobError, "deleteWebhook"),
        (502, said("Bad Gateway"), BobError, "Bad Gateway"),
        (403, "<html>A proxy says no", BobError, "not the Bot API"),
        (200, "[" * 9999, BobError, "not the Bot API"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_each_refusal_has_its_kind_and_its_words(status, content, kind, words):
    with pytest.raises(BobError, match=words) as raised:
        answers.result(status, content)
    assert raised.type is kind
