"""What the user asked to have done on a server. Plans store it, so it holds no secret."""

from typing import Literal

from pydantic import BaseModel

from bobcrew.runtime.addresses import Address
from bobcrew.runtime.minecraft_settings import ACCOUNT, Login
from bobcrew.workshops.minecraft.voxels import Position

Connection = Literal["rcon", "player"]


class Server(BaseModel, frozen=True):
    """One way in to one server."""

    name: str | None = None
    """Of the saved server that has this address."""
    connection: Connection
    host: str
    port: int
    account: str = ACCOUNT
    login: Login = "offline"
    key: str
    """The same for every way in to the server."""
    machine: str | None = None
    """The name of the machine that `host` means, if that is `localhost` or the like."""

    @property
    def resource(self) -> str:
        """What a job holds while it works there."""
        return f"server {self.key}"

    @property
    def address(self) -> str:
        return str(Address(self.host, self.port))

    def __str__(self) -> str:
        return self.name or self.address


class Terrain(BaseModel, frozen=True):
    action: Literal["flatten", "smooth", "fill"]
    start: Position
    end: Position
    """Opposite corners of the box to work in."""
    level: int | None = None
    """The y to flatten to. Default: the commonest height of the ground."""
    block: str | None = None
    """What to fill with. Default: as the ground around."""


class Order(BaseModel, frozen=True):
    server: Server
    requester: str | None = None
    """The player who asked in the game's chat. None for the owner."""
    world: str | None = None
    """Default: that of the player it is `near`, else the server's."""
    at: Position | None = None
    """The lowest north-west corner, exactly."""
    near: str | None = None
    """Without `at`, the player to build in front of. Default: the server's owner, else the only one online."""
    founded: bool = False
    """Whether a build `at` a corner gets a foundation, as one in front of a player always does."""
    overwrite: bool = False
    """Whether it may replace what is not natural terrain, so long as that can be undone."""
    force: bool = False
    """Whether it may also replace what cannot be saved."""
    asks: bool = True
    """Whether a missing permission is put to the user. Otherwise the job ends, with nothing changed."""
    terrain: Terrain | None = None
    undoes: str | None = None
    """The id of the job to take back."""
    replaces: str | None = None
    """The id of the job whose build this one takes the place of. Without `at`, it goes where that one stands."""
