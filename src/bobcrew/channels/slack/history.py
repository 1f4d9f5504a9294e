"""Reads what Slack did not deliver. It gives up on an event after three redeliveries, about six minutes."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any

from bobcrew.channels.messaging.service import Later
from bobcrew.channels.retrying import next_wait
from bobcrew.channels.slack import payloads
from bobcrew.channels.slack.api import Api, Declined
from bobcrew.channels.slack.payloads import SLACKBOT, Post
from bobcrew.runtime.errors import BadInput, BobError

PAGE = 200
MAX_PAGES = 5
"""Of one conversation, or of one thread."""
MAX_THREADS = 50
"""Of one conversation."""
MAX_CONVERSATIONS = 200
MAX_FAILURES = 7
"""Of one call, which is about a minute."""

log = logging.getLogger(__name__)


async def conversations(api: Api, known: Sequence[str]) -> list[str]:
    """The `known` ones, and then the others that Bob is in."""
    found = list(known)
    # For channels, conversations.list would give all of the workspace's.
    for method, kind in (
        ("conversations.list", "im"),
        *(("users.conversations", kind) for kind in ("public_channel", "private_channel", "mpim")),
    ):
        # Each kind has a scope of its own, which the app may have been denied.
        with suppress(BobError):
            answer = await _ask(api, method, types=kind, exclude_archived=1, limit=MAX_CONVERSATIONS)
            found += [one["id"] for one in answer.get("channels", ()) if one.get("user") != SLACKBOT]
    return list(dict.fromkeys(found))[:MAX_CONVERSATIONS]


async def after(api: Api, channel: str, since: Decimal, threads: Sequence[str]) -> tuple[list[Post], Decimal]:
    """The messages, oldest first, and the time up to which there are no others.

    Replies are read from the threads that begin in the pages read, and from those in `threads`.
    """
    posts = await _latest(api, channel, since)
    reached = max([since, *(Decimal(post.latest_reply or post.ts) for post in posts)])
    stirred = [post for post in posts if post.reply_count and Decimal(post.latest_reply or "Infinity") > since]
    stirred.sort(key=lambda post: (post.ts in threads, Decimal(post.latest_reply or 0)), reverse=True)
    seen = {post.ts for post in posts}
    roots = [*(post.ts for post in stirred), *(root for root in threads if root not in seen)]
    for root in roots[:MAX_THREADS]:
        posts += await _replies(api, channel, root, since)
    if len(stirred) > MAX_THREADS:
        log.warning("Slack's %s has news in over %d threads. Bob reads only so many.", channel, MAX_THREADS)
    new = {Decimal(post.ts): post for post in posts if Decimal(post.ts) > since}
    return [new[stamp] for stamp in sorted(new)], reached


async def _latest(api: Api, channel: str, since: Decimal) -> list[Post]:
    """Without `oldest`, as an older message tells of new replies to it."""
    posts, cursor = list[Post](), None
    for _ in range(MAX_PAGES):
        answer = await _ask(api, "conversations.history", channel=channel, limit=PAGE, cursor=cursor)
        posts += payloads.listed(channel, answer)
        if not (cursor := _cursor(answer)) or any(Decimal(post.ts) <= since for post in posts):
            return posts
    log.warning("Slack's %s has over %d new messages. Bob reads only the latest.", channel, MAX_PAGES * PAGE)
    return posts


async def _replies(api: Api, channel: str, root: str, since: Decimal) -> list[Post]:
    posts, cursor = list[Post](), None
    for _ in range(MAX_PAGES):
        try:
            answer = await _ask(
                api, "conversations.replies", channel=channel, ts=root, oldest=f"{since:.6f}", limit=PAGE, cursor=cursor
            )
        except Declined:
            # The thread has been deleted.
            break
        posts += payloads.listed(channel, answer)
        if not (cursor := _cursor(answer)):
            break
    return posts


def _cursor(answer: dict[str, Any]) -> str | None:
    return (answer.get("response_metadata") or {}).get("next_cursor") or None


async def _ask(api: Api, method: str, **form: str | int | None) -> dict[str, Any]:
    """Patiently, as going on without the answer may put a conversation out of order."""
    wait, failures = 0.0, 0
    while True:
        wait = next_wait(wait, ran=0)
        try:
            return await api.call(method, **form)
        except Later as later:
            await asyncio.sleep(max(later.seconds, wait))
        except BobError as error:
            if isinstance(error, Declined | BadInput) or (failures := failures + 1) == MAX_FAILURES:
                raise
            await asyncio.sleep(wait)
