"""How far Bob has read in the folder."""

from pydantic import BaseModel

RECENT_SECONDS = 300
"""A first start reads only the mail of so long before it, such as a trial sent during the set-up."""


class Place(BaseModel, frozen=True):
    validity: int
    """The folder's UIDVALIDITY, without which `uid` means nothing."""
    uid: int = 0
    since: float
    """Mail that arrived before this is old, even if it is moved into the folder now."""
    latest: float
    """When the newest mail that was read had arrived."""

    def past(self, uid: int, arrived: float) -> "Place":
        return self.model_copy(update={"uid": uid, "latest": max(self.latest, arrived)})


def resumed(place: Place | None, validity: int, now: float) -> Place:
    """A folder that was numbered anew is read again from the last mail's time, and the mails' keys drop repeats."""
    if place and place.validity == validity:
        return place
    since = place.latest if place else now - RECENT_SECONDS
    return Place(validity=validity, since=since, latest=since)
