"""What stops a sprint until the user says how to go on. Nothing is given up meanwhile."""

from bobcrew.runtime.asking import Option, Step
from bobcrew.runtime.errors import BobError
from bobcrew.runtime.jobs import outages
from bobcrew.workshops.software import bases
from bobcrew.workshops.software.sprint import opening
from bobcrew.workshops.software.sprint.standing import Snag, Standing
from bobcrew.workshops.software.sprint.team import Team

CONTINUE, RESOLVE, APPROVE, KEEP = "continue", "resolve", "approve", "keep"
_TRADE_OFFS = {
    CONTINUE: "tries again, which helps only once the cause is put right",
    RESOLVE: "agents redo the conflicting work on the latest base, at the cost of their runs",
    APPROVE: "delivers the work with everything that the gates objected to",
    KEEP: "costs nothing more, but nothing is pushed and the rest is left to you",
}


def hit(team: Team, question: str, way_on: str, concerns: tuple[str, ...] = ()) -> None:
    question += f", or I can keep it all {_where_kept(team)} and end here."
    snag = Snag(question=question, options=(way_on, KEEP), concerns=concerns)
    team.change(lambda now: now.but(snag=snag, snags=now.snags + 1))


def trouble(team: Team, what: str, error: BobError) -> None:
    team.context.check()
    outages.require_room(team.context, error)
    hit(team, f"{what} {error}\nI can continue once that is put right", CONTINUE)


def can_deliver(team: Team, *, push: bool = True) -> bool:
    """Whether the sprint can still commit and push. If not, that is a snag, and no agent is to blame."""
    site = team.site.model_copy(update={"base": team.standing.base, "remote": team.site.remote if push else None})
    try:
        opening.preflight(team.context.home, site, team.context.job.id)
    except BobError as error:
        trouble(team, "The sprint cannot go on.", error)
        return False
    return True


def step_for(snag: Snag) -> Step:
    """Only a conflict has a way on that Bob may take by itself."""
    return Step(
        what=snag.options[0],
        options=[Option(name=name, trade_off=_TRADE_OFFS[name]) for name in snag.options],
        missing="whether the cause has been put right" * (CONTINUE in snag.options),
        destroys="what the gates protect" * (APPROVE in snag.options),
    )


def settle(team: Team, snag: Snag) -> None:
    standing = team.standing.but(snag=None)
    answer = team.context.decide(f"snag {standing.snags}", snag.question, step_for(snag))
    if answer == KEEP:
        standing = standing.but(halted=f"You chose to end the sprint, and to keep its work {_where_kept(team)}.")
    elif answer == APPROVE:
        standing = standing.but(approved=(*standing.approved, *snag.concerns))
    elif answer == RESOLVE:
        try:
            standing = _landed_again(team, standing)
        except BobError as error:
            return trouble(team, "The conflict is not resolved.", error)
    team.change(lambda _: standing)
    return None


def _where_kept(team: Team) -> str:
    """Documents that a hook refused are on no branch."""
    return "in a saved ref" if team.sprint.discovery and not team.standing.done else "on a local branch"


def _landed_again(team: Team, standing: Standing) -> Standing:
    """Each finished task lands once more, now on the latest base, so that a conflict goes to an agent as any does."""
    onto, outcomes = bases.destination(team.site, standing.base).base, standing.outcomes
    team.stay.keep(team.places.saved_ref("before-rebase"), standing.head)
    for task in standing.done:
        standing = standing.reopened(task, str(outcomes[task].commit))
    return standing.but(base=onto, head=onto)
