"""The lead, who sees the whole sprint. With no model it only keeps the record, which the journal is made from."""

from functools import partial
from typing import TypeVar

from pydantic import BaseModel, Field

from bobcrew.runtime import prompts
from bobcrew.runtime.ask import ask
from bobcrew.runtime.errors import BobError
from bobcrew.runtime.jobs.context import Context
from bobcrew.runtime.store.database import StoreFailed
from bobcrew.workshops.software.plan import PlannedTask, Sprint
from bobcrew.workshops.software.proposing import Line
from bobcrew.workshops.software.sprint.budget import Budget
from bobcrew.workshops.software.sprint.standing import Standing

T = TypeVar("T", bound=BaseModel)

RECORD_CHARACTERS = 60_000
"""Of a longer record the model gets the end."""
ENTRY_OUTPUT_CHARACTERS = 1500
MAX_REFINEMENTS = 5
_RECORD = "record"

_render = partial(prompts.render, "bobcrew.workshops.software.sprint")


class Entry(BaseModel, frozen=True):
    task: str
    text: str
    """One line."""
    said: str = ""
    """The agent's last words."""
    output: str = ""


class Advice(BaseModel, frozen=True):
    advice: str = Field(default="", max_length=2000, description="For the agent. Empty if you have nothing to add.")


class NewTask(BaseModel, frozen=True):
    title: Line
    details: str = Field(default="", max_length=2000)


class TaskNote(BaseModel, frozen=True):
    task: str = Field(description="The id of a task in the backlog.")
    note: str = Field(max_length=2000, description="It is added to the task's details.")


class Review(BaseModel, frozen=True):
    learned: list[Line] = Field(default=[], max_length=8)
    notes: list[TaskNote] = Field(default=[], max_length=MAX_REFINEMENTS)
    new_tasks: list[NewTask] = Field(default=[], max_length=MAX_REFINEMENTS)


class Lead:
    def __init__(self, sprint: Sprint, context: Context, budget: Budget) -> None:
        self._sprint, self._context, self._budget = sprint, context, budget

    @property
    def record(self) -> list[Entry]:
        return list((self._context.recall(_RECORD, dict[str, Entry]) or {}).values())

    def hear(self, key: str, task: str, text: str, *, said: str = "", output: str = "") -> None:
        """Add to the record. A step that is repeated has the same `key`, and adds nothing."""
        entry = Entry(task=task, text=text, said=said, output=output[-ENTRY_OUTPUT_CHARACTERS:])
        with self._context.write() as session:
            record = self._context.recall(_RECORD, dict[str, Entry], session) or {}
            same = [earlier for earlier in record.values() if earlier.task == task][-1:] == [entry]
            if key not in record and not same:
                self._context.note(session, _RECORD, record | {key: entry})

    def advise(self, key: str, standing: Standing, task: PlannedTask) -> str:
        advice = self._consult(key, standing, Advice, _render("advice", task=task.id), "advice").advice.strip()
        if advice:
            self.hear(key, task.id, f"The lead advised: {' '.join(advice.split())}")
        return advice

    def review(self, standing: Standing, backlog: str) -> Review:
        outcomes = "\n".join(
            f"- {row['id']}: {row['status']}. {row['reason'] or ''}".strip() for row in standing.rows()
        )
        question = _render("review", outcomes=outcomes, backlog=backlog or "(empty)", most=MAX_REFINEMENTS)
        return self._consult("review", standing, Review, question, "journal")

    def _consult(self, key: str, standing: Standing, shape: type[T], question: str, purpose: str) -> T:
        """The model's answer. A sprint needs none, so without one the answer is empty."""
        context = self._context
        if not context.home.settings.has_model:
            return shape()

        def answer() -> T:
            if self._budget.reached():
                return shape()
            try:
                return ask(context.home, self._prompt(standing, question), shape, purpose=purpose, job=context.job.id)
            except StoreFailed:
                raise
            except BobError as error:
                context.progress(f"The lead gave no {purpose}: {error}")
                return shape()

        return context.once(f"lead {key}", shape, answer)

    def _prompt(self, standing: Standing, question: str) -> str:
        sprint = self._sprint
        plan = (f"- {task.id}: {task.title}\n  {task.details}".rstrip() for task in standing.tasks)
        said = (f"The user said during the sprint: {message.text}" for message in self._context.steering())
        return _render(
            "lead",
            goal="\n\n".join(filter(None, (sprint.goal, sprint.request, sprint.intent, *sprint.constraints, *said))),
            plan="\n".join(plan),
            record=recount(self.record)[-RECORD_CHARACTERS:] or "(nothing yet)",
            question=question,
        )


def recount(entries: list[Entry]) -> str:
    """The entries in full, for a model to read."""
    parts = (
        (
            f"{entry.task}: {entry.text}",
            entry.said and f"The agent said: {entry.said}",
            entry.output and f"Output:\n{entry.output}",
        )
        for entry in entries
    )
    return "\n\n".join("\n".join(filter(None, part)) for part in parts)
