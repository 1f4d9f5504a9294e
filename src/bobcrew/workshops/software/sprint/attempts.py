"""One agent's line of work on a task, in one worktree.

Every paid or slow step is a note of the job, so after a crash the same calls replay the notes and reach the same place.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from bobcrew.runtime.agents.protocol import Assignment
from bobcrew.runtime.jobs import outages
from bobcrew.runtime.jobs.context import Suspended
from bobcrew.workshops.software import ports, sent
from bobcrew.workshops.software.gates import Verdict
from bobcrew.workshops.software.git import commit_of, git
from bobcrew.workshops.software.plan import PlannedTask
from bobcrew.workshops.software.sprint import beginning, instructions, judging, runs, saving
from bobcrew.workshops.software.sprint.judging import PLACE, Judgement, Start, rejected
from bobcrew.workshops.software.sprint.runs import Run
from bobcrew.workshops.software.sprint.team import Team
from bobcrew.workshops.software.sprint.worktree import Uncommittable, Worktree

CONFLICT_DIFF_CHARACTERS = 30_000


@dataclass(kw_only=True)
class Line:
    team: Team
    task: PlannedTask
    name: str
    agent: str
    tried: str = ""
    """For a collaborator, what others have tried."""
    judged: Judgement | None = None
    failures: int = 0
    held: Judgement | None = None
    """The last judgement that the user's approval would turn."""
    _start: Start = field(init=False)
    _last: Run | None = None
    _runs: int = 0
    _subject: str | None = None
    _moves: int = 0
    _moved: str | None = None
    """The commit that was last moved."""

    @property
    def worktree(self) -> Worktree:
        # A start that names no base is from a sprint of one task at a time.
        return self.team.worktree(self.name, self._start.base or self.team.standing.head)

    def begin(self) -> Verdict:
        """Make the worktree. Returns the verdict of the set-up command."""
        self.team.context.explain("discovery.branch" if self.team.sprint.discovery else "sprint.worktree")
        self._start = self.team.context.once(f"{self.name} worktree", Start, self._create)
        return self._start.verdict

    def work(self, tries: int) -> str | None:
        """Have the agent work until the gates pass or it has failed `tries` times. Returns the commit that passed."""
        once = self.team.context.once
        while not (self.judged and self.judged.commit) and self.failures < tries:
            self._runs += 1
            run = self._last = once(f"{self.name} attempt {self._runs}", Run, partial(self._run, tries))
            if self.judged and self.judged.verdict.failure == judging.REFUSED:
                self._subject = judging.offered_subject(run.said) or self._subject
            if not run.unfinished:
                judged = self._judged_once(f"judgement {self._runs}", partial(self._judge, run))
                self._take(judged, f"attempt {self._runs}", run.said)
                if judged.commit and once(f"{self.name} told more {self._runs}", bool, partial(self._told_more, run)):
                    self.judged, self._last = None, run.model_copy(update={"unfinished": True})
        return self.judged.commit if self.judged else None

    def move(self, commit: str) -> Judgement:
        """Put `commit`'s changes on the sprint's head, and judge the two together."""
        self._moves += 1
        judged = self._judged_once(f"move {self._moves}", partial(self._move, commit))
        self._start, self._moved = judged.start or self._start, commit
        self._take(judged, f"move {self._moves}")
        return judged

    def _judged_once(self, step: str, judge: Callable[[], Judgement]) -> Judgement:
        def fairly() -> Judgement:
            if not (judged := judge()).commit:
                outages.require_room(self.team.context)
            return judged

        return self.team.context.once(f"{self.name} {step}", Judgement, fairly)

    def _told_more(self, run: Run) -> bool:
        """Whether the user has said something while the checks ran."""
        return any(message.id > run.heard for message in self.team.context.steering(self.task.id))

    def _take(self, judged: Judgement, step: str, said: str = "") -> None:
        self.judged, self.held = judged, judged if judged.held else self.held
        self.failures += judged.commit is None and judged.cause == "retry"
        who = "On the sprint's latest commit, the work" if judged.start else f"Run {self._runs} of {self._who}"
        if not judged.commit:
            refused = f"{self.task.id}: {who} was {'held for your approval' if judged.held else 'not accepted'}."
            self.team.context.veto(refused, judged.reason, key=f"{self.name} {step}")
        what = "passed the gates." if judged.commit else f"was not accepted. {judged.reason}"
        what += f" It changed {', '.join(judged.files)}." * bool(judged.files)
        if not (judged.start and judged.commit):
            output = judged.verdict.output if judged.cause != "conflict" and not judged.commit else ""
            self.team.lead.hear(f"{self.name} {step}", self.task.id, f"{who} {what}", said=said, output=output)

    @property
    def _who(self) -> str:
        return f"{f'collaborator {self.name}' if self.tried else 'the agent'} ({self.agent.partition(':')[0]})"

    def _create(self) -> Start:
        worktree = self.team.worktree(self.name, self.team.standing.head)
        worktree.create()
        start = self._set_up(worktree, git(worktree.root, "rev-parse", f"{worktree.base}^{{tree}}"))
        worktree.ready()
        return start

    def _set_up(self, worktree: Worktree, tree: str) -> Start:
        start, config = Start(tree=tree, base=worktree.base), self.team.site.config
        if config.setup or config.copy_files:
            with ports.reserved(self.team.context.home.store) as environment:
                verdict = self.team.gates.set_up(worktree.folder, environment)
            if verdict.failure:
                outages.require_room(self.team.context)
            dressed = worktree.stage(tree)
            start = Start(verdict=verdict, tree=tree, base=worktree.base, dressed=None if dressed == tree else dressed)
        sent.lay_out(self.team.context.home.store, self.team.sprint, worktree.folder)
        self._note_place(start)
        return start

    def _note_place(self, start: Start) -> None:
        with self.team.context.write() as session:
            self.team.context.note(session, f"{PLACE}{self.name}", start)

    def _present(self) -> Worktree:
        """The worktree, made again with its last judged work if somebody has deleted it."""
        worktree = self.worktree
        if not worktree.exists:
            worktree.create()
            if self._moved:
                worktree.replay(self._moved)
            self._set_up(worktree, self._start.tree)
            draft = commit_of(worktree.root, self.team.places.saved_ref(self.name))
            if draft and commit_of(worktree.root, f"{draft}^") == worktree.base:
                worktree.restore(draft)
            worktree.ready()
        if self.team.stay.moves and (placed := self.team.context.recall(f"{PLACE}{self.name}", Start)):
            # What set-up wrote on another machine is in no commit.
            self._start = self._start.model_copy(update={"dressed": placed.dressed})
        return worktree

    def _run(self, tries: int) -> Run:
        team, task, judged, last = (
            self.team,
            self.task,
            self.judged,
            self._last and self._last.after(self.team.stay.moves),
        )
        team.context.check()
        outages.require_room(team.context)
        worktree, config = self._present(), team.site.config
        retry = judged and judged.cause == "retry" and not (last and last.unfinished)
        advice = team.lead.advise(f"{self.name} advice {self._runs}", team.standing, task) if retry else ""

        def assign(heard: int) -> Assignment:
            count = f", attempt {self.failures + 1} of {tries}" * bool(retry)
            why = f" again{count}. {judged.reason}" if judged else "."
            team.context.explain("sprint.retry" if judged else "sprint.agent")
            if judged:
                again = f"{task.id}: Gave the work back to {self._who}{count}."
                team.context.act(again, judged.reason, key=f"{self.name} run {self._runs}")
            team.context.progress(f"{task.id}: {self._who} is working{why}")
            messages = [message for message in team.context.steering(task.id) if message.id <= heard]
            opening = instructions.opening(team, task, worktree.base, self.tried)
            news = instructions.setback(judged.cause, judged.verdict, advice) if judged else ""
            whole = instructions.joined(opening, news, instructions.going_on(last), instructions.steering(messages))
            unheard = instructions.steering([message for message in messages if last and message.id > last.heard])
            return Assignment(
                title=task.title,
                prompt=instructions.joined(instructions.going_on(last) or news, unheard)
                if last and last.conversation
                else whole,
                opening=opening,
                folder=worktree.folder,
                timeout=team.site.task_timeout,
                idle_timeout=config.idle_timeout,
                log=team.places.logs / f"{self.name}.log",
                permissions=config.permissions,
                watch=team.context.watch,
                earlier=last,
            )

        try:
            run = runs.run_agent(team, self.agent, task.id, self.name, assign)
        except Suspended:
            # As on one machine, the next agent goes on from what this one has done.
            saving.share(team, worktree, self._start)
            raise
        # Even an agent that ended well may have failed to write, so it goes on in its worktree once there is room.
        outages.require_room(team.context)
        saving.share(team, worktree, self._start)
        return run.model_copy(update={"moves": team.stay.moves})

    def _judge(self, run: Run) -> Judgement:
        if run.trouble:
            return rejected(run.trouble, run.said)
        worktree, start = self._present(), self._start
        try:
            tree = self._stage(worktree)
            laid = set(self.team.sprint.pictures.values())
            if tree == start.tree or laid.issuperset(worktree.differences(worktree.base, tree)):
                return rejected("The agent changed nothing.", run.said)
            return self._submit(worktree, tree)
        except Uncommittable as error:
            return rejected(str(error), "")

    def _stage(self, worktree: Worktree) -> str:
        beginning.leave_out(self.team, self.task, worktree)
        return judging.stage(worktree, self._start)

    def _submit(self, worktree: Worktree, tree: str) -> Judgement:
        details = "" if self.task.id in self.team.standing.repairs else self.task.details
        message = f"{self._subject or self.task.title}\n\n{details}"
        return judging.submit(self.team, self.task, worktree, self._start, tree, message)

    def _move(self, commit: str) -> Judgement:
        team, root = self.team, self.team.site.root
        self._present()
        worktree = team.worktree(self.name, team.standing.head)
        # The worktree is about to lose any part of the commit that conflicts.
        team.stay.keep(team.places.saved_ref(f"{self.name}-before-move{self._moves}"), commit)
        self._note_place(Start(tree=f"{worktree.base}^{{tree}}", base=worktree.base))
        tree, conflicts = worktree.replay(commit)
        start = Start(tree=tree, base=worktree.base)
        if conflicts:
            lost = git(
                root, "--literal-pathspecs", "diff-tree", "--patch", f"{commit}^", commit, "--", *conflicts[:200]
            )
            failure = f"It conflicts with work that landed first, in {', '.join(conflicts[:10])}."
            judged = rejected(failure, lost[:CONFLICT_DIFF_CHARACTERS]).model_copy(update={"cause": "conflict"})
        elif not worktree.differences(worktree.base, start.tree):
            judged = rejected("Work that landed first made the same changes, so this task has changed nothing.", "")
        else:
            message = git(root, "cat-file", "commit", commit).partition("\n\n")[2]
            judged = judging.submit(self.team, self.task, worktree, start, start.tree, message)
        if judged.commit is None:
            start = self._set_up(worktree, start.tree).model_copy(update={"verdict": Verdict()})
        cause = "conflict" if conflicts else "combined"
        return judged.model_copy(update={"start": start, "cause": cause})
