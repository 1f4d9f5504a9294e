"""Works out offers in threads of their own, so that a model or a far site keeps nobody from being heard."""

import logging
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress

from sqlalchemy import select

from bobcrew.channels.minecraft import players
from bobcrew.channels.minecraft.chat import Chat
from bobcrew.channels.minecraft.offers import Offering, Proposal
from bobcrew.channels.minecraft.players import Offer, Player, PlayerRow, Standing, Task
from bobcrew.channels.minecraft.shifts import Abandoned
from bobcrew.runtime import crashes, reasons
from bobcrew.runtime.errors import BadInput, BobError, Refused
from bobcrew.runtime.leases import LeaseLost
from bobcrew.runtime.store.database import StoreFailed
from bobcrew.workshops.minecraft.placement.world import Check, Disconnected, Forbidden, World

LOGOUT_SECONDS = 2.0
"""A login that outlasts a task's broken connection by this was not lost: only the site could not be reached."""
FAILED = "I could not work that out. Try again, or other words; the server's owner has the reason in my log."
STANDS = "My last offer stands."

log = logging.getLogger(__name__)


class Drafting:
    def __init__(
        self, chat: Chat, join: Callable[[Check], AbstractContextManager[World]], ending: threading.Event
    ) -> None:
        self._chat, self._join, self._ending = chat, join, ending
        self._wanted: dict[str, Task] = {}
        self._threads: dict[Task, threading.Thread] = {}

    def catch_up(self) -> None:
        """Start each task that the store has, and give up those that it no longer has."""
        with self._chat.home.store.read() as session:
            here = PlayerRow.room.startswith(players.rooms_of(self._chat.server), autoescape=True)
            rows = session.scalars(select(PlayerRow).where(here)).all()
        standings = {row.room: Standing.model_validate(row.standing) for row in rows if row.standing["task"]}
        self._wanted = {room: standing.task for room, standing in standings.items() if standing.task}
        self._threads = {task: thread for task, thread in self._threads.items() if thread.is_alive()}
        for room, task in self._wanted.items():
            if task not in self._threads:
                self._threads[task] = threading.Thread(target=self._draft, args=(task, standings[room]), daemon=True)
                self._threads[task].start()

    def _draft(self, task: Task, standing: Standing) -> None:
        player = Player(self._chat.server, task.player)
        # The task stays in the store, for the next login.
        with suppress(Abandoned, Disconnected, LeaseLost, StoreFailed):
            self._conclude(player, task, self._outcome(player, task, standing))

    def _outcome(self, player: Player, task: Task, standing: Standing) -> Proposal | str:
        def check() -> None:
            if self._ending.is_set() or self._wanted.get(player.room) != task:
                raise Abandoned("The request was dropped.")

        try:
            with self._join(check) as world:
                offering = Offering(chat=self._chat, player=player, world=world, check=check)
                if task.request:
                    return offering.first(task.request, standing.designer)
                assert standing.offer
                return offering.adjusted(standing.offer, task.adjustments)
        except (Abandoned, LeaseLost):
            raise
        except (BadInput, Refused, Forbidden, Disconnected) as error:
            if isinstance(error, Disconnected) and self._ending.wait(LOGOUT_SECONDS):
                raise
            log.info("Declined a request from %s: %s", player.name, error)
            if isinstance(error, Refused | Forbidden):
                what = f"Declined a request from {player.name}."
                reasons.log(self._chat.home, reasons.Kind.VETOED, what, str(error), room=player.room)
            return str(error)
        except Exception as error:
            # A model's failure names its server, which is not for players.
            log.warning("%s", error if isinstance(error, BobError) else crashes.report(error, self._chat.home.path))
            return FAILED

    def _conclude(self, player: Player, task: Task, outcome: Proposal | str) -> None:
        with self._chat.write() as session:
            standing = player.standing(session)
            if standing.task != task:
                return
            if isinstance(outcome, str):
                player.tell(session, "\n".join([outcome, *[STANDS] * bool(standing.open_offer)]))
                player.keep(session, task=None)
            else:
                told = player.tell(session, outcome.text)
                offer = Offer(plan=outcome.plan, spot=outcome.spot, told=told) if outcome.plan else None
                player.keep(session, task=None, offer=offer)
