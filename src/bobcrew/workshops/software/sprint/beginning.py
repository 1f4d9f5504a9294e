"""How the sprints of a repository that Bob started from nothing find their checks, and stay fit to merge."""

import re
from dataclasses import replace

from sqlalchemy.orm import Session

from bobcrew.runtime import files, reasons
from bobcrew.runtime.errors import BadInput
from bobcrew.workshops.software import checkouts, config
from bobcrew.workshops.software.config import Config
from bobcrew.workshops.software.founding import beginnings
from bobcrew.workshops.software.gates import Verdict
from bobcrew.workshops.software.plan import PlannedTask
from bobcrew.workshops.software.sprint import opening
from bobcrew.workshops.software.sprint.team import Team
from bobcrew.workshops.software.sprint.worktree import Worktree

_DETECTED = "checks detected"
_NO_RUNNER = re.compile(r"No module named '?pytest|\b(?:npm|pnpm|yarn|go|cargo|make|python3?): (?:command )?not found")


def judge(team: Team, parent: str, commit: str) -> tuple[Verdict, Config | None]:
    """Also the configuration with the checks that were detected in `commit`, if the sprint had none."""
    gates = team.gates
    if not team.site.founded or gates.config.checks:
        return gates.judge(parent, commit), None
    with checkouts.throwaway(team.site.root, commit, team.places.scratch) as folder:
        detected = config.detect(folder)
    found = gates.config.model_copy(update={"checks": detected.checks, "setup": gates.config.setup or detected.setup})
    verdict = replace(gates, config=found).judge(parent, commit)
    # A guess that this machine cannot run is no fault of the work.
    if not found.checks or (verdict.failure and _NO_RUNNER.search(verdict.output)):
        return gates.judge(parent, commit), None
    return verdict, found


def adopt(team: Team, task: PlannedTask, found: Config | None, session: Session) -> None:
    """As `task` lands, the checks that it brought become the sprint's."""
    if found and not team.site.config.checks:
        team.site = team.site.model_copy(update={"config": found})
        team.sprint = team.sprint.model_copy(update={"site": team.site})
        team.context.note(session, opening.SETTLED, team.sprint)
        team.context.note(session, _DETECTED, True)
        what, why = (
            f"Check the work with: {'; '.join(found.commands)}",
            f"There were no checks, and {task.id} brought these.",
        )
        reasons.record(session, reasons.Kind.ACTED, what, why, place=team.site.root, job=team.context.job.id)


def store_checks(team: Team) -> None:
    """Keep what the sprint detected for the next one."""
    site, context = team.site, team.context
    if context.recall(_DETECTED, bool):
        try:
            if beginnings.store_checks(site.root, site.config.commands, site.config.setup, context.home.backups):
                context.progress(f"Put the checks in {config.CONFIG}: {'; '.join(site.config.commands)}")
        except BadInput as error:
            context.progress(f"The checks are not stored. {error}")


def leave_out(team: Team, task: PlannedTask, worktree: Worktree) -> None:
    """Keep a copy of each file that the agent made and the checkout has untracked, as no commit will hold it."""
    for name in team.site.untracked:
        path = worktree.folder / name
        if path.is_file() and not path.is_symlink() and name not in team.site.config.copy_files:
            kept = team.context.home.backups / team.context.job.id / worktree.name / name
            files.write(kept, path.read_bytes())
            told = f"{name} is left out, as git could not merge it over your untracked one. It is kept at {kept}"
            team.context.progress(f"{task.id}: {told}")
            team.lead.hear(f"{worktree.name} left out {name}", task.id, told)
