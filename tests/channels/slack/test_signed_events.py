import http.client
import io
import json
import socket
from contextlib import closing

import pytest

from bobcrew.channels.hosting import MAX_WEBHOOK_BYTES
from support.bob import eventually
from support.services import serving
from support.services.slack import SlackEvents

pytestmark = [pytest.mark.slow, pytest.mark.parametrize("slack", [SlackEvents], indirect=True)]

CHALLENGE = json.dumps({"type": "url_verification", "challenge": "say this"}).encode()


def test_the_port_takes_signed_requests_and_nothing_else(slack, stored, caplog):
    from support.services.slack.events import signed

    def ask(body, headers=None, **where):
        return slack.run(slack.events.request(io.BytesIO(body), signed(body) if headers is None else headers, **where))

    def too_long(body, headers):
        with closing(http.client.HTTPConnection("127.0.0.1", slack.port)) as connection:
            connection.request("POST", "/slack/events", body, headers)
            return connection.getresponse().status

    with serving():
        slack.awaits_bob()
        assert ask(CHALLENGE, signed(CHALLENGE, age=280)) == (200, '{"challenge":"say this"}')
        for headers in (
            {},
            signed(CHALLENGE, age=301),
            signed(CHALLENGE, age=-360),
            signed(CHALLENGE, "another secret"),
            {**signed(CHALLENGE), "X-Slack-Signature": "v0=é"},
            *({**signed(CHALLENGE), "X-Slack-Request-Timestamp": stamp} for stamp in ("soon", "9" * 400)),
        ):
            assert ask(CHALLENGE, headers) == (401, "The signature is missing, wrong or too old.")
        assert ask(b"\xff")[0] == 401
        assert ask(CHALLENGE.ljust(MAX_WEBHOOK_BYTES))[0] == 200
        assert too_long(None, {"Content-Length": MAX_WEBHOOK_BYTES + 1}) == 413
        assert too_long(iter([b" " * (MAX_WEBHOOK_BYTES + 1)]), {}) == 413
        assert {ask(body)[0] for body in (b"", b"{", b"[]", b"payload=7", b'{"a":' * 100_000)} == {400}
        odd = (b"ssl_check=1", b'{"event":7}', b'{"type":"app_rate_limited"}', b'payload={"type":"block_actions"}')
        assert {ask(body)[0] for body in odd} == {200}
        assert [ask(b"", path=path, method="GET")[0] for path in ("/", "/api/health", "/slack/events")] == [
            404,
            404,
            405,
        ]
        assert not stored()
        slack.say(slack.owner, "cancel \ud83d\0")
        assert eventually(stored) == ["cancel ?"]
    assert caplog.text.count("check slack.signing_secret") == 1


def test_a_port_that_is_taken_is_named_and_used_once_it_is_free(slack, home, caplog):
    with socket.create_server(("127.0.0.1", slack.port)) as other, serving():
        eventually(lambda: "Choose another with the setting slack.port." in caplog.text)
        other.close()
        slack.say(slack.owner, "cancel")
        assert slack.awaits(slack.owner, "nothing to cancel")
