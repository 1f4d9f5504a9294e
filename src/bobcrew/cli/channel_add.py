"""`bob channel add`."""

import os
from functools import partial
from typing import Annotated

from cyclopts import Parameter

from bobcrew.channels import catalog, checkups, enrolling
from bobcrew.channels.catalog import Ask, Guide
from bobcrew.channels.enrolling import Draft
from bobcrew.cli import output, prompting
from bobcrew.crew import people
from bobcrew.runtime import secrets
from bobcrew.runtime.errors import BadInput, BobError
from bobcrew.runtime.home import open_home
from bobcrew.runtime.inbox import GUEST, OWNER


def add(
    channel: str | None = None,
    /,
    *,
    given: Annotated[list[str] | None, Parameter(name="--set")] = None,
    owner: list[str] | None = None,
    guest: list[str] | None = None,
    no_check: bool = False,
    yes: Annotated[bool, Parameter(alias="-y")] = False,
) -> None:
    """Set up a chat service, or change its settings. In a terminal, Bob explains each step and asks.

    Secrets come from a hidden prompt, or from variables such as BOB_TELEGRAM__TOKEN.

    Parameters
    ----------
    channel
        telegram, discord, slack, whatsapp or email.
    given
        NAME=VALUE, for a setting that is no secret.
    owner
        The id of someone who may start software work, build on servers and approve spend.
    guest
        The id of someone who must ask an owner for those.
    no_check
        Save it without logging in.
    yes
        Ask nothing, even in a terminal.
    """
    home, asks = open_home(), output.can_prompt() and not yes
    if channel is None and asks:
        channel = prompting.ask(f"Which service ({', '.join(catalog.NAMES)})", enrolling.named)
    if channel is None:
        raise BadInput(f"Name the service, as in `bob channel add telegram`. There are: {', '.join(catalog.NAMES)}.")
    draft = _flagged(Draft(home, enrolling.named(channel)), given or [], {OWNER: owner or [], GUEST: guest or []})
    channel, guide = draft.channel, catalog.guide(draft.channel)
    if not no_check:
        catalog.require_library(channel)
    if asks and (_missing(draft, guide) or not draft.given):
        output.note(f"{guide.before.strip()}\n")
        draft = _asked(draft, guide)
    elif missing := _missing(draft, guide):
        output.note(guide.before.strip())
        needed = ", ".join(enrolling.variable(channel, ask.setting) for ask in missing)
        raise BadInput(f"{catalog.NAMES[channel]} needs {needed}. Set that, or run this in a terminal to be asked.")
    draft, identity = (draft, None) if no_check else _checked(draft, guide, asks=asks)
    draft.save(whole=True)
    _report(draft, guide, identity)


def _flagged(draft: Draft, given: list[str], named: dict[str, list[str]]) -> Draft:
    for pair in given:
        setting, has_value, value = pair.partition("=")
        if not has_value:
            raise BadInput("Write each --set as NAME=VALUE, as in --set messages_per_minute=30.")
        if draft.is_secret(setting := setting.strip().lower().replace("-", "_")):
            instead = enrolling.variable(draft.channel, setting)
            raise BadInput(f"{setting} is a secret, and others can read a command line. Set {instead}, or type it in.")
        draft = draft.having(setting, value)
    for role, ids in named.items():
        for one in ids:
            draft = draft.with_person(one, role)
    return draft


def _missing(draft: Draft, guide: Guide) -> list[Ask]:
    return [ask for ask in guide.asks if ask.required and not getattr(draft.account, ask.setting)]


def _asked(draft: Draft, guide: Guide) -> Draft:
    for ask in guide.asks:
        present, hidden = getattr(draft.account, ask.setting), draft.is_secret(ask.setting)
        hint = " (Enter keeps the present one)" if hidden and present else ""
        shown = "" if hidden or not present else ",".join(present) if isinstance(present, tuple) else str(present)
        draft = prompting.ask(ask.question + hint, partial(_answered, draft, ask, shown), shown, hidden=hidden)
    return draft


def _answered(draft: Draft, ask: Ask, shown: str, text: str) -> Draft:
    if not text and ask.required and not getattr(draft.account, ask.setting):
        raise BadInput("Bob cannot do without that.")
    return draft if text in ("", shown) else draft.having(ask.setting, text)


def _checked(draft: Draft, guide: Guide, *, asks: bool) -> tuple[Draft, str | None]:
    while True:
        output.note("Logging in…")
        try:
            return draft, draft.identity()
        except BobError as error:
            fault = secrets.redact(str(error))
            if not asks:
                raise type(error)(f"{fault} Nothing was saved. To save it as it is, add --no-check.") from None
        output.note(fault)
        steps = {word: word for word in ("retry", "save", "quit")}
        if (step := prompting.choose("retry, save as it is, or quit", steps, "retry")) == "save":
            return draft, None
        if step == "quit":
            raise BobError("Nothing was saved.")
        draft = _asked(draft, guide)


def _report(draft: Draft, guide: Guide, identity: str | None) -> None:
    home, channel = open_home(), draft.channel
    with home.store.read() as session:
        has_owner = OWNER in people.admitted(session, home.settings, channel).values()
    outranking = [name for setting in draft.given if os.environ.get(name := enrolling.variable(channel, setting))]
    lines = [
        f"Logged in as {identity}." if identity else "",
        f"Saved in {home.path / 'config.toml'}, which only you can read.",
        f"{', '.join(outranking)} is set, and outranks the file." if outranking else "",
        guide.after.strip(),
        "Start `bob serve`, or restart it if it is running. `bob service install` keeps it running.",
        "" if has_owner else f"It has no owner yet. {checkups.first_owner(home.settings, channel)}",
    ]
    output.result("\n".join(filter(None, lines)), channel=channel, identity=identity)
