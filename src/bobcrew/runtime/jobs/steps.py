"""One step of a job, and what follows from each way in which it can end."""

from collections.abc import Callable
from contextlib import suppress

from bobcrew.runtime import crashes, leases, progress
from bobcrew.runtime.errors import BobError, Refused
from bobcrew.runtime.jobs import outages, records
from bobcrew.runtime.jobs.context import Context, Suspended
from bobcrew.runtime.jobs.records import Result
from bobcrew.runtime.store.database import StoreFailed

Advance = Callable[[Context], Result | None]
"""Does a job's next repeatable thing, and returns its result once there is one."""
GOES_ON = "A worker tries again shortly."


def take(advance: Advance, context: Context) -> str | None:
    """None while there is more to do, else what stopped this process short ("" if nothing did)."""
    try:
        result = _outcome(advance, context)
        if result is None:
            return None
        context.parts.halt()
        with context.write() as session:
            records.finish(session, records.find(session, context.job.id), result)
    except (leases.LeaseLost, StoreFailed) as error:
        return str(error)
    except Suspended:
        pass
    return ""


def put_off(context: Context, trouble: str) -> None:
    """Tried again at once, the step would be paid for again and again for as long as the trouble lasts."""
    with suppress(leases.LeaseLost, StoreFailed):
        context.postpone()
        text = f"{trouble} {GOES_ON}"
        if all(event.text != text for event in progress.since(context.home.store, context.job.id)):
            context.progress(text)


def let_go(context: Context) -> None:
    """Hand over a job whose step will not stop. From then on it is fenced out, like a frozen worker's."""
    with suppress(BobError):
        context.end_orphans()
    for lease in context.leases:
        lease.release()


def _outcome(advance: Advance, context: Context) -> Result | None:
    try:
        return advance(context)
    except (Suspended, leases.LeaseLost, StoreFailed):
        raise
    except Exception as error:
        if outages.is_full_disk(error):
            outages.require_room(context, error)
        if isinstance(error, Refused):
            context.veto(f"Stopped: {context.job.title}", str(error), key="the refusal")
        return Result(
            ok=False, report=str(error) if isinstance(error, BobError) else crashes.report(error, context.home.path)
        )
