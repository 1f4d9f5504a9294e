"""A guest's request for software. No agent or model sees any code until an owner has said yes."""

import logging
from collections.abc import Sequence

from bobcrew.runtime.errors import BobError
from bobcrew.runtime.home import Home
from bobcrew.workshops.protocol import Brief, Declined, Plan, Request
from bobcrew.workshops.software import planning, whereabouts
from bobcrew.workshops.software.plan import Sprint
from bobcrew.workshops.software.repository import Repository
from bobcrew.workshops.software.roaming import departing
from bobcrew.workshops.software.website import folders

log = logging.getLogger(__name__)


def plan(home: Home, request: Request, before: Sprint | None, change: str | None, known: Sequence[Repository]) -> Plan:
    """One task in the guest's own words: in the repository that they name, or else in a new folder."""
    words = f"{before.request}\n\nThen they asked for this change: {change}" if before and change else request.text
    named = whereabouts.named_in(change or "", known) or whereabouts.named_in(words, known)
    root = named[0].root if len(named) == 1 else whereabouts.unused_folder(folders.parent_for(home, None), words)
    try:
        sprint = planning.as_one_task(home, planning.site_of(home, root), words)
    except BobError as error:
        log.warning("A guest's request for software cannot be planned. %s", error)
        raise Declined("I cannot take on that software work as things stand. An owner can see why.") from error
    where = "In a new folder" if sprint.site.new else f"In {root.name}"
    shown = Brief(
        goal=sprint.goal,
        in_scope=(words,),
        out_of_scope=(),
        constraints=(where, "Its questions and its report go to the owners"),
        next_steps=(),
        estimate="One task for a coding agent, at the owner's cost.",
    )
    whole = departing.plan_of(home, sprint.model_copy(update={"later": True, "files": request.files}))
    return whole.model_copy(update={"for_guests": shown})
