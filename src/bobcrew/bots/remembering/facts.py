"""Facts and preferences, as the store keeps them. Every query names the room."""

import time
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from sqlalchemy import bindparam, select, text, update
from sqlalchemy.orm import Mapped, Session, mapped_column

from bobcrew.bots import phrasing
from bobcrew.bots.remembering import wording
from bobcrew.runtime import secrets
from bobcrew.runtime.errors import BadInput, Refused
from bobcrew.runtime.home import Home
from bobcrew.runtime.store.tables import Now, Serial, Table

FACT, PREFERENCE = "fact", "preference"
MAX_CHARACTERS = 300
MAX_PER_ROOM = 5000
RIVALS_SHOWN = 3


class Fact(Table):
    __tablename__ = "memories"
    # A number that the person was once shown must never come to mean another fact.
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[Serial]
    room: Mapped[str] = mapped_column(index=True)
    kind: Mapped[str]
    text: Mapped[str]
    """Never changed, so that the vector cannot go stale."""
    vector: Mapped[bytes | None] = mapped_column(deferred=True)
    """Made by the first search that has the encoder."""
    created: Mapped[Now]

    @property
    def day(self) -> str:
        return time.strftime("%Y-%m-%d", time.localtime(self.created))

    def __str__(self) -> str:
        return f"[{self.id}] {self.text}" + (f" (said on {self.day})" if wording.is_dated(self.text) else "")


@dataclass(frozen=True, kw_only=True)
class Kept:
    fact: Fact
    new: bool
    replaced: Fact | None
    rivals: list[Fact]
    """Older facts that this one may correct. They are still kept."""


def listed(home: Home, room: str) -> list[Fact]:
    """The oldest first."""
    with home.store.read() as session:
        return _of(session, room)


def lines(facts: Iterable[Fact]) -> str:
    return "\n".join(f"- {fact}" for fact in facts)


def keep(home: Home, room: str, said: str, *, preference: bool = False, replaces: int | None = None) -> Kept:
    """Only the same words are merged: "I live in Leeds" and "My sister lives in Leeds" are near in meaning."""
    said = _checked(home, said)
    with _erasing(home) as session:
        known, words = _of(session, room), wording.words(said)
        worded = {one: wording.words(one.text) for one in known}
        old = None if replaces is None else _numbered(known, [replaces])[0]
        fact = next((one for one in known if worded[one] == words), None)
        preference = preference or any(one and one.kind == PREFERENCE for one in (old, fact))
        replaced, new = None if old is fact else old, fact is None
        if new and not replaced and len(known) >= MAX_PER_ROOM:
            raise Refused(f"This room has {MAX_PER_ROOM} memories, which is the limit. Forget some first.")
        if replaced:
            session.delete(replaced)
        session.add(fact := fact or Fact(room=room, text=said))
        fact.kind = PREFERENCE if preference else FACT
    opening = wording.opening(words)
    rivals = [one for one in known if one not in (fact, replaced) and wording.opening(worded[one]) == opening]
    return Kept(fact=fact, new=new, replaced=replaced, rivals=rivals[-RIVALS_SHOWN:])


def forget(home: Home, room: str, numbers: Collection[int] | None) -> list[Fact]:
    """Delete all of these or none, with their vectors. With no `numbers`, every fact of the room."""
    with _erasing(home) as session:
        known = _of(session, room)
        gone = known if numbers is None else _numbered(known, numbers)
        for fact in gone:
            session.delete(fact)
    return gone


def vectors(home: Home, room: str) -> dict[int, bytes]:
    with home.store.read() as session:
        rows = session.execute(select(Fact.id, Fact.vector).where(Fact.room == room))
        return {number: vector for number, vector in rows if vector}


def save_vectors(home: Home, made: Mapping[int, bytes]) -> None:
    """A fact that was forgotten meanwhile stays forgotten."""
    with _erasing(home) as session:
        for number, vector in made.items():
            session.execute(update(Fact).where(Fact.id == number).values(vector=vector))


_OF_ROOM = select(Fact).where(Fact.room == bindparam("room")).order_by(Fact.id)


def _of(session: Session, room: str) -> list[Fact]:
    return list(session.scalars(_OF_ROOM, {"room": room}))


def _numbered(known: list[Fact], numbers: Collection[int]) -> list[Fact]:
    if missing := set(numbers) - {fact.id for fact in known}:
        raise BadInput(f"This room has no memory {min(missing)}, so nothing was changed. List them for their numbers.")
    return [fact for fact in known if fact.id in numbers]


def _checked(home: Home, said: str) -> str:
    said = phrasing.one_line(said)
    if len(said) > MAX_CHARACTERS:
        raise BadInput(f"A memory has at most {MAX_CHARACTERS} characters, and this has {len(said):,}. Split it up.")
    if not wording.words(said):
        raise BadInput('There is nothing to remember in that. Give a fact, such as "I live in Leeds".')
    chosen = home.settings
    saved = (chosen.api_key, chosen.github.token, chosen.gitea.token, chosen.rcon_password, chosen.database_url)
    values = (value for one in saved if one and len(value := one.get_secret_value()) >= secrets.SHORTEST_SECRET)
    if secrets.redact(said, *values) != said or wording.looks_secret(said):
        raise BadInput(
            "That looks like a password, a key or a card number, so it was not kept: memories are sent to the model. "
            "Use a password manager for it."
        )
    return said


@contextmanager
def _erasing(home: Home) -> Iterator[Session]:
    """A transaction in which SQLite overwrites what it frees, rather than leave the words in the file."""
    with home.store.write() as session:
        if home.store.url.get_backend_name() == "sqlite":
            session.execute(text("PRAGMA secure_delete=ON"))
        yield session
