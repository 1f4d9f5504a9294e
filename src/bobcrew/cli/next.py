"""`bob next`."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from bobcrew.cli import output, status, steps
from bobcrew.cli.flags import DEFAULTS, Flags
from bobcrew.runtime import leases, reasons, teaching
from bobcrew.runtime.errors import BadInput, BobError, Busy
from bobcrew.runtime.home import Home, open_home
from bobcrew.runtime.inbox import MAX_MESSAGE_CHARACTERS
from bobcrew.runtime.jobs.records import Job
from bobcrew.workshops import answering
from bobcrew.workshops.software import repository, upkeep
from bobcrew.workshops.software import state as states
from bobcrew.workshops.software.onward import hearing, merging, surveying
from bobcrew.workshops.software.onward.routing import Situation, Step, route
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
            return steps.onboard(home, said, flags)
    with _lock(home, here):
        line = surveying.live_jobs(home, here)
        _clean_up_around(home, here, line, flags)
        found = surveying.survey(home, here, line, flags.project)
        now = replace(found.situation, state=state, discovered=False, built=False) if state else found.situation
        chosen = hearing.route_for(now, said)
        if chosen.step is not Step.WAIT:
            reasons.log(home, reasons.Kind.ACTED, f"The next step is: {chosen.step}", chosen.reason, place=here.root)
        lesson = Step.PLAN if chosen.step is Step.SPRINT and not now.free_tasks else chosen.step
        if lesson in teaching.lessons()["next"]:
            teaching.explain(home, f"next.{lesson}")
        with _reported(chosen.step, found.situation.state):
            return steps.Taking(home, here, found, flags, said, force, now.state).take(chosen.step, chosen.reason)


@contextmanager
def _lock(home: Home, here: Repository) -> Iterator[None]:
    """Two that ran at once would both plan, and both pay."""
    with home.store.read() as session:
        key = here.key_in(session)
    with ExitStack() as stack:
        try:
            stack.enter_context(leases.hold(home.store, f"next step in {key}"))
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
        merging.catch_up(home, here)


@contextmanager
def _reported(step: Step, state: str) -> Iterator[None]:
    """Add the step that was taken, and the one that follows, to whatever the step prints."""
    try:
        with output.held() as fields:
            yield
    except BobError as error:
        # A step that ends in a question may have done its work, as discovery has.
        after: dict[str, str] = {"state": state, "next": step}
        with suppress(BobError):
            after = _facts(_afterwards())
        error.fields = after | {"step": step} | error.fields
        raise
    now = _afterwards()
    # Setting up ends with a line of its own on what follows.
    advice = status.next_line(now) * (step not in (Step.INIT, Step.REPAIR_CONFIG))
    output.result(advice, **fields | _facts(now) | {"step": step})


def _afterwards() -> Situation:
    home, here = open_home(), repository.here()
    return surveying.survey(home, here, surveying.live_jobs(home, here)).situation


def _facts(now: Situation) -> dict[str, str]:
    return {"state": now.state, "next": route(now).step}
