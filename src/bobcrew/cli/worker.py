"""`bob worker`, and the worker inside `bob serve`."""

import os
import sys
from contextlib import suppress

from bobcrew.cli import output
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.home import Fresh, Home, open_home
from bobcrew.runtime.jobs import roster


def worker(*, jobs: int = roster.PLACES) -> None:
    """Run detached jobs until stopped. A job that a stopped or killed worker leaves is taken up by the next.

    SIGTERM lets the steps that are under way finish first. Ctrl-C, or a second SIGTERM, stops it at once.

    Parameters
    ----------
    jobs
        How many it runs at once.
    """
    if not 1 <= jobs <= roster.MAX_PLACES:
        raise BadInput(f"--jobs takes a number from 1 to {roster.MAX_PLACES}.")
    with suppress(KeyboardInterrupt):
        work(open_home(), jobs, answers=True)
    stopped("The worker has stopped.")


def work(home: Home, places: int = roster.PLACES, *, answers: bool = False) -> None:
    """With `answers`, it also acts on the answers that a killed command stored."""
    from bobcrew.crew.errands import ERRANDS
    from bobcrew.runtime.jobs import engine
    from bobcrew.workshops import answering, registry

    fresh = Fresh(home)

    def tend() -> None:
        if answers:
            # A failure is stored with its question.
            with suppress(Exception):
                answering.finish_all(fresh.home)
        registry.tend(fresh.home)

    engine.work(home, registry.advance, tend, errands=ERRANDS, lacks=registry.lacks, places=places)


def stopped(text: str) -> None:
    from bobcrew.runtime.jobs import workflows

    output.result(text, stopped=True)
    if workflows.stragglers:
        # Python would wait for their threads, which may be inside a call that nothing can interrupt.
        sys.stderr.flush()
        os._exit(0)
