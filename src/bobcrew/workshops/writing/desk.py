"""The bots' steps in one job. Each is paid for once, and none starts after a cancel, in a pause or past a cap."""

import hashlib
import json
from collections.abc import Collection
from dataclasses import replace

from pydantic import BaseModel

from bobcrew.bots import turn
from bobcrew.bots.scene import Scene
from bobcrew.bots.tools.kit import Source
from bobcrew.runtime import asking, spend, worklog
from bobcrew.runtime.artifacts import Artifact
from bobcrew.runtime.errors import UnusableAnswer
from bobcrew.runtime.jobs import steering
from bobcrew.runtime.jobs.context import Cancelled, Context, Suspended
from bobcrew.runtime.jobs.notebook import notes
from bobcrew.runtime.outbox import LEADER
from bobcrew.workshops.writing import briefing, sections
from bobcrew.workshops.writing.plan import Commission

LASTING = "writing "
"""Starts the key of each note that a second try takes over."""
_Shape = type[BaseModel] | type[str]
_OPENED = "opened"
_RAISES = "raises"


class Outcome(BaseModel, frozen=True):
    text: str = ""
    """Empty if the model gave nothing usable. A typed answer is here as JSON."""
    sources: tuple[Source, ...] = ()
    files: tuple[Artifact, ...] = ()
    tainted: bool = False
    """Whether the bot had read text from outside."""


class Desk:
    def __init__(self, work: Commission, context: Context, scene: Scene) -> None:
        self.work, self.context, self.scene = work, context, scene
        self.sources: list[Source] = []
        self.files: dict[str, Artifact] = {}
        """What the bots saved with their own tools, by name."""
        self._taken, self._tainted = 0, False
        context.once(_OPENED, bool, self._open)

    @property
    def steers(self) -> tuple[str, ...]:
        """What the user has said since approving."""
        return (*self.work.steers, *(steer.text for steer in self.context.steering()))

    @property
    def facts(self) -> str:
        return "\n".join((*self.work.facts, *self.steers))

    @property
    def said(self) -> str:
        return "\n\n".join([briefing.said(self.work), *(f"Added during the work: {each}" for each in self.steers)])

    def step(
        self,
        identity: object,
        bot: str,
        doing: str,
        prompt: str,
        *,
        purpose: str,
        shape: _Shape = str,
        tools: Collection[str] = (),
        own_words: bool = False,
    ) -> Outcome:
        """`identity` is all that tells this step from the job's others. `doing` can follow "is".

        With `own_words`, the prompt holds nothing but what the user said.
        """
        if texts := [file.hash for file in self.work.files if file.text]:
            # A second try with another price list must not take over what was written from the first.
            identity = (identity, texts)
        key = f"{LASTING}{purpose} {hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:16]}"
        outcome = self.context.recall(key, Outcome)
        if outcome is None:
            bot = bot if bot in self.scene.roster.bots else LEADER
            self._admit()
            self.context.explain("writing.steps")
            share = self._taken / max(briefing.turns(self.work), self._taken + 1)
            self.context.progress(f"{self.scene.roster.named(bot).name} is {doing}.", share)
            outcome = self._take(bot, prompt, purpose, shape, tools, own_words=own_words)
            with self.context.write() as session:
                self.context.note(session, key, outcome)
            self.log(bot, f"Finished {doing}." if outcome.text else f"Gave nothing usable while {doing}.")
        self._taken, self._tainted = self._taken + 1, self._tainted or outcome.tainted
        self.sources += outcome.sources
        self.files |= {file.name: file for file in outcome.files}
        return outcome

    def log(self, bot: str, text: str) -> None:
        worklog.record(self.context.home.store, self.work.room, bot, worklog.Kind.STEP, text)

    def _take(
        self, bot: str, prompt: str, purpose: str, shape: _Shape, tools: Collection[str], *, own_words: bool
    ) -> Outcome:
        try:
            spoken: turn.Spoken[BaseModel | str] = turn.take(
                replace(self.scene, files=()) if own_words else self.scene,
                bot,
                prompt,
                shape,
                purpose=purpose,
                tools=tools,
                about=self.facts,
                tainted=self._tainted and not own_words,
            )
        except UnusableAnswer:
            return Outcome()
        text = spoken.output if isinstance(spoken.output, str) else json.dumps(spoken.output.model_dump())
        return Outcome(
            text=sections.printable(text).strip(), sources=spoken.sources, files=spoken.files, tainted=spoken.tainted
        )

    def _open(self) -> bool:
        with self.context.write() as session:
            self.context.note(session, steering.LISTENING, True)
            for key, value in notes(session, self.work.resumes or "", LASTING, object).items():
                failed = isinstance(value, dict) and value.get("text") == ""
                # An audit that judged too little may be the very reason for the second try.
                if not failed and not key.startswith(f"{LASTING}audit"):
                    self.context.note(session, key, value)
        return True

    def _admit(self) -> None:
        context, budget = self.context, self.work.budget
        context.check()
        if context.paused:
            raise Suspended
        if budget is None:
            return
        with context.home.store.read() as session:
            spent = spend.amount(session, [context.job.id]).usd
        raises = context.recall(_RAISES, int) or 0
        if spent >= (cap := budget * (1 + raises)):
            question = f"This job has reached its budget: ${spent:.4g} of ${cap:.4g}. Shall I allow ${budget:.4g} more?"
            if context.decide(f"budget {raises}", question, asking.past_budget("this job's budget")) == "stop":
                raise Cancelled("You stopped the job at its budget.")
            with context.write() as session:
                context.note(session, _RAISES, int(spent / budget))
