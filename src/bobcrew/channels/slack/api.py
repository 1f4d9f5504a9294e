"""Calls Slack's Web API, and puts what goes wrong into plain words."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.web.async_slack_response import AsyncSlackResponse

from bobcrew.channels.messaging.service import Later
from bobcrew.runtime.errors import BadInput, BobError

CALL_SECONDS = 30
UNSTATED_WAIT_SECONDS = 30.0
"""After an HTTP 429 that does not say how long."""
SILENT = logging.Logger("slack_sdk", logging.CRITICAL + 1)
"""The library logs tracebacks, and the socket's address, which is a secret."""
_BAD_TOKEN = {
    *("not_authed", "invalid_auth", "account_inactive", "token_revoked", "token_expired", "not_allowed_token_type")
}
_PASSING = {"internal_error", "fatal_error", "service_unavailable", "request_timeout"}


class Declined(BobError):
    """Slack understood the call, and would say no to it again."""

    def __init__(self, method: str, code: str, needed: object = None) -> None:
        advice = f" Give the app the scope {needed}, and install it again." if needed else ""
        super().__init__(f"Slack refused {method} ({code}).{advice}")
        self.code = code


class Api:
    def __init__(self, session: aiohttp.ClientSession, url: str, token: str, *, setting: str) -> None:
        """`setting` is the one that holds the token."""
        self.session, self.url, self.token, self._setting = session, url, token, setting
        # With no retries of the library's, as it would post a message again that may have arrived.
        self.client = AsyncWebClient(token, url, session=session, logger=SILENT, retry_handlers=[])
        self.client.proxy = proxy_for(url)

    async def call(self, method: str, **form: str | int | None) -> dict[str, Any]:
        found = (await self.answer(method, **form)).data
        return found if isinstance(found, dict) else {}

    async def answer(self, method: str, **form: str | int | None) -> AsyncSlackResponse:
        """With its headers."""
        with self._in_words(method):
            return await self.client.api_call(method, data=form)

    async def post(self, **message: Any) -> None:
        with self._in_words("chat.postMessage"):
            await self.client.chat_postMessage(**message)

    @contextmanager
    def _in_words(self, method: str) -> Iterator[None]:
        try:
            with reaching(self.url):
                yield
        except SlackApiError as error:
            raise self._refusal(method, error.response) from None
        except (AttributeError, UnicodeError):
            # The library takes any answer with HTTP 200 for a JSON object.
            raise self._foreign() from None

    def _refusal(self, method: str, response: object) -> BobError:
        if not isinstance(response, AsyncSlackResponse):
            return self._foreign()
        data = response.data if isinstance(response.data, dict) else {}
        code = str(data.get("error", ""))[:80]
        if response.status_code == 429 or code in ("ratelimited", "rate_limited"):
            return later(response.headers)
        if response.status_code >= 500 or code in _PASSING:
            return BobError(f"Slack is in trouble ({code or f'HTTP {response.status_code}'}). Try again later.")
        if code in _BAD_TOKEN:
            return BadInput(
                f"Slack does not accept slack.{self._setting} ({code}). Copy it again from the app's page at "
                "https://api.slack.com/apps, and run `bob channel add slack`."
            )
        # An answer without a reason is a proxy's, and may pass, unless it says that there is no such method.
        if not code and (response.status_code != 404 or method in ("auth.test", "chat.postMessage")):
            return self._foreign()
        return Declined(method, code or f"HTTP {response.status_code}", data.get("needed"))

    def _foreign(self) -> BobError:
        return BobError(f"What answers at {self.url} is not Slack's API. Check slack.api_url, and any proxy.")


def later(headers: Mapping[str, str]) -> Later:
    stated = headers.get("Retry-After", "")
    seconds = float(stated) if stated.isdecimal() else UNSTATED_WAIT_SECONDS
    return Later(f"Slack asks Bob to wait {seconds:.0f} seconds. Try again then.", seconds=seconds)


@contextmanager
def reaching(url: str) -> Iterator[None]:
    """The library's own words are left out, as they can hold a whole address."""
    try:
        yield
    except (aiohttp.ClientError, OSError) as error:
        late = isinstance(error, TimeoutError)
        why = "it did not answer in time" if late else getattr(error, "strerror", "") or "the connection broke"
        raise BobError(f"Cannot reach Slack at {urlsplit(url).netloc}: {why}. Check the connection.") from None


def proxy_for(url: str) -> str | None:
    """The library would use a proxy even for a host that NO_PROXY names."""
    parts = urlsplit(url)
    scheme = "https" if parts.scheme in ("https", "wss") else "http"
    return None if proxy_bypass(parts.netloc) else getproxies().get(scheme)
