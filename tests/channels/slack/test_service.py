"""Logging in, sending and files."""

import json

import pytest

from bobcrew.channels.messaging.service import Button, File, Later, Parcel, Rejected, Unreachable
from bobcrew.channels.slack.guide import GUIDE, MANIFEST
from bobcrew.channels.slack.payloads import Upload
from bobcrew.crew.chats import Chat
from bobcrew.runtime.errors import BadInput, BobError
from support.services.slack import app

pytestmark = pytest.mark.slow

PAGE = {"text": "<html>Sign in</html>", "content_type": "text/html"}


def answer(**fields):
    return {"text": json.dumps(fields), "content_type": "application/json"}


async def identity(service):
    return service.identity


@pytest.fixture
def send(slack, logged_in):
    slack.messages["D0OLGA"] = []
    return lambda **parts: logged_in(lambda one: one.send(Chat(id="D0OLGA", thread={}), Parcel(key="1", **parts)))


@pytest.fixture
def fetch(logged_in):
    from bobcrew.channels.slack import files

    return lambda file, most=100: logged_in(lambda one: files.attachment(one.api, Upload(**file)).fetch(most))


def test_the_guide_sets_slack_up(slack, bob, monkeypatch):
    assert json.JSONDecoder().raw_decode(GUIDE.before, GUIDE.before.index("{"))[0] == MANIFEST
    assert "@bob in Builders" in bob.text("channel", "add", "slack").out
    assert not slack.events.opened


@pytest.mark.parametrize(
    ("setting", "value", "words"),
    [
        ("TOKEN", "", "slack.token is not set"),
        ("APP_TOKEN", "", "slack.app_token for Socket Mode, or slack.signing_secret"),
        ("TOKEN", "xoxb-wrong", r"does not accept slack.token \(invalid_auth\)"),
        ("TOKEN", "xoxp-a-persons", "slack.token is not a bot's"),
        ("APP_TOKEN", app.TOKEN, r"does not accept slack.app_token \(not_allowed_token_type\)"),
    ],
)
def test_a_wrong_setting_is_named(logged_in, monkeypatch, setting, value, words):
    monkeypatch.setenv(f"BOB_SLACK__{setting}", value)
    with pytest.raises(BadInput, match=words):
        logged_in(identity)


def test_a_missing_scope_is_named(slack, logged_in):
    slack.scopes.remove("files:read")
    with pytest.raises(BadInput, match="lacks scopes: files:read"):
        logged_in(identity)


def test_what_is_not_slack_gets_plain_words(slack, logged_in, monkeypatch):
    for odd in (PAGE, {"text": "OK"}, {"status": 404}, *({**answer(), "text": text} for text in ("{", "[1]"))):
        slack.scripted["auth.test"] = [odd]
        with pytest.raises(BobError, match="is not Slack's API"):
            logged_in(identity)
    monkeypatch.setenv("BOB_SLACK__API_URL", f"http://127.0.0.1:{slack.port}")
    with pytest.raises(BobError, match=f"Cannot reach Slack at 127.0.0.1:{slack.port}"):
        logged_in(identity)


@pytest.mark.parametrize(
    ("response", "outcome", "seconds"),
    [
        ({"status": 429, "headers": {"Retry-After": "7"}}, Later, 7),
        ({"status": 429, "headers": {"Retry-After": "soon"}}, Later, 30),
        (answer(ok=False, error="is_archived"), Unreachable, None),
        (answer(ok=False, error="restricted_action_thread_locked"), Unreachable, None),
        (answer(ok=False, error="invalid_blocks"), Rejected, None),
        (answer(ok=False, error="internal_error"), BobError, None),
        (answer(ok=False, error="token_revoked"), BadInput, None),
        ({**PAGE, "status": 403}, BobError, None),
        (PAGE, BobError, None),
    ],
)
def test_only_what_slack_will_never_take_is_given_up(slack, send, response, outcome, seconds):
    slack.scripted["chat.postMessage"] = [response]
    with pytest.raises(BobError) as raised:
        send(text="hello")
    assert (raised.type, getattr(raised.value, "seconds", None)) == (outcome, seconds)


def test_the_most_buttons_with_the_longest_labels_are_taken(slack, send):
    from bobcrew.channels.slack.sending import MANNERS

    labels = ["a" * 75, "b" * 76, *map(str, range(MANNERS.buttons - 2))]
    send(text="@ann " + "x" * 2995, buttons=[Button(label=label, value="1:1") for label in labels])
    (heard,) = slack.heard(slack.owner)
    assert (list(heard.buttons)[:2], len(heard.buttons), heard.pings) == (["a" * 75, "b" * 74 + "…"], 25, False)


def test_a_file_that_slack_cannot_take_is_given_up(slack, send):
    with pytest.raises(Rejected, match="empty file"):
        send(files=[File(name="a.txt", data=b"", media_type="text/plain")])
    slack.scripted["files.getUploadURLExternal"] = [answer(ok=False, error="storage_limit_reached")]
    with pytest.raises(Rejected, match="storage_limit_reached"):
        send(files=[File(name="a.txt", data=b"a", media_type="text/plain")])


def test_a_file_is_sent_once_though_slack_will_not_say_whether_it_shows(slack, send):
    slack.scripted["files.info"] = [{"status": 500}]
    send(files=[File(name="a.txt", data=b"a", media_type="text/plain")])
    assert slack.calls[-2:] == ["files.completeUploadExternal", "files.info"]


def test_a_download_stops_at_the_limit_and_finds_a_file_by_its_id(slack, fetch):
    file = slack.file("a.html", b"x" * 500)
    assert [len(fetch(file, 500)), len(fetch(file, 100)), len(fetch({"id": file["id"]}, 500))] == [500, 101, 500]


def test_a_download_takes_neither_the_token_elsewhere_nor_a_sign_in_page_for_the_file(slack, fetch):
    file = slack.file("a.csv", b"a,b")
    with type(slack)() as elsewhere:
        foreign = elsewhere.file("a.csv", b"a,b")
        slack.scripted["download"] = [{"status": 302, "headers": {"Location": foreign["url_private_download"]}}]
        for given in (foreign, file):
            with pytest.raises(BobError, match="Slack's own hosts"):
                fetch(given)
        assert not elsewhere.calls
    again = {"status": 302, "headers": {"Location": f"/files-pri/{file['id']}"}}
    slack.scripted["download"] = [again] * 3
    assert fetch(file) == b"a,b"
    for responses, words in (([again] * 4, "redirected"), ([PAGE], "files:read"), ([{"status": 404}], "HTTP 404")):
        slack.scripted["download"] = responses
        with pytest.raises(BobError, match=words):
            fetch(file)


def test_only_slacks_hosts_count_as_its_own():
    from bobcrew.channels.slack.files import is_slacks

    others = ("http://files.slack.com/a", "https://notslack.com", "https://slack.com.example", "https://slack.com:8/")
    assert is_slacks("https://files.slack.com/a", "https://slack.com/api")
    assert not any(
        is_slacks(url, "https://slack.com/api") for url in (*others, "https://slack.com@a.example", "", "//[")
    )


def test_clips_and_outside_files_cannot_be_read():
    from bobcrew.channels.slack.files import unreadable

    kinds = ({"mimetype": "audio/mpeg"}, {"subtype": "slack_video"}, {"is_external": True}, {"mimetype": "image/png"})
    found = [unreadable([Upload(**kind)]) for kind in kinds]
    assert found == ["an audio clip", "a video", "a file that is kept outside Slack", ""]


def test_a_file_that_never_shows_is_waited_for_only_so_long(slack, send, monkeypatch):
    monkeypatch.setattr("bobcrew.channels.slack.files.SHOWING_WAITS", (0, 0, 0))
    slack.scripted["files.info"] = [{"text": '{"ok": true, "file": {}}', "content_type": "application/json"}] * 9
    send(files=[File(name="a.txt", data=b"a", media_type="text/plain")])
    assert slack.calls.count("files.info") == 3
