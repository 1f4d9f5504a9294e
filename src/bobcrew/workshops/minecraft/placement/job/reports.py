"""What a job tells of its end, in words and as facts. Pure."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from bobcrew.runtime.jobs.records import Result
from bobcrew.runtime.numerals import counted
from bobcrew.workshops.minecraft.boxes import spelled
from bobcrew.workshops.minecraft.placement import ground
from bobcrew.workshops.minecraft.placement.history import Kind, Placement
from bobcrew.workshops.minecraft.placement.job import laying
from bobcrew.workshops.minecraft.placement.job.finishing import Verified
from bobcrew.workshops.minecraft.placement.job.standing import Checkpoint, Delivery, Question, Site, Stop
from bobcrew.workshops.minecraft.placement.orders import Order

EXAMPLES = 5
FLAGS = {"overwrite": "--yes", "force": "--force"}
_DONE = {Kind.BUILD: "Built.", Kind.TERRAIN: "Done.", Kind.UNDO: "Undone."}


@dataclass(frozen=True, kw_only=True)
class Account:
    job: str
    title: str
    order: Order
    delivery: Delivery
    site: Site | None
    placement: Placement | None
    point: Checkpoint
    held_chunks: int = 0

    @property
    def facts(self) -> dict[str, Any]:
        """Until the world has been read back, nothing counts as placed."""
        order, site, point = self.order, self.site, self.point
        corner = self.placement.box.low if self.placement else None
        return {
            **self.delivery.facts,
            **point.facts,
            "id": self.job,
            "server": str(order.server),
            "world": site.world if site else order.world,
            "at": (site.at if site else order.at) or corner,
            "placed": 0,
            "failed": point.total or self.delivery.facts.get("blocks", 0),
            "commands": point.commands,
            "changed": bool(point.rounds or point.abandoned),
            "verified": False,
            "stopped": None,
            "notes": [*self.delivery.facts.get("notes", ()), *point.notes],
        }

    def finished(self, verified: Verified) -> Result:
        change, wrong, point = verified.change, verified.wrong, self.point
        if not verified.seen:
            return self.stopped(Stop.FORBIDDEN, point.reason)
        blocks = change.cells & ~ground.where(change.grid, ground.is_air)
        placed, failed = int((blocks & ~wrong).sum()), int(wrong.sum())
        cleared = max(point.total - placed - failed, 0)
        stop = point.stop or (Stop.ABORTED if laying.too_many(failed, point.total) else None)
        stop = stop if failed else None
        differences: list[dict[str, Any]] = [
            {"at": list(change.in_world((x, y, z))), "wanted": str(block)}
            for y, z, x in np.argwhere(wrong)[:EXAMPLES].tolist()
            for block in [change.grid.palette[change.grid.cells[y, z, x]]]
        ]
        parts = [f"{counted(placed, 'block')} in place"] * bool(placed or not cleared)
        found = " and ".join(parts + [f"{counted(cleared, 'cell')} cleared"] * bool(cleared))
        read_back = f"I read the world back, and found {found}. It took {counted(point.commands, 'command')}."
        lines = [
            f"{self._verdict(stop, failed)} {self._subject}",
            read_back if failed else f"Verified: {read_back}",
            # What the server said of a failure is its cause, so that comes ahead of the examples.
            *(point.notes if failed else ()),
        ]
        if failed:
            listed = "; ".join(f"{spelled(each['at'])} should be {each['wanted']}" for each in differences)
            mended = " after mending" * (len(point.rounds) > 1)
            lines.append(
                f"{failed:,} still differ{'s' * (failed == 1)}{mended}: {listed}{'; ...' * (failed > EXAMPLES)}"
            )
        facts = {"placed": placed, "failed": failed, "cleared": cleared, "verified": True, "stopped": stop}
        lines += ["Nothing was changed."] * (not verified.changed)
        return self._result(not failed, lines, facts | {"differences": differences, "changed": verified.changed})

    def stopped(self, stop: Stop, reason: str) -> Result:
        point = self.point
        if not (point.rounds or point.abandoned):
            return self._result(False, [reason, "Nothing was changed."], {"stopped": stop})
        sent = f"{self._subject} It stopped after {counted(point.commands, 'command')}, and was not read back."
        return self._result(False, [reason, sent], {"stopped": stop})

    def unpermitted(self, question: Question) -> Result:
        lines = [question.text, f"Nothing was changed. To go ahead, add {FLAGS[question.needs]}."]
        return self._result(False, lines, _lacking(question))

    def held_up(self, question: Question) -> dict[str, Any]:
        """The facts of a job that has begun, and is kept until a command gives it the permission."""
        go_on, end = f"`bob mc resume {FLAGS[question.needs]}`", f"`bob jobs cancel {self.job}`"
        text = f"{question.text}\nThe job is kept. Go ahead with {go_on}, or end it with {end}."
        return self.facts | _lacking(question) | {"error": text}

    def _verdict(self, stop: Stop | None, failed: int) -> str:
        if stop is Stop.FORBIDDEN:
            return self.point.reason
        if stop is Stop.ABORTED:
            return f"Aborted: more than {laying.MAX_FAILED:.0%} of the blocks failed."
        return "Finished only in part." if failed else _DONE[Kind.of(self.order)]

    @property
    def _subject(self) -> str:
        facts, title = self.facts, self.title.removeprefix("Undo: ")
        at = "" if self.order.terrain else f" at {spelled(facts['at'])}"
        return f"{title},{at} in {facts['world']} on {self.order.server}."

    def _result(self, ok: bool, lines: list[str], facts: dict[str, Any]) -> Result:
        lines += [line for line in (*self.delivery.lines, *self.point.notes) if self.placement and line not in lines]
        if self.held_chunks:
            lines.append(f"{counted(self.held_chunks, 'chunk')} may stay force-loaded until Bob next works there.")
        command = "!build undo" if self.order.requester else f"bob mc undo {self.order.undoes or self.job}"
        if self.order.undoes and not ok and self.placement:
            lines.append(f"To try the rest again: {command}")
        elif self.point.rounds and not self.order.undoes and facts.get("changed", True):
            lines.append(f"To take it back: {command}")
        return Result(ok=ok, report="\n".join(lines), files=self.delivery.files, facts=self.facts | facts)


def _lacking(question: Question) -> dict[str, Any]:
    flag = FLAGS[question.needs]
    return {"stopped": Stop.PERMISSION, "needs": question.needs, "concerns": question.text, "options": [flag]}
