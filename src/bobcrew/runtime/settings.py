"""Settings: `BOB_*` variables, then `config.toml` in Bob's home. Commands apply their flags on top."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self, get_args, get_origin
from urllib.parse import parse_qsl, urlsplit

import tomlkit
from pydantic import BaseModel, Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict, SettingsError

from bobcrew.runtime import files, secrets
from bobcrew.runtime.asking import Thresholds
from bobcrew.runtime.channel_settings.account import header_value
from bobcrew.runtime.channel_settings.discord import Discord
from bobcrew.runtime.channel_settings.email import Email
from bobcrew.runtime.channel_settings.slack import Slack
from bobcrew.runtime.channel_settings.telegram import Telegram
from bobcrew.runtime.channel_settings.whatsapp import WhatsApp
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.home_folder import home_path as home_path
from bobcrew.runtime.minecraft_settings import Minecraft
from bobcrew.runtime.tool_settings import McpServer, Web

MODEL_SILENCE_SECONDS = 60.0
LEASE_SECONDS = 30.0
NO_MODEL = "none"


class ForgeAccount(BaseModel, frozen=True, str_strip_whitespace=True, extra="forbid"):
    url: str | None = None
    """The forge's web address. The token goes there and nowhere else."""
    token: SecretStr | None = None

    @field_validator("url")
    @classmethod
    def _web_address(cls, url: str | None) -> str | None:
        if not url:
            return None
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0 or parts.query:
            raise ValueError("it must be an address such as https://git.example.com")
        if "@" in parts.netloc:
            raise ValueError("it must hold no user name or token; the token has a setting of its own")
        return url

    @field_validator("token")
    @classmethod
    def _fits_a_header(cls, token: SecretStr | None) -> SecretStr | None:
        return header_value(token)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="BOB_", env_nested_delimiter="__", env_ignore_empty=True, str_strip_whitespace=True, frozen=True
    )

    model: str | None = None
    """A pydantic-ai model name, the server's own name for it with `base_url`, or `none`."""
    base_url: str | None = None
    """An OpenAI-compatible chat-completions server."""
    api_key: SecretStr | None = None
    """The key for `base_url`."""
    model_timeout: float = Field(default=MODEL_SILENCE_SECONDS, gt=0, le=3600)
    """Seconds that a model may stay silent."""
    agent: str | None = None
    """The coding agent, where neither a flag nor the repository names one."""
    notify: bool = True
    """Whether a desktop notification tells that a sprint has ended or needs you."""
    notify_chats: bool = True
    """Whether `bob serve` tells the owners' chats what newly waits, and that a detached sprint has ended."""
    theme: str = "plain"
    """What the crew is called, and how its bots get on where their files do not say."""
    encoder: str | None = None
    """A folder that holds the sentence encoder, or `none`. Unset, it is downloaded on first use."""
    daily_budget: float = Field(default=5.0, gt=0, allow_inf_nan=False)
    """Dollars a day for everything but sprints, which have caps of their own."""
    daily_tokens: int = Field(default=5_000_000, gt=0)
    """The same, for calls that have no price."""
    ask: Thresholds = Thresholds()
    """When Bob asks instead of acting."""
    retro_every: int = Field(default=5, ge=0)
    """A retrospective is held after this many sprints. 0 for never."""
    educational: bool = False
    """Whether Bob explains each step."""
    timezone: str | None = None
    """For reminders and the end of the cap's day, if not this machine's."""
    web: Web = Web()
    mcp: dict[str, McpServer] = {}
    database_url: SecretStr | None = None
    """PostgreSQL, instead of the SQLite files in Bob's home."""
    lease_seconds: float = Field(default=LEASE_SECONDS, ge=1, le=3600)
    """How long a process may be silent before the others take over its jobs."""
    drain_seconds: float = Field(default=30.0, ge=0, le=86_400)
    """How long a worker lets the steps that are under way go on after SIGTERM."""
    github: ForgeAccount = ForgeAccount()
    """github.com, or the GitHub Enterprise server at its `url`."""
    gitea: ForgeAccount = ForgeAccount()
    """A Gitea or Forgejo server."""
    minecraft: Minecraft = Minecraft()
    rcon_password: SecretStr | None = None
    """For a Minecraft server that has none saved."""
    token: SecretStr | None = None
    """For the web page and its API. Unset, one is made and kept in Bob's home."""
    port: int | None = Field(default=None, ge=0, le=65535)
    """Of the web page and its API. 0 for any free one."""
    telegram: Telegram = Telegram()
    discord: Discord = Discord()
    slack: Slack = Slack()
    whatsapp: WhatsApp = WhatsApp()
    email: Email = Email()

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        # The file's values arrive as constructor arguments, and variables outrank them.
        return env_settings, init_settings

    @field_validator("model")
    @classmethod
    def _none_in_any_case(cls, name: str | None) -> str | None:
        return NO_MODEL if name and name.lower() == NO_MODEL else name or None

    @field_validator("base_url")
    @classmethod
    def _web_address(cls, url: str | None) -> str | None:
        if not url:
            return None
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError("it must be an address such as http://localhost:8080/v1")
        if parts.password:
            raise ValueError("it must hold no password; put the key in BOB_API_KEY")
        return url

    @field_validator("api_key", "token")
    @classmethod
    def _fits_a_header(cls, key: SecretStr | None) -> SecretStr | None:
        return header_value(key)

    @field_validator("database_url")
    @classmethod
    def _postgresql(cls, url: SecretStr | None) -> SecretStr | None:
        if url and urlsplit(url.get_secret_value()).scheme not in ("postgres", "postgresql", "postgresql+psycopg"):
            raise ValueError("it must be an address such as postgresql://user:password@host/database")
        return url

    @property
    def has_model(self) -> bool:
        return self.model not in (None, NO_MODEL)

    def snapshot(self) -> dict[str, Any]:
        """What a job keeps of the settings it was approved under. It holds no secret."""
        kept = self.model_dump(mode="json", include={"model", "base_url", "model_timeout", "agent"})
        if self.database_url:
            private = {"gallery": True, "servers": {"__all__": {"password"}}}
            kept["minecraft"] = self.minecraft.model_dump(mode="json", exclude=private, exclude_defaults=True)  # type: ignore[arg-type]
        return kept

    def restored(self, snapshot: dict[str, Any]) -> Self:
        """These settings under a job's snapshot. The key goes only to the server that it was given for."""
        key = self.api_key if snapshot.get("base_url") == self.base_url else None
        # The saved servers hold this machine's passwords. Placement reads the snapshot's rules by itself.
        return self.model_copy(update={**snapshot, "api_key": key, "minecraft": self.minecraft})


def variables() -> set[str]:
    """The name of every variable that holds a setting."""
    names = set()
    for name, field in Settings.model_fields.items():
        parts = type(field.default).model_fields if isinstance(field.default, BaseModel) else ()
        names |= {f"{name}__{part}" for part in parts} or {name}
    return {f"BOB_{name.upper()}" for name in names}


def load(home: Path) -> Settings:
    path = home / "config.toml"
    text = files.read_settings(path)
    saved = files.parse_toml(text, path).unwrap()
    _refuse_unknown_keys(saved, Settings, path, text, ())
    try:
        loaded = Settings(**saved)
    except SettingsError as error:
        # A group, such as BOB_GITHUB, is read as JSON.
        raise BadInput(f"A BOB_ variable is wrong: {error}. Set each part alone, as in BOB_GITHUB__TOKEN.") from error
    except ValidationError as error:
        fault = error.errors()[0]
        parts = [str(part) for part in fault["loc"]]
        variable = f"BOB_{'__'.join(parts).upper()}"
        line = files.on_line(text, fault["loc"])
        source = variable if os.environ.get(variable) else f"'{'.'.join(parts)}' in {path}{line}"
        reason = fault["msg"].removeprefix("Value error, ").replace("Input should", "it should")
        reason = "there is no such setting" if fault["type"] == "extra_forbidden" else reason
        raise BadInput(f"The setting {source} is wrong: {reason}. Correct or remove it.") from error
    secrets.keep(*_secrets_of(loaded))
    return loaded


def _secrets_of(value: object) -> Iterator[str]:
    if isinstance(value, SecretStr):
        yield value.get_secret_value()
    elif isinstance(value, McpServer):
        # Most of its variables and headers are no secret, and to blank them would garble ordinary text.
        yield from value.secrets
    elif isinstance(value, Web):
        url = urlsplit(value.search_url.get_secret_value() if value.search_url else "")
        yield from (url.password or "", *secrets.secrets_in(dict(parse_qsl(url.query))))
    elif isinstance(value, BaseModel | dict):
        for part in dict(value).values():
            yield from _secrets_of(part)


def _refuse_unknown_keys(saved: object, shape: Any, path: Path, text: str, within: tuple[str, ...]) -> None:
    if not isinstance(saved, dict):
        return
    if get_origin(shape) is dict:
        inner = dict.fromkeys(saved, get_args(shape)[1])
    elif isinstance(shape, type) and issubclass(shape, BaseModel):
        inner = {name: field.annotation for name, field in shape.model_fields.items()}
        files.refuse_unknown_keys(saved, inner, path, text, within)
    else:
        return
    for key, value in saved.items():
        _refuse_unknown_keys(value, inner[key], path, text, (*within, key))


def remember(home: Path, name: str, value: str | bool) -> None:
    """Save one setting, keeping the rest of the file as the user wrote it."""
    path = home / "config.toml"
    document = files.read_toml(path)
    document[name] = value
    files.write(path, tomlkit.dumps(document).encode(), backups=home / "backups", mode=0o600)
