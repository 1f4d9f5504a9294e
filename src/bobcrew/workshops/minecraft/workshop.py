"""The Minecraft workshop, as the crew sees it. numpy loads only once there is something to draw."""

import re

from bobcrew.runtime.home import Home
from bobcrew.runtime.jobs.context import Context
from bobcrew.runtime.jobs.records import Result
from bobcrew.workshops.minecraft import interview
from bobcrew.workshops.minecraft.design import reading
from bobcrew.workshops.minecraft.design.wishes import Wish
from bobcrew.workshops.protocol import Declined, Fit, Plan, Question, Request

_NAMED = re.compile(r"\b(?:minecraft|schematic|worldedit)\b", re.IGNORECASE)
_BUILDING = re.compile(r"\b(?:build|construct)\b", re.IGNORECASE)
_HOME_PAGE = re.compile(r"\bhome ?(?:page|screen|folder|directory|button|route|view|link)\b", re.IGNORECASE)
_CHANGES = 'I can change the size, material, roof, flags, towers, floors or moat, as in "taller, with a red roof".'


class MinecraftWorkshop:
    offers = "a Minecraft house, tower or castle"

    def __init__(self, home: Home) -> None:
        self._home = home

    def fit(self, request: Request) -> Fit:
        if _NAMED.search(request.text):
            return Fit.NAMED
        if reading.mentions_a_kind(_HOME_PAGE.sub("", request.text)):
            return Fit.LIKELY
        return Fit.POSSIBLE if _BUILDING.search(request.text) else Fit.NONE

    def questions(self, request: Request) -> list[Question]:
        question = interview.next_question(request)
        return [question] if question else []

    def propose(self, request: Request, previous: Plan | None, change: str | None) -> Plan:
        from bobcrew.workshops.minecraft import plan

        if previous is None or change is None:
            return plan.propose(self._home.store, interview.wish_of(request))
        before = Wish.model_validate(previous.body["wish"])
        after = reading.read(change, before.model_copy(update={"ignored": ()}))
        revised = plan.propose(
            self._home.store, after.model_copy(update={"ignored": tuple(dict.fromkeys(before.ignored + after.ignored))})
        )
        if revised.body["blueprint"] == previous.body["blueprint"]:
            unknown = ", ".join(f'"{phrase}"' for phrase in after.ignored)
            reason = f"I do not know how to do {unknown}." if unknown else "That would change nothing."
            raise Declined(f"{reason} {_CHANGES}")
        return revised

    def run(self, plan: Plan, context: Context) -> Result:
        from bobcrew.workshops.minecraft.plan import carry_out

        return carry_out(plan, context)
