"""Tells the owners' chats what newly waits and what has ended, and a room how a job that it answered ends."""

import time
from collections.abc import Sequence

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Mapped, Session

from bobcrew.crew import people, rooms, showing
from bobcrew.crew.chats import Chat
from bobcrew.crew.showing import Noticed
from bobcrew.runtime import outbox, questions
from bobcrew.runtime.home import Home
from bobcrew.runtime.jobs import records
from bobcrew.runtime.jobs.records import Job, Status
from bobcrew.runtime.outbox import SYSTEM, Reply
from bobcrew.runtime.progress import Progress
from bobcrew.runtime.reasons import Reason
from bobcrew.runtime.store.tables import Key, Table
from bobcrew.workshops import statuses, waiting
from bobcrew.workshops.waiting import Kind, Wait

MAX_AT_ONCE = 3
"""More new questions than this are only counted."""
NEWS_SECONDS = 24 * 3600.0
"""A sprint that ended longer ago is no news."""
_BEGUN = "notices"
"""What waited before this was noticed is old, and is not sent."""
_GRANTED = "granted "
"""Before the id of an unfinished job that an owner allowed a guest."""


class Follower(Table):
    """A room in which a job of another room, or of none, was answered."""

    __tablename__ = "followers"

    job: Mapped[Key]
    room: Mapped[Key]


_SIGNS = (func.count(Chat.room), func.count(Follower.job), func.max(Job.finished))
_LATEST = (func.max(Reason.id), func.max(Progress.id), func.max(people.Person.since))
_STAMP = select(*(select(sign).scalar_subquery() for sign in (*_SIGNS, *_LATEST)))


def follow(session: Session, job: Job, origin: str) -> bool:
    """Have the job's further questions and its end told in a room. False if they are anyway."""
    if elsewhere := _origin_of(session, job) != origin:
        session.merge(Follower(job=job.id, room=origin))
    return elsewhere


def watch_granted(session: Session, job: str) -> None:
    """Have the owners told if it fails, as only they can mend a server or a setting."""
    session.merge(Noticed(key=f"{_GRANTED}{job}"))


def stamp(session: Session) -> Sequence[object]:
    """One query, whose result changes whenever there may be something to send."""
    return tuple(session.execute(_STAMP).one())


def send(home: Home) -> None:
    waits = waiting.everything(home)
    with home.store.write() as session:
        since = _begin(session, waits, on=home.settings.notify_chats)
        owners = people.owners_rooms(session, home.settings)
        _tell_of_ends(session, home, owners if since else [], since or 0.0)
        _tell_of_granted(session, owners)
        _tell_of_stops(session)
        new = [wait for wait in waits if not session.get(Noticed, wait.offer.about)]
        news = [wait for wait in new if since and wait.workshop != questions.CREW]
        counted = news if len(news) > MAX_AT_ONCE else []
        sending = []
        for wait in new:
            told = owners if wait.workshop == questions.CREW or (wait in news and not counted) else []
            sending.append((wait, _audience(session, wait, told)))
        if counted and owners:
            _count(session, owners, counted, [wait for wait, audience in sending if not audience])
    for wait, audience in sending:
        if audience:
            _show(home, wait, audience)


def _begin(session: Session, waits: Sequence[Wait], *, on: bool) -> float | None:
    """Since when notices are sent. None if they are off."""
    begun = session.get(Noticed, _BEGUN)
    if not on:
        session.execute(delete(Noticed).filter_by(key=_BEGUN))
        return None
    if begun is None:
        session.add(begun := Noticed(key=_BEGUN, at=time.time()))
        for wait in (wait for wait in waits if wait.workshop != questions.CREW):
            session.merge(Noticed(key=wait.offer.about))
    return begun.at


def _audience(session: Session, wait: Wait, owners: Sequence[str]) -> list[str]:
    if wait.kind is not Kind.DECISION:
        return list(owners)
    job = records.find(session, wait.id)
    return [room for room in dict.fromkeys([*owners, *_followers(session, job)]) if room != _origin_of(session, job)]


def _count(session: Session, owners: Sequence[str], counted: Sequence[Wait], unsent: Sequence[Wait]) -> None:
    session.add_all(Noticed(key=wait.offer.about) for wait in counted if wait in unsent)
    told = f'{len(counted)} new questions wait for you. Ask "what\'s waiting?" to see them.'
    for room in owners:
        outbox.post(session, room, Reply(bot=SYSTEM, text=told))


def _show(home: Home, wait: Wait, audience: Sequence[str]) -> None:
    reply = showing.for_a_chat(home, wait)
    with home.store.write() as session:
        if session.get(Noticed, wait.offer.about) is None:
            session.add(Noticed(key=wait.offer.about))
            for room in audience:
                showing.post(session, room, reply, [wait])


def _tell_of_ends(session: Session, home: Home, owners: Sequence[str], since: float) -> None:
    lately = Job.finished > max(since, time.time() - NEWS_SECONDS)
    sprints = select(Job).where(lately, Job.detached, Job.place.is_not(None)).order_by(Job.finished.desc())
    news = [job for job in session.scalars(sprints).all() if owners and _is_news(session, job)]
    followed = select(Job).where(Job.id.in_(select(Follower.job)), Job.finished.is_not(None))
    for job in dict.fromkeys([*reversed(news), *session.scalars(followed).all()]):
        followers, result = _followers(session, job), job.result
        assert result is not None
        told = f"Job {job.id} has {statuses.ending(session, home, job)}: {job.title}\n\n{result.report}"
        for room in dict.fromkeys([*followers, *(owners if job in news[:MAX_AT_ONCE] else ())]):
            outbox.post(session, room, Reply(bot=SYSTEM, text=told, files=result.files))
        session.merge(Noticed(key=f"end of {job.id}"))
        session.execute(delete(Follower).filter_by(job=job.id))


def _tell_of_granted(session: Session, owners: Sequence[str]) -> None:
    for mark in session.scalars(select(Noticed).where(Noticed.key.startswith(_GRANTED))).all():
        job = records.find(session, mark.key.removeprefix(_GRANTED))
        if job.result is None:
            continue
        session.delete(mark)
        how = statuses.AWAITING if job.result.held else "has failed"
        told = f"A guest's approved request {how}: {job.title}\n\nThe guest was told:\n{job.result.report}"
        for room in owners if job.ending == Status.FAILED else ():
            outbox.post(session, room, Reply(bot=SYSTEM, text=told))


def _tell_of_stops(session: Session) -> None:
    """A followed job that no worker will take further, as when it needs the terminal."""
    for follower in session.scalars(select(Follower)).all():
        job = records.find(session, follower.job)
        state = records.status(session, job)
        if state is Status.PAUSED or (state is Status.INTERRUPTED and not job.detached):
            told = f"Job {job.id} is {state}: {job.title}\n{records.next_step(job, state)}"
            outbox.post(session, follower.room, Reply(bot=SYSTEM, text=told))
            session.delete(follower)


def _is_news(session: Session, job: Job) -> bool:
    """A chat's own job reports there."""
    origin = _origin_of(session, job)
    return not (session.get(Noticed, f"end of {job.id}") or (origin and session.get(Chat, origin)))


def _followers(session: Session, job: Job) -> Sequence[str]:
    return session.scalars(select(Follower.room).filter_by(job=job.id)).all()


def _origin_of(session: Session, job: Job) -> str | None:
    return job.room and rooms.origin_of(session, job.room)
