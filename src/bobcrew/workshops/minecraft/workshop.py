"""The Minecraft workshop, as the crew sees it. numpy loads only once there is something to draw."""

import re
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.findings import Finding
from bobcrew.runtime.home import Home
from bobcrew.runtime.jobs.context import Context
from bobcrew.runtime.jobs.records import Result
from bobcrew.runtime.minecraft_settings import Designer
from bobcrew.workshops.minecraft import asides, directions, interview, routing, sent
from bobcrew.workshops.minecraft.design import reading
from bobcrew.workshops.minecraft.design.model import interview as model_interview
from bobcrew.workshops.protocol import Declined, Fit, Plan, Question, Request, to_use

if TYPE_CHECKING:
    from bobcrew.workshops.minecraft.building import Build
    from bobcrew.workshops.minecraft.placement.history import Placement

_NAMED = re.compile(r"\b(?:minecraft|schematic|litematica?|worldedit)\b", re.IGNORECASE)
_BUILDING = re.compile(r"\b(?:build|construct)\b", re.IGNORECASE)
_HOME_PAGE = re.compile(r"\bhome ?(?:page|screen|folder|directory|button|route|view|link)\b", re.IGNORECASE)
_AGAIN = re.compile(r"try again\b", re.IGNORECASE)
_NAMES_THE_BUILD = ("kind", "crew.change")


class MinecraftWorkshop:
    offers = "a Minecraft structure, such as a house, a castle, a ship or a village"
    specialists = ("creative", "coder")
    use_of = staticmethod(sent.use_of)

    def __init__(self, home: Home) -> None:
        self._home = home

    def fit(self, request: Request) -> Fit:
        if _NAMED.search(request.text) or routing.names_a_schematic(request.text) or sent.latest(request.files):
            return Fit.NAMED
        if reading.mentions_a_kind(_HOME_PAGE.sub("", request.text)):
            return Fit.LIKELY
        return Fit.POSSIBLE if _BUILDING.search(request.text) else Fit.NONE

    def questions(self, request: Request) -> list[Question]:
        source, request = self._routed(request, browse=not self._asides(request).anew)
        if isinstance(source, routing.Found):
            return []
        question = (model_interview if source == "model" else interview).next_question(request)
        if question is None:
            return []
        from bobcrew.workshops import interviews

        return [interviews.in_turn(question, request, self.specialists)]

    def propose(self, request: Request, previous: Plan | None, change: str | None) -> Plan:
        from bobcrew.workshops.minecraft import destination, plan

        new = request.new_files(previous)
        if previous is None or change is None:
            return self._proposed_anew(request, None, ".schem")
        if sent.latest(new):
            return self._replaced(request, previous, sent.without_it(change, new))
        if new and change == to_use(new):
            raise Declined("A Minecraft build can come only from words, a schematic or a blueprint.")
        undo = directions.asks_to_undo(change)
        standing = destination.standing(self._home, previous, request.delivered) if undo or request.delivered else None
        order, again = plan.order_of(previous), bool(_AGAIN.match(change))
        if undo or (again and order and order.undoes):
            return destination.undoing(self._home, standing)
        previous = destination.designed(self._home, previous, standing)
        return self._revised(request, previous, "place it" if again and order else change, standing)

    def run(self, plan: Plan, context: Context) -> Result | None:
        from bobcrew.workshops.minecraft.plan import carry_out

        return carry_out(self._home.store, plan, context)

    def roams(self, plan: Plan) -> bool:
        """A plan holds its blueprint or its blocks, so it needs neither the gallery nor a file."""
        return True

    def lacks(self, plan: Plan) -> str:
        from bobcrew.workshops.minecraft.placement import equipment
        from bobcrew.workshops.minecraft.placement.orders import Order

        order = plan.body.get("order")
        return equipment.lacks(self._home, Order.model_validate(order).server) if order else ""

    def needs_owner(self, plan: Plan) -> bool:
        """Making files does not. An order is any change to a server, an undo too."""
        return plan.body.get("order") is not None

    def preview(self, plan: Plan) -> bytes:
        from bobcrew.workshops.minecraft.plan import opened

        return opened(self._home.store, plan)[0].viewer()

    def tend(self) -> None:
        if self._home.settings.minecraft.servers:
            from bobcrew.workshops.minecraft.placement import checkups

            checkups.tend(self._home)

    def examine(self) -> list[Finding]:
        if not self._home.settings.minecraft.servers:
            return []
        from bobcrew.workshops.minecraft.placement import checkups

        found = [checkups.renewed(self._home, server) for server in checkups.ways_in(self._home)]
        return [Finding(f"server {each.server} ({each.server.connection})", each.status, each.detail) for each in found]

    def _proposed_anew(self, request: Request, game: str | None, suffix: str) -> Plan:
        from bobcrew.workshops.minecraft import destination

        if sent.latest(request.files):
            request = request.model_copy(update={"text": sent.without_it(request.text, request.files)})
        said = self._asides(request)
        for_a_file = bool(said.suffix or said.converts or said.bedrock)
        to = destination.first(self._home, self._directions(_all_said(request)), for_a_file=for_a_file)
        build = self._first(request, _release(said.game or to.version(self._home) or game), not said.anew)
        return to.proposed(self._home, build.heeding(said), said.suffix or suffix)

    def _replaced(self, request: Request, previous: Plan, change: str) -> Plan:
        """The build in a new file, which goes the same way as the last."""
        from bobcrew.workshops.minecraft import destination, plan

        before = destination.Destination(plan.order_of(previous))
        onward = "" if self._directions(change).placed is not None else before.in_words
        anew = Request(text=f"{change}. {onward}", folder=request.folder, files=request.files)
        return self._proposed_anew(anew, None, previous.body.get("suffix", ".schem"))

    def _revised(self, request: Request, previous: Plan, change: str, standing: "Placement | None") -> Plan:
        from bobcrew.workshops.minecraft import designing, destination, plan, revising

        home, where = self._home, self._directions(change)
        said, (build, suffix) = asides.of(where.rest), plan.opened(home.store, previous)
        before = destination.Destination(plan.order_of(previous))
        if revising.starts_over(build, where.rest):
            # The next build goes the same way as the last, but not to the same spot.
            onward = "" if where.placed is not None else before.in_words
            anew = Request(text=f"{change}. {onward}", folder=request.folder)
            return self._proposed_anew(anew, build.design.version, suffix)
        if where.placed and not (before.order or standing):
            where = where.over(self._directions(_all_said(request)))
        to = destination.changed(home, where, previous, standing)
        unchosen = (None, before.version(home), designing.Terms(home=home).version.name)
        chosen = self._asides(request).game or build.design.version not in unchosen
        moved = not chosen and to.version(home) != before.version(home)
        game = _release(said.game or (to.version(home) if moved else None))
        build = build.having(version=game or build.design.version)
        if said.anew and build.design.source == "gallery":
            build = self._first(request, build.design.version, browse=False)
        if where.placed is None or designing.unread(where.rest):
            build = revising.revised(build, where.rest, designing.Terms(home=home, game=build.design.version))
        return to.proposed(home, build, said.suffix or suffix)

    def _directions(self, text: str) -> directions.Directions:
        return directions.of(text, self._home.settings.minecraft.servers)

    def _asides(self, request: Request) -> asides.Asides:
        return asides.of(self._directions(_all_said(request)).rest)

    def _for_the_designer(self, text: str) -> str:
        return asides.of(self._directions(text).rest).rest

    def _first(self, request: Request, game: str | None, browse: bool) -> "Build":
        from bobcrew.workshops.minecraft import designing

        source, request = self._routed(request, browse=browse)
        terms = designing.Terms(home=self._home, game=game)
        if source == "model":
            return designing.by_model(model_interview.prompt_of(request), terms)
        if source == "parametric":
            return designing.by_wish(interview.wish_of(request), terms)
        added = [answer.text for answer in request.answers if answer.question.key == "crew.added"]
        if source.sent:
            added = [self._for_the_designer(sent.without_it(text, request.files)) for text in added]
        try:
            return designing.from_file(replace(source, rest=", ".join([source.rest, *added])), terms)
        except BadInput as refusal:
            raise Declined(str(refusal)) from None

    def _routed(self, request: Request, *, browse: bool) -> tuple[routing.Found | Designer, Request]:
        """With the request as a designer should read it. An answer that names a file or replaces one starts it anew."""

        def route(text: str) -> routing.Found | Designer:
            return routing.route(self._home, self._for_the_designer(text), request.folder, designer=None, browse=browse)

        text, answers = request.text, request.answers
        if file := sent.latest(request.files):
            return routing.Found(path=Path(file.name), rest=self._for_the_designer(text), sent=file), request
        for place, answer in reversed(list(enumerate(answers))):
            if answer.question.key in _NAMES_THE_BUILD and self._for_the_designer(answer.text):
                chosen = answer.text != answer.question.default and isinstance(route(answer.text), routing.Found)
                if chosen or routing.path_end(text):
                    text, answers = answer.text, answers[place + 1 :]
                break
        answers = tuple(answer.model_copy(update={"text": self._for_the_designer(answer.text)}) for answer in answers)
        return route(text), request.model_copy(update={"text": self._for_the_designer(text), "answers": answers})


def _all_said(request: Request) -> str:
    return ". ".join([request.text, *(answer.text for answer in request.answers)])


def _release(name: str | None) -> str | None:
    from bobcrew.workshops.minecraft.game import versions

    try:
        return name and versions.named(name).name
    except BadInput as unknown:
        raise Declined(str(unknown)) from None
