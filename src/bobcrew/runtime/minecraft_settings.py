"""The `[minecraft]` part of the settings."""

import re
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, Field, SecretStr, ValidationInfo, field_validator, model_validator

from bobcrew.runtime import addresses

Designer = Literal["model", "parametric"]
DESIGNERS: dict[str, Designer] = {"model": "model", "v1": "model", "parametric": "parametric", "v2": "parametric"}

Corners = tuple[int, int, int, int, int, int]
"""x, y and z of one corner of a box, and of the opposite one."""
Login = Literal["offline", "microsoft"]
ACCOUNT = "Bob"
OVERWORLD = "minecraft:overworld"
PORTS = {"rcon": 25_575, "player": 25_565}
MAX_PASSWORD_BYTES = 1446
"""All that one RCON packet holds."""
BORDER = 30_000_000
"""The game takes x and z from minus this up to one less than it."""

_SERVER_NAME = re.compile(r"\w[\w .-]{0,31}")
PLAYER = re.compile(r"\.?[A-Za-z0-9_]{1,16}")
"""Geyser puts a dot before the name of a player from Bedrock Edition."""
_OFFLINE_ACCOUNT = re.compile(r"[A-Za-z0-9_]{1,16}")
_MICROSOFT_ACCOUNT = re.compile(r"\w[\w.+@-]{0,253}")
_WORLD = re.compile(r"[a-z0-9_.-]{1,64}:[a-z0-9_./-]{1,64}")
_LEVEL = re.compile(r"\w[\w.-]{0,63}")
_RELEASE = re.compile(r"[0-9]+(?:\.[0-9]+){1,2}")


def _fitting(pattern: re.Pattern[str], text: str, what: str) -> str:
    if not pattern.fullmatch(text):
        raise ValueError(f"it must be {what}")
    return text


def server_name(name: str) -> str:
    return _fitting(_SERVER_NAME, name, "named with up to 32 letters, digits, spaces, dots and dashes")


def _player_name(name: str) -> str:
    return _fitting(PLAYER, name, "a name in the game, of up to 16 letters, digits and underscores")


def _quoted(version: object) -> object:
    if isinstance(version, float):
        raise ValueError('it needs quotes, as in "1.20", or it would be read as the number 1.2')
    return version


def _corners(region: object) -> object:
    if region is None:
        return None
    parts = region if isinstance(region, list | tuple) else re.split(r"[\s,]+", str(region).strip())
    if len(parts) != 6 or not all(re.fullmatch(r"[-+]?[0-9]{1,9}", str(part)) for part in parts):
        raise ValueError("it must be six whole numbers: x, y and z of one corner, and of the opposite one")
    if any(abs(int(part)) > BORDER for part in parts):
        raise ValueError(f"no number in it may be beyond {BORDER:,}, where the world ends")
    return tuple(map(int, parts))


class SavedServer(BaseModel, frozen=True, str_strip_whitespace=True, extra="forbid"):
    rcon: str | None = None
    """HOST:PORT."""
    password: SecretStr | None = None
    player: str | None = None
    """HOST:PORT, where the bot joins."""
    login: Login = "offline"
    account: str = ACCOUNT
    version: str | None = None
    """The release of the game, for when a connection cannot tell it exactly."""
    world: str = OVERWORLD
    """Where builds go that no player asked for."""
    level: str = "world"
    """The server's `level-name`, by which WorldEdit knows its worlds."""
    owner: str | None = None
    """The user's own name in the game."""
    allow: tuple[str, ...] = ()
    """Who else is obeyed in the game's chat."""
    region: Corners | None = None
    key: str | None = None
    """What its builds are recorded under, where that is not its address: one that it had before."""

    _version_in_quotes = field_validator("version", mode="before")(_quoted)
    _six_numbers = field_validator("region", mode="before")(_corners)

    @field_validator("rcon", "player")
    @classmethod
    def _address(cls, text: str | None, info: ValidationInfo) -> str | None:
        return None if text is None else str(addresses.parse(text, PORTS[str(info.field_name)]))

    @field_validator("password")
    @classmethod
    def _fits_a_packet(cls, password: SecretStr | None) -> SecretStr | None:
        text = password.get_secret_value() if password else ""
        if any(letter < " " for letter in text) or len(text.encode()) > MAX_PASSWORD_BYTES:
            raise ValueError(f"it must be one line of at most {MAX_PASSWORD_BYTES:,} bytes")
        return password if text else None

    @field_validator("account")
    @classmethod
    def _suits_the_login(cls, account: str, info: ValidationInfo) -> str:
        if info.data.get("login") == "microsoft":
            return _fitting(_MICROSOFT_ACCOUNT, account, "the email address of the bot's Microsoft account")
        return _fitting(_OFFLINE_ACCOUNT, account, "up to 16 letters, digits and underscores, for an offline login")

    @field_validator("version")
    @classmethod
    def _release(cls, version: str | None) -> str | None:
        return None if version is None else _fitting(_RELEASE, version, 'a release of the game, such as "1.21.4"')

    @field_validator("world")
    @classmethod
    def _dimension(cls, world: str) -> str:
        return _fitting(_WORLD, world if ":" in world else f"minecraft:{world}", f"a dimension, such as {OVERWORLD}")

    @field_validator("level")
    @classmethod
    def _one_word(cls, level: str) -> str:
        return _fitting(_LEVEL, level, "the server's level-name, of letters, digits, dots and dashes")

    @field_validator("owner")
    @classmethod
    def _a_player(cls, name: str | None) -> str | None:
        return _player_name(name) if name else None

    @field_validator("allow", mode="before")
    @classmethod
    def _also_as_text(cls, names: object) -> object:
        return names.replace(",", " ").split() if isinstance(names, str) else names

    @field_validator("allow")
    @classmethod
    def _players(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple({name.lower(): _player_name(name) for name in names}.values())

    @model_validator(mode="after")
    def _two_ports(self) -> Self:
        if self.rcon and self.rcon == self.player:
            raise ValueError("RCON has a port of its own, which is not the one that players join")
        return self


class Minecraft(BaseModel, frozen=True, str_strip_whitespace=True, extra="forbid"):
    designer: Designer | None = None
    """Default: `model` when one is set, else `parametric`."""
    version: str | None = None
    """The version of Java Edition to build for."""
    gallery: Path | None = None
    """Default: `gallery` in Bob's home."""
    max_blocks: int | None = Field(default=None, gt=0)
    """Lifts, or lowers, the soft limit on a design's blocks."""
    max_tokens: int = Field(default=32_000, ge=1000)
    """The most that a model may write for one blueprint, its reasoning included."""
    servers: dict[str, SavedServer] = {}
    server: str | None = None
    """The one that builds go to when none is named. Default: the only one, or none."""
    region: Corners | None = None
    """Where Bob may build, on a server that has no region of its own."""
    worldedit: bool = True
    """Whether WorldEdit or FAWE is used where a server has it."""
    fallback: bool = True
    """Whether a fill that WorldEdit fails at is tried again with the game's own command."""

    _version_in_quotes = field_validator("version", mode="before")(_quoted)
    _six_numbers = field_validator("region", mode="before")(_corners)

    @field_validator("designer", mode="before")
    @classmethod
    def _by_any_name(cls, name: object) -> object:
        return DESIGNERS.get(name.strip().lower(), name) if isinstance(name, str) else name

    @field_validator("servers")
    @classmethod
    def _reachable(cls, servers: dict[str, SavedServer]) -> dict[str, SavedServer]:
        for name, server in servers.items():
            server_name(name)
            if not (server.rcon or server.player):
                raise ValueError(f"'{name}' needs an address, as rcon or as player")
        return servers
