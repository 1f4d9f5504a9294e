import threading
from contextlib import closing

import pytest

from bobcrew.workshops.software.forges import api
from bobcrew.workshops.software.forges.github import GitHub, api_address
from bobcrew.workshops.software.forges.protocol import ForgeFailed
from support.github_server import PAGE, GitHubServer, Refusal


@pytest.fixture
def hub(tmp_path):
    with GitHubServer(tmp_path) as server:
        yield server


@pytest.fixture
def forge(hub):
    connected = GitHub(hub.url, hub.name, hub.token, "THE_TOKEN")
    with closing(connected.api):
        yield connected


@pytest.fixture
def pauses(monkeypatch):
    waited = []
    monkeypatch.setattr(api.time, "sleep", waited.append)
    return waited


def refuse(hub, *refusals):
    waiting = list(refusals)

    def before(method, path):
        if waiting:
            raise waiting.pop(0)

    hub.before = before


@pytest.mark.parametrize(
    ("status", "headers", "text", "pause"),
    [
        (502, {}, "", 2),
        (429, {"retry-after": "7"}, "", 7),
        (429, {"retry-after": "soon"}, "", 2),
        (403, {"x-ratelimit-remaining": "0", "x-ratelimit-reset": "1030"}, "", 31),
        (403, {"x-ratelimit-remaining": "9"}, "You have exceeded a secondary rate limit", 60),
        (403, {"x-ratelimit-remaining": "9"}, "Resource not accessible", None),
        (422, {}, "", None),
    ],
)
def test_how_long_to_wait(status, headers, text, pause):
    assert api.pause_for(status, headers, text, 2, now=1000) == pause


def test_server_errors_are_retried_a_few_times(hub, forge, pauses):
    refuse(hub, *[Refusal(503, "Busy")] * api.RETRIES)
    assert (forge.may_write("bob"), pauses) == (True, [0.5, 1, 2])
    refuse(hub, *[Refusal(503, "Busy")] * (api.RETRIES + 1))
    with pytest.raises(ForgeFailed, match=r"503: Busy\. Try again later"):
        forge.may_write("bob")


def test_only_a_short_rate_limit_is_waited_out(hub, forge, pauses):
    longest = int(api.LONGEST_PAUSE_SECONDS)
    refuse(hub, *(Refusal(403, "Slow down", {"retry-after": seconds}) for seconds in (longest, longest + 1)))
    with pytest.raises(ForgeFailed, match="Try again in 1 min") as caught:
        forge.may_write("bob")
    assert (pauses, caught.value.status) == ([longest], None)


def test_a_token_follows_no_redirect_and_is_in_no_error(hub, forge, tmp_path):
    with GitHubServer(tmp_path / "other") as other:
        refuse(hub, Refusal(301, f"Moved, {hub.token}", {"Location": f"{other.url}/api/v3/repos/{hub.name}"}))
        with pytest.raises(ForgeFailed, match=r"Moved, \*\*\*\. Bob follows no redirect"):
            forge.check_access()
        assert other.requests == []


def test_pages_are_read_up_to_a_limit(hub, forge, monkeypatch):
    monkeypatch.setattr(api, "MAX_PAGES", 2)
    for number in range(2 * PAGE):
        hub.status("abc", f"check {number}", "failure")
    assert len(forge.failed_statuses("abc")) == 2 * PAGE
    hub.status("abc", "one more", "failure")
    with pytest.raises(ForgeFailed, match="over 2 pages"):
        forge.failed_statuses("abc")


def test_a_server_that_is_down_or_no_forge_is_named(hub, forge, pauses):
    hub.repository = {"archived": "perhaps"}
    with pytest.raises(ForgeFailed, match="Cannot read an answer"):
        forge.check_access()
    forge.api.url = "http://127.0.0.1:9"
    with pytest.raises(ForgeFailed, match=r"Cannot reach http://127\.0\.0\.1:9"):
        forge.check_access()


def test_where_githubs_api_is():
    assert [api_address(f"https://{host}") for host in ("github.com", "acme.ghe.com", "hub.example.invalid")] == [
        "https://api.github.com",
        "https://api.acme.ghe.com",
        "https://hub.example.invalid/api/v3",
    ]


def test_a_request_is_given_only_so_long(hub, pauses, monkeypatch):
    monkeypatch.setattr(api, "REQUEST_SECONDS", 0.02)
    over = threading.Event()
    hub.before = lambda method, path: over.wait(60)
    forge = GitHub(hub.url, hub.name, hub.token, "THE_TOKEN")
    with closing(forge.api), pytest.raises(ForgeFailed):
        forge.may_write("bob")
    over.set()
