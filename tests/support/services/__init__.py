"""Stand-ins for the chat services, all driven in the same way by the contract suite.

Each module here lists its peers in `PEERS`: Bob's own strict server, and an independent one where there is any.
"""

import importlib
import pkgutil
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field

from sqlalchemy import select

from support.bob import eventually


@dataclass
class Heard:
    """One message from Bob, as the service took it."""

    text: str = ""
    """As the person reads it, with the markup worked out by the peer."""
    blocks: list = field(default_factory=list)
    """The text of each code block."""
    bold: list = field(default_factory=list)
    pings: bool = False
    pictures: list = field(default_factory=list)
    """The content of each."""
    files: dict = field(default_factory=dict)
    """By name, the content of each that is no picture."""
    buttons: dict = field(default_factory=dict)
    """By label, whatever `press` needs."""


class Peer:
    """A context manager. What it `can` do decides which tests it is given. The methods that it lacks would be:

    say(sender, text)                   always. Returns a handle. With "groups", `group=True` addresses Bob in a group
    heard(sender)                       always: a list of `Heard`. With "groups", `heard(GROUP)`
    send_file(sender, name, data, text) "files", which also means that it takes Bob's
    send_voice(sender)                  "voice"
    press(sender, button)               "buttons"
    redeliver(handle)                   "redelivery"
    forge(sender, text)                 "forgery": a message with a wrong signature, or with nothing to vouch for it
    throttle(times)                     "limits": answer so many sends with 429 or its like, and count them in `refused`
    outage                              "limits": while true, sends fail with a server error, counted in `refused`

    With "backlog", what is said while Bob is down reaches it later. With "markup", `Heard` has `blocks`, `bold` and
    `pings`. With "processes", a Bob in another process can reach it.
    """

    GROUP = "the group"
    channel: str
    can = frozenset()
    marks = ()
    owner: str
    guest: str
    stranger: str
    variables: dict
    """Bob's settings for it, but for the lists of people."""
    secrets: tuple
    faults = ()
    """What Bob did that the real service would not take."""

    def said(self, to):
        return "\n".join(one.text for one in self.heard(to))

    def awaits(self, to, words, times=1):
        """The last message that has the words, once so many have come."""
        try:
            return eventually(lambda: [one for one in self.heard(to) if words in one.text][times - 1 :], 40)[-1]
        except AssertionError:
            raise AssertionError(f"{words!r} never came. Heard: {self.said(to)!r}. Faults: {self.faults}") from None


def peers():
    modules = (importlib.import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__))
    return [peer for module in modules for peer in getattr(module, "PEERS", ())]


@contextmanager
def serving():
    """The chat channels of `bob serve`, in this process and with no worker."""
    from bobcrew.channels import serving
    from bobcrew.channels.messaging import channel
    from bobcrew.channels.switchboard import Switchboard
    from bobcrew.runtime.home import open_home

    home, before = open_home(), set(threading.enumerate())
    with serving.running(home, [Switchboard(home), *channel.configured(home)]):
        yield home
    for thread in set(threading.enumerate()) - before:
        if "_attend" in thread.name:
            thread.join(10)
    home.store.close()


def rows(home, table):
    with home.store.read() as session:
        return session.scalars(select(table).order_by(*table.__table__.primary_key)).all()
