"""The flags that say where to place something, and the way in which a command runs that job."""

import re
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from cyclopts import Parameter

from bobcrew.cli import jobs, output
from bobcrew.runtime import artifacts
from bobcrew.runtime.errors import BadInput, BobError, Busy, Refused
from bobcrew.runtime.home import Home
from bobcrew.runtime.jobs import records, stalls
from bobcrew.runtime.jobs.records import Job
from bobcrew.runtime.minecraft_settings import PLAYER, Login
from bobcrew.workshops import registry
from bobcrew.workshops.minecraft.placement import servers
from bobcrew.workshops.minecraft.placement.job.standing import Stop
from bobcrew.workshops.minecraft.placement.orders import Order, Server
from bobcrew.workshops.minecraft.voxels import Position
from bobcrew.workshops.protocol import Plan

_EXITS = {Stop.PERMISSION: Refused.exit_code, Stop.REFUSED: Refused.exit_code, Stop.BAD_INPUT: BadInput.exit_code}
_NOTHING = {"id": None, "placed": 0, "failed": 0, "commands": 0, "at": None, "world": None}
_PERMISSIONS = ("overwrite", "force", "asks")
_WORLD = re.compile(r"(?:[a-z0-9_.-]{1,64}:)?[a-z0-9_./-]{1,128}")
_WORLDS = {"nether": "the_nether", "end": "the_end"}

Corner = Annotated[str | None, Parameter(allow_leading_hyphen=True)]
"""X,Y,Z, which `position` reads."""


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Connecting:
    rcon: str | None = None
    """HOST:PORT of a server's RCON. The password is in BOB_RCON_PASSWORD."""
    player: str | None = None
    """HOST:PORT of a server that Bob joins as a player."""
    server: str | None = None
    """The name of a saved server."""
    account: str | None = None
    """The name that Bob joins under. Default: Bob."""
    login: Login | None = None
    """How it logs in. Default: offline."""

    def named(self, home: Home) -> Server | None:
        """The server that a flag names, if one does."""
        return None if (self.rcon, self.player, self.server) == (None, None, None) else self.chosen(home)

    def chosen(self, home: Home) -> Server:
        """That, or else the default one."""
        flags = {"rcon": self.rcon, "player": self.player, "account": self.account, "login": self.login}
        if server := servers.chosen(home, name=self.server, connection=None, **flags):
            return server
        saved = ", ".join(home.settings.minecraft.servers)
        other = f"name one with --server ({saved})" if saved else "save one with `bob mc server add`"
        raise BadInput(f"Bob does not know which server. Give --rcon HOST:PORT or --player HOST:PORT, or {other}.")


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Where(Connecting):
    world: str | None = None
    """Such as nether or minecraft:the_end. Default: the player's, else the server's."""

    def order(self, home: Home, *, yes: bool, force: bool, **fields: Any) -> Order:
        """`fields` are the order's others, such as `at` or `terrain`."""
        world = None if self.world is None else dimension(self.world)
        allowed = {"overwrite": yes or force, "force": force, "asks": output.can_prompt()}
        return Order(server=self.chosen(home), world=world, **allowed, **fields)


def position(text: str, flag: str) -> Position:
    found = re.fullmatch(r"\s*" + r"\s*[,\s]\s*".join([r"([-+]?[0-9]{1,9})"] * 3) + r"\s*", text)
    if found is None:
        raise BadInput(f"{flag} takes three whole numbers, as in {flag} -10,64,25.")
    return int(found[1]), int(found[2]), int(found[3])


def dimension(text: str) -> str:
    name = text.strip().lower()
    if not _WORLD.fullmatch(name):
        raise BadInput("--world takes the id of a dimension, such as overworld, nether or minecraft:the_end.")
    return name if ":" in name else f"minecraft:{_WORLDS.get(name, name)}"


def player_name(text: str) -> str:
    if not PLAYER.fullmatch(text):
        raise BadInput("--near takes a player's name: up to 16 letters, digits and underscores.")
    return text


def run(home: Home, plan: Plan, *, facts: Mapping[str, Any] | None = None, files: Sequence[str] | None = None) -> int:
    """Run a plan here in its turn, and print how it ended. `facts` and `files` are what the command has to add."""
    assert plan.resource
    try:
        job_id = _twin(home, plan) or _submitted(home, plan)
    except BobError as error:
        error.fields = {**_NOTHING, **(facts or {}), "files": list(files or ()), **error.fields}
        raise
    return carry(home, job_id, facts=facts, files=files)


def hand_over(home: Home, plan: Plan) -> int:
    """Leave a plan to the workers, who take it in its turn."""
    return jobs.hand_over(home, _submitted(home, plan, detached=True))


def carry(
    home: Home, job_id: str, *, facts: Mapping[str, Any] | None = None, files: Sequence[str] | None = None
) -> int:
    try:
        result = jobs.carry(home, job_id)
    except KeyboardInterrupt:
        stalls.withdraw(home.store, job_id, "It was interrupted before its turn came.")
        raise
    except BobError as error:
        fields = {**_NOTHING, **(facts or {}), "id": job_id, "files": list(files or ()), **error.fields}
        if isinstance(error, Busy) and "error" in fields:
            kind = Refused if fields.get("stopped") == Stop.PERMISSION else BobError
            raise kind(fields.pop("error"), **fields) from None
        error.fields = {key: value for key, value in fields.items() if key != "error"}
        raise
    paths = [str(artifacts.export(home, file)) for file in result.files] if files is None else list(files)
    fields = {**_NOTHING, **(facts or {}), **result.facts, "id": job_id, "files": paths}
    heading = ["The design is kept:"] * bool(paths and not result.ok)
    output.result(
        "\n".join([result.report, *heading, *paths]), **fields, **({} if result.ok else {"error": result.report})
    )
    return 0 if result.ok else _EXITS.get(fields.get("stopped", ""), BobError.exit_code)


def _submitted(home: Home, plan: Plan, *, detached: bool = False) -> str:
    with home.store.write() as session:
        return registry.submit(session, home, plan, uuid.uuid4().hex, detached=detached, queue=True)


def _twin(home: Home, plan: Plan) -> str | None:
    """The interrupted job that does the very same, which then takes on this plan's permissions."""
    while (stalled := stalls.stalled(home.store, str(plan.resource))) and stalled.cancelling:
        registry.carry(home, stalled.id, lambda event: None)
    if stalled is None:
        return None
    if _work(stalled.plan) != _work(plan.model_dump(mode="json")):
        raise _held_up_by(stalled)
    output.note(f"Going on with job {stalled.id}, which is the same and was interrupted.")
    with home.store.write() as session:
        records.find(session, stalled.id).plan = plan.model_dump(mode="json")
    return stalled.id


def _work(plan: Mapping[str, Any]) -> dict[str, Any]:
    body = plan["body"]
    order = Order.model_validate(body["order"]).model_dump(exclude=dict.fromkeys(_PERMISSIONS, True))
    # An earlier release's plan names no machine.
    order["server"].pop("machine")
    return {**body, "order": order}


def _held_up_by(job: Job) -> Refused:
    return Refused(
        f"Job {job.id} ({job.title}) was interrupted on that server, and comes first. "
        f"Continue it with `bob mc resume`, or end it with `bob jobs cancel {job.id}`.",
        holder=job.id,
    )
