"""Messages that wait in the inbox, as a kill would leave them."""

from bobcrew.crew import rooms
from bobcrew.runtime.inbox import OWNER, Message


def left_waiting(home, room, text, *, sender, role=OWNER, yes=False):
    with home.store.write() as session:
        rooms.admit(session, message := Message(room=room, text=text, sender=sender, role=role, yes=yes))
    return message.id
