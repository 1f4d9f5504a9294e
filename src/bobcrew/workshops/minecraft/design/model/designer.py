"""Analyse, generate, validate and repair. The model proposes; what it is held to is settled by code."""

import json
import logging
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace

from pydantic import BaseModel, ValidationError

from bobcrew.runtime.ask import ask
from bobcrew.runtime.errors import BobError, UnusableAnswer
from bobcrew.runtime.home import Home
from bobcrew.runtime.models import choice
from bobcrew.runtime.unicode import encodable
from bobcrew.workshops.minecraft.blueprint import writing
from bobcrew.workshops.minecraft.blueprint.document import Blueprint
from bobcrew.workshops.minecraft.design.model import analysis, cache, drafts, requests
from bobcrew.workshops.minecraft.design.model.analysis import Analysis, Size
from bobcrew.workshops.minecraft.design.model.drafts import Draft
from bobcrew.workshops.minecraft.design.model.judging import Standard
from bobcrew.workshops.minecraft.design.model.progress import Progress
from bobcrew.workshops.minecraft.design.model.resizing import Growth
from bobcrew.workshops.minecraft.game.versions import Version
from bobcrew.workshops.minecraft.validation.faults import Expected, Fault
from bobcrew.workshops.minecraft.validation.verdict import validate
from bobcrew.workshops.minecraft.voxels import Grid

MAX_REPAIRS = 2
_QUOTED = 300

log = logging.getLogger(__name__)


class Drawn(BaseModel, frozen=True):
    blueprint: Blueprint
    expected: Expected
    ignored: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


@dataclass(kw_only=True)
class Designer:
    home: Home
    version: Version
    max_blocks: int
    seed: int = 0
    check: Callable[[], None] = lambda: None
    _paid: list[str] = field(default_factory=list)
    """The keys of the answers so far. They are kept until the design has ended, so that an interruption wastes none."""
    _latest: str = ""

    def design(self, prompt: str, size: Size) -> tuple[Drawn, Grid]:
        def work() -> tuple[Drawn, Grid]:
            request = requests.analyse(prompt, size, self.version)
            plan = Analysis.model_validate_json(self._once(request, lambda: self._analyse(request)))
            expected = analysis.expected(prompt, plan, size)
            log.info("Designing %s.", json.dumps(plan.name[:_QUOTED], ensure_ascii=False))
            request = requests.generate(prompt, plan, expected, self.version, self.seed)
            drawn, grid = self._mended(prompt, request, None, self._standard(expected))
            return drawn.model_copy(update={"ignored": tuple(plan.left_out)}), grid

        return self._cached(("design", " ".join(prompt.casefold().split())), work)

    def change(
        self, prompt: str, blueprint: Blueprint, wanted: str, expected: Expected, growths: Collection[Growth]
    ) -> tuple[Drawn, Grid]:
        """A blueprint from elsewhere may have faults already. The model answers only for new kinds."""
        draft = writing.as_json(blueprint)
        had = self._standard(replace(expected, size=(None, None, None))).judge(draft).faults
        standard = replace(self._standard(expected), growths=growths, excused={fault.code for fault in had})
        request = requests.change(prompt, draft, wanted, expected, self.version)
        return self._cached(("change", request), lambda: self._mended(prompt, request, draft, standard))

    def discard(self) -> None:
        """Drop the latest design or change, so that the same request asks the model again."""
        cache.forget(self.home.store, [self._latest])

    def _standard(self, expected: Expected) -> Standard:
        return Standard(expected=expected, version=self.version, max_blocks=self.max_blocks, seed=self.seed)

    def _cached(self, asked: tuple[str, str], work: Callable[[], tuple[Drawn, Grid]]) -> tuple[Drawn, Grid]:
        if not self.home.settings.has_model:
            raise choice.missing(self.home.settings, "The model designer")
        key = self._latest = self._key(*asked)
        if found := self._recalled(key):
            return found
        try:
            drawn, grid = work()
        except Exception as error:
            # Answers that led to a failure or a crash would lead to it again.
            if isinstance(error, UnusableAnswer) or not isinstance(error, BobError):
                cache.forget(self.home.store, self._paid)
            raise
        cache.keep(self.home.store, key, drawn.model_dump_json())
        cache.forget(self.home.store, self._paid)
        return drawn, grid

    def _recalled(self, key: str) -> tuple[Drawn, Grid] | None:
        try:
            drawn = Drawn.model_validate_json(cache.recall(self.home.store, key) or "")
        except ValidationError:
            return None
        grid = validate(drawn.blueprint, version=self.version, max_blocks=self.max_blocks).grid
        note = "This is the design from the last 24 hours, at no cost. Another --seed gives a new one."
        return (drawn.model_copy(update={"notes": (*drawn.notes, note)}), grid) if grid else None

    def _mended(self, prompt: str, request: str, draft: Draft | None, standard: Standard) -> tuple[Drawn, Grid]:
        notes: list[str] = []
        asking, before, faults = request, None, list[Fault]()
        for repairs in range(MAX_REPAIRS + 1):
            try:
                answer = self._draft(asking, repairs)
                draft = drafts.edited(draft, answer) if draft else answer
            except drafts.Unreadable as slip:
                faults = [*(fault for fault in faults if fault.code != "json"), Fault(code="json", message=str(slip))]
                asking = requests.again(request, str(slip))
                continue
            verdict = standard.judge(draft)
            notes += _account(faults, answer, before, verdict.grid)
            before, faults = verdict.grid, list(verdict.faults)
            if not faults and verdict.blueprint and verdict.grid:
                drawn = Drawn(blueprint=verdict.blueprint, expected=standard.expected, notes=(*notes, *verdict.notes))
                return drawn, verdict.grid
            if verdict.fatal:
                raise self._failure("cannot be repaired", faults)
            asking = request = requests.repair(prompt, draft, faults, standard.expected, self.version)
        raise self._failure(f"is still at fault after {MAX_REPAIRS} repairs", faults)

    def _analyse(self, request: str) -> str:
        return ask(self.home, request, Analysis, purpose="analysing a build").model_dump_json()

    def _draft(self, request: str, repairs: int) -> Draft:
        def write() -> str:
            log.info(f"Repair {repairs} of at most {MAX_REPAIRS}." if repairs else "Waiting for the model to draw.")
            most = self.home.settings.minecraft.max_tokens
            text = ask(
                self.home, request, str, purpose="designing a build", max_tokens=most, watch=Progress(self.check)
            )
            return encodable(text)

        answer = self._once(f"{repairs} {request}", write)
        try:
            return drafts.read(answer)
        except drafts.NoJson:
            said = json.dumps(" ".join(answer.split())[:_QUOTED], ensure_ascii=False)
            raise UnusableAnswer(
                f"The model {self.home.settings.model} wrote no blueprint, but said: {said}. Reword the request, or "
                "try a larger model or --designer parametric."
            ) from None

    def _once(self, request: str, answer: Callable[[], str]) -> str:
        self.check()
        self._paid.append(key := self._key("answer", request))
        if (text := cache.recall(self.home.store, key)) is None:
            cache.keep(self.home.store, key, text := answer())
        return text

    def _key(self, *asked: str) -> str:
        chosen = self.home.settings
        settings = (self.version.name, self.max_blocks, self.seed, chosen.minecraft.max_tokens)
        return cache.key_of(*asked, chosen.model, chosen.base_url, *settings)

    def _failure(self, how: str, faults: list[Fault]) -> UnusableAnswer:
        listed = "".join(f"\n- {fault.message}" for fault in faults)
        return UnusableAnswer(
            f"The blueprint from {self.home.settings.model} {how}:{listed}\nTry again, or a larger model, or "
            "--designer parametric.",
            faults=[fault.message for fault in faults],
        )


def _account(faults: list[Fault], answer: Draft, before: Grid | None, after: Grid | None) -> list[str]:
    """What a repair or a change did, so that no shape changes silently."""
    summary = " ".join(str(answer.get("summary") or "").split())[:_QUOTED]
    said = [f"The model says: {summary}"] * bool(summary)
    kinds = ", ".join(dict.fromkeys(fault.code.replace("_", " ") for fault in faults if fault.code != "json"))
    if not kinds:
        return said
    counts = f", going from {before.blocks:,} to {after.blocks:,} blocks" if before and after else ""
    return [" ".join([f"The model repaired its blueprint ({kinds}){counts}.", *said])]
