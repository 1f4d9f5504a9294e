"""One task, from its first attempt to a landed commit or a reason."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from string import ascii_lowercase

from bobcrew.runtime.agents.protocol import AgentUnavailable
from bobcrew.runtime.jobs import outages
from bobcrew.workshops.software.backlog import BLOCKED, DONE, FAILED
from bobcrew.workshops.software.git import GitFailed, git
from bobcrew.workshops.software.plan import PlannedTask, agent_for, collaborators
from bobcrew.workshops.software.sprint import approvals, baseline, beginning, lead, saving
from bobcrew.workshops.software.sprint.approvals import Approval
from bobcrew.workshops.software.sprint.attempts import Line
from bobcrew.workshops.software.sprint.budget import Parked
from bobcrew.workshops.software.sprint.judging import Judgement
from bobcrew.workshops.software.sprint.standing import Outcome
from bobcrew.workshops.software.sprint.team import Team

TRIED_CHARACTERS = 20_000


@dataclass(frozen=True)
class TaskRun:
    team: Team
    task: PlannedTask

    def carry(self) -> None:
        with suppress(Parked):
            try:
                self._attempt()
            except GitFailed as error:
                self.team.context.check()
                outages.require_room(self.team.context, error)
                self._give_up(Outcome(status=FAILED, reason=str(error)))

    def _attempt(self) -> None:
        team, standing = self.team, self.team.standing
        line = Line(team=team, task=self.task, name=standing.name_of(self.task), agent=agent_for(team.site, self.task))
        if (set_up := line.begin()).failure and not baseline.set_up_was_broken(team):
            return self._give_up(Outcome(status=FAILED, reason=set_up.failure, output=set_up.output))
        if carried := standing.carried.get(self.task.id):
            line.move(carried)
        if self._land(line, team.site.config.retries + 1):
            return None
        last = line.judged
        assert last is not None
        if not last.held and any(self._land(other, 1) for other in self._collaborate(line)):
            return None
        if line.held:
            return self._hold(line.held)
        return self._give_up(Outcome(status=FAILED, reason=last.reason, output=last.verdict.output))

    def _land(self, line: Line, tries: int) -> bool:
        """Work and land, going back to the agent whenever the sprint's head has moved against the work."""
        team = self.team
        with ExitStack() as turn:
            resolving = False
            while commit := line.work(tries):
                judged = self._try_landing(line, commit)
                if judged.cause == "conflict" and not judged.commit and not resolving:
                    resolving = turn.enter_context(team.resolving)
                    judged = self._try_landing(line, commit, anew=True)
                if judged.commit:
                    saving.clear(team, self.task)
                    return True
        return False

    def _try_landing(self, line: Line, commit: str, *, anew: bool = False) -> Judgement:
        team = self.team
        if not team.sprint.discovery:
            team.context.explain("sprint.landing")
        with team.landing:
            judged = line.move(commit) if anew else line.judged
            assert judged is not None
            while judged.commit and line.worktree.base != team.standing.head:
                judged = line.move(judged.commit)
            if judged.commit:
                team.context.check()
                team.stay.keep(team.places.holding_ref, judged.commit)
                flaky = judged.verdict.flaky
                outcome = Outcome(status=DONE, commit=judged.commit, approved=judged.approved, flaky=flaky)
                team.end(self.task, outcome, partial(beginning.adopt, team, self.task, judged.detected))
                team.stay.show(judged.commit)
        return judged

    def _collaborate(self, first: Line) -> list[Line]:
        """Several agents start afresh, knowing what was tried. Returns those that pass, the smallest change first."""
        team, task = self.team, self.task
        agents = collaborators(team.site, task)
        if not agents:
            return []
        team.context.progress(f"{task.id}: its retries are used up, so {len(agents)} more attempt it side by side.")
        what = f"{task.id}: Had {len(agents)} more attempt it side by side."
        team.context.act(what, "Its retries were used up.", key=f"{first.name} collaborators")
        tried = lead.recount([entry for entry in team.lead.record if entry.task == task.id])[-TRIED_CHARACTERS:]
        lines = [
            Line(team=team, task=task, name=f"{first.name}-{letter}", agent=agent, tried=tried)
            for letter, agent in zip(ascii_lowercase, agents, strict=False)
        ]
        team.contenders.update(line.name for line in lines[1:])
        try:
            with ThreadPoolExecutor(len(lines)) as pool:
                commits = list(pool.map(_contend, lines))
        finally:
            team.contenders.difference_update(line.name for line in lines)
        first.held = first.held or next((line.held for line in lines if line.held), None)
        passed = [(self._size(commit), line) for commit, line in zip(commits, lines, strict=True) if commit]
        return [line for _, line in sorted(passed, key=lambda pair: pair[0])]

    def _size(self, commit: str) -> int:
        return len(git(self.team.site.root, "diff-tree", "--patch", "--unified=0", f"{commit}^", commit))

    def _hold(self, judged: Judgement) -> None:
        team, task, commit = self.team, self.task, str(judged.held)
        ref = team.places.saved_ref(f"{task.id}-for-approval")
        team.stay.keep(ref, commit)
        approval = Approval(
            repository=team.standing.repository,
            task=task.id,
            job=team.context.job.id,
            commit=commit,
            diff=approvals.fingerprint(team.site.root, commit),
            concerns=list(judged.verdict.concerns),
            status=approvals.WAITING,
        )
        reason = f"{judged.reason} If that is right, allow this one diff with `bob approve {task.id}`."
        outcome = Outcome(status=BLOCKED, reason=reason, held=commit, saved=ref)
        saving.save(team, task)
        team.end(task, outcome, lambda session: session.merge(approval))
        team.context.notify(f"{task.id} waits for you. {reason}")
        saving.clear(team, task)

    def _give_up(self, outcome: Outcome) -> None:
        self.team.end(self.task, outcome.model_copy(update={"saved": saving.save(self.team, self.task)}))
        saving.clear(self.team, self.task)


def _contend(line: Line) -> str | None:
    try:
        return None if line.begin().failure and not baseline.set_up_was_broken(line.team) else line.work(1)
    except (GitFailed, AgentUnavailable) as error:
        if isinstance(error, AgentUnavailable) and line.agent == agent_for(line.team.site, line.task):
            raise
        line.team.lead.hear(f"{line.name} broken", line.task.id, f"Collaborator {line.name} was given up. {error}")
        return None
