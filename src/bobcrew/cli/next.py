"""`bob next`."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from bobcrew.cli import approve, discovery, founding, init, jobs, output, pair, resume, sprint, status
from bobcrew.cli.flags import DEFAULTS, Flags
from bobcrew.cli.questions import put_to_user
from bobcrew.crew.rooms import MAX_MESSAGE_CHARACTERS
from bobcrew.runtime import leases, questions, reasons, teaching
from bobcrew.runtime.errors import BadInput, BobError, Busy
from bobcrew.runtime.home import Home, open_home
from bobcrew.runtime.jobs.records import Job
from bobcrew.workshops import answering
from bobcrew.workshops.software import repository, upkeep
from bobcrew.workshops.software import state as states
from bobcrew.workshops.software.founding import wishes
from bobcrew.workshops.software.onward import merging, milestones, surveying
from bobcrew.workshops.software.onward.routing import Step, route
from bobcrew.workshops.software.repository import Repository
from bobcrew.workshops.software.sprint import cleanup, recovery


def take_step(*words: str, flags: Flags = DEFAULTS, state: str | None = None, force: bool = False) -> int:
    """Do what comes next in this folder: set up, plan, analyse the code, or run the next milestone.

    Parameters
    ----------
    words
        What you want built, or your answer to the question that `bob next` last asked.
    state
        Act as in this state: no_config, greenfield, existing_no_docs or existing_with_docs.
    force
        As for `bob resume restart` and `discard`.
    """
    flags.check()
    said = " ".join(words).strip()
    try:
        state = None if state is None else states.named(state)
    except ValueError as error:
        raise BadInput(str(error)) from error
    if len(said) > MAX_MESSAGE_CHARACTERS:
        raise BadInput(f"Say it in at most {MAX_MESSAGE_CHARACTERS:,} characters, or write an intent document.")
    here = repository.around(Path.cwd())
    teaching.explain(home := open_home(), "next.detect")
    if here is None:
        teaching.explain(home, f"next.{Step.INIT}")
        with _reported(Step.INIT, states.NO_CONFIG):
            code = init.onboard(flags)
            _keep(home, repository.here(), said, flags)
            return code
    with _lock(home, here):
        line = surveying.live_jobs(home, here)
        _clean_up_around(home, here, line, flags)
        found = surveying.survey(home, here, line, flags.project)
        now = replace(found.situation, wished=found.situation.wished or (bool(said) and not found.situation.undirected))
        chosen = route(replace(now, state=state, discovered=False, built=False) if state else now)
        if chosen.step is not Step.WAIT:
            reasons.log(home, reasons.Kind.ACTED, f"The next step is: {chosen.step}", chosen.reason, place=here.root)
        if chosen.step in teaching.lessons()["next"]:
            teaching.explain(home, f"next.{chosen.step}")
        with _reported(chosen.step, found.situation.state):
            return _Taking(home, here, found, flags, said, force, state or now.state).take(chosen.step, chosen.reason)


@dataclass(frozen=True)
class _Taking:
    home: Home
    here: Repository
    found: surveying.Survey
    flags: Flags
    said: str
    force: bool
    state: str

    def take(self, step: Step, reason: str) -> int:
        home, here, flags = self.home, self.here, self.flags
        if step in (Step.INIT, Step.REPAIR_CONFIG, Step.DISCOVER):
            _keep(home, here, self.said, flags)
        elif step in (Step.WAIT, Step.APPROVE):
            _not_yet(self.said, reason)
        match step:
            case Step.INIT:
                return init.onboard(flags)
            case Step.REPAIR_CONFIG:
                return init.repair(here, flags, force=self.force)
            case Step.WAIT:
                raise Busy(f"{reason} Watch it with `bob sprint logs --follow`.", id=self.found.line[0].id)
            case Step.ANSWER:
                job = self.found.line[0]
                return jobs.answer(job.id, self.said) if self.said else jobs.go_on(home, job.id)
            case Step.RESUME:
                return self._resume(reason)
            case Step.APPROVE:
                return approve.ask(self.found.situation.held, detach=flags.detach)
            case Step.MERGE:
                return self._merge(reason)
            case Step.DISCOVER:
                return discovery.discover(home, here, flags)
            case Step.CHOOSE:
                return self._choose()
            case Step.SPRINT if self.found.situation.free_tasks:
                return self._milestone()
            case Step.PLAN | Step.SPRINT:
                return (founding.found if self._is_new else founding.plan_on)(home, here, self.said or None, flags)

    @property
    def _is_new(self) -> bool:
        return self.state == states.GREENFIELD and not self.found.situation.built

    def _resume(self, reason: str) -> int:
        choice = self.said.casefold()
        if choice not in resume.CHOICES:
            _not_yet(self.said, reason)
            choice = "continue" * (self.flags.yes and not self.said)
        if choice == "continue":
            return resume.go_on(budget=self.flags.budget, detach=self.flags.detach)
        return resume.take(choice, force=self.force) if choice else resume.choose(force=self.force)

    def _merge(self, reason: str) -> int:
        branches = self.found.situation.unmerged
        question = merging.ask(self.home, self.here, self.found.number, branches[0])
        reply = question.option_for(self.said)
        _not_yet("" if reply else self.said, reason)
        with self.home.store.read() as session:
            urls = merging.addresses(session, self.found.number, branches[0])
        answer, outcome = put_to_user(
            self.home, question, reply=reply, branch=branches[0], unmerged=branches, urls=urls
        )
        output.result(outcome, branch=branches[0], merged=answer == merging.MERGE)
        return 0

    def _choose(self) -> int:
        with self.home.store.read() as session:
            question = questions.waiting(session, self.here.root, topic=surveying.DIRECTION)[0]
        answer, outcome = put_to_user(self.home, question, yes=self.flags.yes, reply=self.said or None)
        output.result(outcome, answer=answer)
        return 0

    def _milestone(self) -> int:
        home, flags = self.home, self.flags
        question = milestones.weigh(
            home, self.here.root, self.found.number, flags.project, can_pair=output.can_prompt()
        )
        if question:
            reply = question.option_for(self.said)
            answer = question.answer if question.closed else put_to_user(home, question, yes=flags.yes, reply=reply)[0]
            if answer == milestones.PAIR:
                return pair.pair(question.about["task"], agent=flags.agent, local=flags.local)
        if self._is_new:
            founding.adopt(home, self.here)
        return sprint.run(None, flags=flags)


@contextmanager
def _lock(home: Home, here: Repository) -> Iterator[None]:
    """Two that ran at once would both plan, and both pay."""
    with ExitStack() as stack:
        try:
            stack.enter_context(leases.hold(home.store, f"next step in {here.key}"))
        except Busy as error:
            raise Busy(
                "Another `bob next` is at work here. `bob status` shows how far it is.", next=Step.WAIT
            ) from error
        yield


def _clean_up_around(home: Home, here: Repository, line: Sequence[Job], flags: Flags) -> None:
    try:
        cleanup.clean(home)
        for job in line:
            recovery.clear_stale_locks(home, job)
    except OSError as error:
        logging.getLogger(__name__).warning("Could not clean up after earlier sprints: %s", error)
    for told in answering.finish_all(home):
        output.note(told)
    if not (line or flags.local):
        upkeep.try_sync(home, here)


def _keep(home: Home, here: Repository, said: str, flags: Flags) -> None:
    if said:
        with home.store.write() as session:
            wishes.leave(session, here.root, said, flags.project)
        output.note("Another step comes first. I have kept your words, and a later `bob next` plans them.")


def _not_yet(said: str, reason: str) -> None:
    if said:
        output.note(f"{reason} That comes first, so give your words to a later `bob next`.")


@contextmanager
def _reported(step: Step, state: str) -> Iterator[None]:
    """Add the step that was taken, and the one that follows, to whatever the step prints."""
    try:
        with output.held() as fields:
            yield
    except BobError as error:
        error.fields = {"state": state, "step": step, "next": step} | error.fields
        raise
    home, here = open_home(), repository.here()
    now = surveying.survey(home, here, surveying.live_jobs(home, here)).situation
    following = route(now).step
    # Setting up ends with a line of its own on what follows.
    advice = f"Next: {status.STEPS[following]}" * (step not in (Step.INIT, Step.REPAIR_CONFIG))
    output.result(advice, **fields | {"state": now.state, "step": step, "next": following})
