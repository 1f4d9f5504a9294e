"""Logs in to Slack."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial

import aiohttp

from bobcrew.channels.messaging.service import Desk, Manners, Parcel
from bobcrew.channels.slack import sending, signed_events, socket_mode
from bobcrew.channels.slack.api import CALL_SECONDS, Api
from bobcrew.channels.slack.guide import NEEDED_SCOPES
from bobcrew.channels.slack.intake import Intake
from bobcrew.crew.chats import Chat
from bobcrew.runtime.channel_settings.slack import Slack
from bobcrew.runtime.errors import BadInput

NOT_A_BOTS = "slack.token is not a bot's. Use the Bot User OAuth Token, which starts with xoxb-."

Listener = Callable[[Intake], Coroutine[None, None, None]]


@dataclass(frozen=True, kw_only=True)
class Workspace:
    api: Api
    bot: str
    identity: str
    listeners: Sequence[Listener]
    manners: Manners = sending.MANNERS

    async def listen(self, desk: Desk) -> None:
        intake = Intake(self.api, desk, self.bot)
        await intake.begin()
        async with asyncio.TaskGroup() as tasks:
            for listener in self.listeners:
                tasks.create_task(listener(intake))
            tasks.create_task(intake.sweep())
            await intake.watch()

    async def send(self, chat: Chat, parcel: Parcel) -> None:
        await sending.send(self.api, chat, parcel)


@asynccontextmanager
async def connect(settings: Slack) -> AsyncIterator[Workspace]:
    if not settings.token:
        raise BadInput("slack.token is not set. Run `bob channel add slack`, or set BOB_SLACK__TOKEN.")
    if not (settings.app_token or settings.signing_secret):
        raise BadInput(
            "Slack needs slack.app_token for Socket Mode, or slack.signing_secret for signed events. Run `bob channel "
            "add slack`, or set BOB_SLACK__APP_TOKEN or BOB_SLACK__SIGNING_SECRET."
        )
    async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=CALL_SECONDS)) as session:
        api = Api(session, settings.api_url, settings.token.get_secret_value(), setting="token")
        bot, identity = await _log_in(api)
        listeners = list[Listener]()
        if settings.app_token:
            app = Api(session, settings.api_url, settings.app_token.get_secret_value(), setting="app_token")
            listeners.append(partial(socket_mode.listen, app, await socket_mode.address(app)))
        if settings.signing_secret:
            listeners.append(partial(signed_events.listen, settings.signing_secret.get_secret_value(), settings.port))
        yield Workspace(api=api, bot=bot, identity=identity, listeners=listeners)


async def _log_in(api: Api) -> tuple[str, str]:
    """The bot's id, and its name."""
    # With a person's token, Bob would read all their direct messages as its own, and answer in their name.
    if api.token.startswith(("xoxp-", "xoxe.xoxp-")):
        raise BadInput(NOT_A_BOTS)
    answer = await api.answer("auth.test")
    if not (bot := answer.get("user_id")):
        raise BadInput(NOT_A_BOTS)
    granted = answer.headers.get("x-oauth-scopes")
    if granted and (lacking := sorted(set(NEEDED_SCOPES) - {scope.strip() for scope in granted.split(",")})):
        raise BadInput(
            f"The Slack app lacks scopes: {', '.join(lacking)}. Add them under OAuth & Permissions, and reinstall it."
        )
    return bot, f"@{answer.get('user', bot)} in {answer.get('team', 'its workspace')}"
