"""From a request or an adjustment to an offer: the design, its site, and the words that state them."""

from dataclasses import dataclass

from bobcrew.channels.minecraft import sources, wording
from bobcrew.channels.minecraft.answers import Adjustment, Move, Turn
from bobcrew.channels.minecraft.chat import Chat
from bobcrew.channels.minecraft.commands import Request
from bobcrew.channels.minecraft.players import Offer, Player, Spot
from bobcrew.runtime import artifacts
from bobcrew.runtime.errors import BadInput, Refused
from bobcrew.runtime.minecraft_settings import OVERWORLD, Designer
from bobcrew.workshops.minecraft import asides, designing, plan, routing
from bobcrew.workshops.minecraft.boxes import Box
from bobcrew.workshops.minecraft.building import Build
from bobcrew.workshops.minecraft.design import reading
from bobcrew.workshops.minecraft.game import versions
from bobcrew.workshops.minecraft.placement import servers, siting
from bobcrew.workshops.minecraft.placement.job import locating
from bobcrew.workshops.minecraft.placement.job.layers import Layers
from bobcrew.workshops.minecraft.placement.orders import Order
from bobcrew.workshops.minecraft.placement.world import Check, Whereabouts, World
from bobcrew.workshops.minecraft.preview import summary
from bobcrew.workshops.minecraft.voxels import Position
from bobcrew.workshops.protocol import Plan

SCHEMATIC = ".schem"
ASKING = 'Build it? Say yes or no. Or adjust it: "move 5 north", "left", "up 2", "here", "rotate".'
NOWHERE = "I cannot see where you are. Name the site instead: !build a cottage --at X,Y,Z"
TOO_MANY_DESIGNS = "You have had all the model's designs for this hour. !builder v2 designs without a model."


@dataclass(frozen=True)
class Proposal:
    text: str
    spot: Spot
    plan: Plan | None = None
    """None for a dry run."""


@dataclass(frozen=True, kw_only=True)
class Offering:
    chat: Chat
    player: Player
    world: World
    check: Check

    def first(self, request: Request, designer: Designer | None) -> Proposal:
        # The player means where they stand now, and not where they are when a model has finished.
        stands = self.world.locate(self.player.name)
        if request.at:
            usual = servers.saved(self.chat.home, self.chat.server).world
            spot = Spot(world=stands.world if stands else usual, anchor=request.at, exact=True)
        else:
            spot = _before(stands)
        said = asides.of(request.prompt)
        designed = self._designed(said, designer)
        build, spot = _facing(designed, spot)
        corner = self._corner(build, spot)
        exported = [self._exported(designed, said.suffix or SCHEMATIC)] if request.export else []
        other_game = said.game and f"It is for this server's Minecraft {build.version}."
        lines = [_statement(build, spot, corner), *build.shortfall, *filter(None, [other_game]), *exported]
        if request.dry_run:
            return Proposal("\n".join([*lines, "That was a dry run, so I build nothing."]), spot)
        return self._proposal(build, spot, corner, lines)

    def adjusted(self, offer: Offer, adjustments: tuple[Adjustment, ...]) -> Proposal:
        build, spot = plan.opened(self.chat.home.store, offer.plan)[0], offer.spot
        stands = self.world.locate(self.player.name)
        for adjustment in adjustments:
            if isinstance(adjustment, Turn):
                build = build.posed(None, adjustment.quarters)
            elif isinstance(adjustment, Move):
                spot = _moved(spot, adjustment.offset(stands.yaw if stands else spot.yaw))
            else:
                build, spot = _facing(build.posed(None, -spot.faced), _before(stands))
        corner = self._corner(build, spot)
        return self._proposal(build, spot, corner, [_statement(build, spot, corner)])

    def _designed(self, said: asides.Asides, designer: Designer | None) -> Build:
        home = self.chat.home
        source = sources.route(home, said.rest, designer, browse=not said.anew)
        terms = designing.Terms(home=home, here=None, game=self._release(), check=self.check)
        if isinstance(source, routing.Found):
            build = designing.from_file(source, terms).having(goal=f"The gallery's {source.path.name}")
        elif source == "model":
            if not self.chat.admission.model_designs.admits(self.player.room):
                raise Refused(TOO_MANY_DESIGNS)
            self.chat.notices.put((self.player.name, "Designing it, which can take minutes. !build cancel stops."))
            build = designing.by_model(said.rest, terms)
        else:
            build = designing.by_wish(reading.read(said.rest), terms)
        return build.heeding(said)

    def _release(self) -> str:
        saved = servers.saved(self.chat.home, self.chat.server).version
        return locating.release(versions.DEFAULT, self.world.about.versions, saved).name

    def _exported(self, build: Build, suffix: str) -> str:
        home = self.chat.home
        kept = artifacts.keep(home.store, designing.file_name(build.design.name) + suffix, build.file(suffix).data)
        return f"I saved it as {artifacts.export(home, kept).name}, which the server's owner has among Bob's files."

    def _corner(self, build: Build, spot: Spot) -> Position:
        heights, size, (x, y, z) = self.world.enter(spot.world), build.grid.size, spot.anchor
        if not spot.exact:
            stood = Whereabouts(world=spot.world, position=spot.anchor, yaw=spot.yaw)
            layers = Layers(self.chat.home.store, self.chat.server.key, spot.world)
            x, y, z = siting.in_front(self.world, stood, size, heights, layers.grounded)
        corner = x, y + spot.lift, z
        siting.require_inside(Box.sized(corner, size), heights, servers.saved(self.chat.home, self.chat.server).region)
        return corner

    def _proposal(self, build: Build, spot: Spot, corner: Position, lines: list[str]) -> Proposal:
        chat, name = self.chat, self.player.name
        order = Order(server=chat.server, requester=name, world=spot.world, at=corner, founded=not spot.exact)
        made = plan.propose(chat.home.store, build, SCHEMATIC, order, pictured=False)
        # The goal is the job's title, which each of its reports repeats.
        titled = made.model_copy(update={"brief": made.brief.model_copy(update={"goal": wording.title(build.goal)})})
        return Proposal("\n".join([*lines, ASKING]), spot, titled)


def _before(stands: Whereabouts | None) -> Spot:
    if stands is None:
        raise BadInput(NOWHERE)
    return Spot(world=stands.world, anchor=stands.position, exact=False, yaw=stands.yaw)


def _facing(build: Build, spot: Spot) -> tuple[Build, Spot]:
    """A file has no known front."""
    if spot.exact or build.design.path:
        return build, spot
    quarters = siting.facing(Whereabouts(world=spot.world, position=spot.anchor, yaw=spot.yaw))
    return build.posed(None, quarters), spot.model_copy(update={"faced": quarters})


def _moved(spot: Spot, by: Position) -> Spot:
    x, y, z = spot.anchor
    return spot.model_copy(update={"anchor": (x + by[0], y, z + by[2]), "lift": spot.lift + by[1]})


def _statement(build: Build, spot: Spot, corner: Position) -> str:
    design = build.design
    front = f", front to the {('south', 'west', 'north', 'east')[design.quarters]}"
    pose = f", turned {90 * design.quarters} degrees" * bool(design.quarters) if design.path else front
    where = f" in {spot.world.removeprefix('minecraft:').replace('_', ' ')}" * (spot.world != OVERWORLD)
    site = f"{Box.sized(corner, build.grid.size)}{where}{pose}"
    return f"{wording.title(build.goal)}; {summary.extent(build.grid)}. Site: {site}."
