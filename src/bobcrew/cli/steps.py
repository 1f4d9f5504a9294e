"""Takes the step that `bob next` has chosen."""

from dataclasses import dataclass, replace

from bobcrew.cli import approve, discovery, founding, init, jobs, output, pair, resume, sprint
from bobcrew.cli.flags import Flags
from bobcrew.cli.questions import put_to_user
from bobcrew.runtime import questions
from bobcrew.runtime.errors import Busy, NeedsAnswer
from bobcrew.runtime.home import Home
from bobcrew.workshops.software import projects, repository
from bobcrew.workshops.software import state as states
from bobcrew.workshops.software.discovery import direction
from bobcrew.workshops.software.founding import wishes
from bobcrew.workshops.software.onward import hearing, merging, milestones, surveying
from bobcrew.workshops.software.onward.routing import Step
from bobcrew.workshops.software.repository import Repository


@dataclass(frozen=True)
class Taking:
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
                return init.repair(here, flags, force=self.force, reply=hearing.answer_in(self.said))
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
        choice = hearing.answer_in(self.said) or ""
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
            question = questions.waiting(session, self.here.root, topic=direction.TOPIC)[0]
        answer, outcome = put_to_user(self.home, question, yes=self.flags.yes, reply=self.said or None)
        output.result(outcome, answer=answer)
        return 0

    def _milestone(self) -> int:
        home, root, number = self.home, self.here.root, self.found.number
        with home.store.read() as session:
            tasks = milestones.upcoming(session, root, number, self.flags.project)
        # The sprint must be the one that was weighed, or a failure could be paid for again unasked.
        flags = replace(self.flags, project=tasks[0].project)
        question = milestones.weigh(home, root, number, tasks, can_pair=output.can_prompt())
        answer = hearing.answer_in(self.said)
        if question and question.closed:
            answer = answer or question.answer
        elif question:
            answer = put_to_user(home, question, yes=flags.yes, reply=answer)[0]
        if answer == milestones.PAIR:
            task = question.about["task"] if question else None
            return pair.pair(task, agent=flags.agent, project=flags.project, local=flags.local)
        if self._is_new:
            founding.adopt(home, self.here)
        return sprint.run(None, flags=flags)


def onboard(home: Home, said: str, flags: Flags) -> int:
    """In a folder that is no repository yet."""
    reply = hearing.for_onboarding(said)
    try:
        code = init.onboard(flags, reply=reply)
    except NeedsAnswer:
        _not_yet(said, "The folder is not set up.")
        raise
    _keep(home, repository.here(), said, flags)
    return code


def _keep(home: Home, here: Repository, said: str, flags: Flags) -> None:
    if said and not hearing.answer_in(said):
        with home.store.write() as session:
            number = repository.register(session, here)
            project = flags.project and projects.select(session, number, flags.project, here.root).name
            wishes.leave(session, here.root, said, project)
        output.note("Another step comes first. I have kept your words, and a later `bob next` plans them.")


def _not_yet(said: str, reason: str) -> None:
    if said:
        output.note(f"{reason} That comes first, so give your words to a later `bob next`.")
