"""A chat service's settings on their way into config.toml."""

import difflib
from dataclasses import dataclass, field, replace
from typing import Any, Self

from pydantic import SecretStr, ValidationError

from bobcrew.channels import catalog, checkups
from bobcrew.crew import people
from bobcrew.runtime import secrets, settings_file
from bobcrew.runtime.channel_settings.account import Account
from bobcrew.runtime.errors import BadInput, faults
from bobcrew.runtime.home import Home
from bobcrew.runtime.inbox import GUEST, OWNER

LISTS = {OWNER: "allow", GUEST: "guests"}


def named(channel: str) -> str:
    if (name := channel.strip().lower()) not in catalog.NAMES:
        raise BadInput(f"There is no channel '{channel[:40]}'. Choose one of: {', '.join(catalog.NAMES)}.")
    return name


def variable(channel: str, setting: str) -> str:
    return f"BOB_{channel}__{setting}".upper()


@dataclass(frozen=True)
class Draft:
    home: Home
    channel: str
    given: dict[str, Any] = field(default_factory=dict)

    @property
    def account(self) -> Account:
        """What the file and the variables say, and over that what has been given."""
        present = people.account(self.home.settings, self.channel)
        try:
            return type(present)(**{name: getattr(present, name) for name in present.model_fields_set} | self.given)
        except ValidationError as error:
            raise BadInput(f"That cannot be right: {faults(error)}.") from None

    def is_secret(self, setting: str) -> bool:
        fields = type(self.account).model_fields
        if setting not in fields:
            near = difflib.get_close_matches(setting, fields, n=1)
            advice = f"Did you mean {near[0]}?" if near else f"It has: {', '.join(fields)}."
            raise BadInput(f"{catalog.NAMES[self.channel]} has no setting '{setting[:40]}'. {advice}")
        return SecretStr.__name__ in str(fields[setting].annotation)

    def having(self, setting: str, value: object) -> Self:
        if self.is_secret(setting):
            secrets.keep(str(value))
        draft = replace(self, given={**self.given, setting: value})
        draft.account  # noqa: B018 (it refuses a wrong value)
        return draft

    def with_person(self, written: str, role: str | None) -> Self:
        """On that role's list and no other. With no role, on none."""
        draft, account = self, self.account
        for listed, setting in LISTS.items():
            before = getattr(account, setting)
            others = [one for one in before if account.sender(one) != account.sender(written)]
            if (now := [*others, *[written] * (listed == role)]) != list(before):
                draft = draft.having(setting, now)
        return draft

    def identity(self) -> str:
        return checkups.identity(self.home.settings.model_copy(update={self.channel: self.account}), self.channel)

    def save(self, *, whole: bool) -> None:
        """With `whole`, also what came from variables, which a service would not see."""
        account = self.account
        names = account.model_fields_set if whole else self.given
        ordered = [name for name in type(account).model_fields if name in names]
        settings_file.change(self.home, self.channel, {(name,): getattr(account, name) for name in ordered})
