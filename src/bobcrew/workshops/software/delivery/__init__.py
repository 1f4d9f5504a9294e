"""Takes checked commits to the remote and its forge, and follows their pull requests until they end."""

from bobcrew.workshops.software.delivery.delivering import Delivered, Shipment, Summary
from bobcrew.workshops.software.delivery.following import sync
from bobcrew.workshops.software.delivery.pushing import PushRejected
from bobcrew.workshops.software.delivery.readiness import preflight
from bobcrew.workshops.software.delivery.records import PullRequest, branch_for, has_pull_requests, merged
from bobcrew.workshops.software.delivery.remote import default_branch, latest, remote_of
from bobcrew.workshops.software.delivery.rewriting import Conflict, Replayed, replay
from bobcrew.workshops.software.delivery.wording import plain

__all__ = [
    "Conflict",
    "Delivered",
    "PullRequest",
    "PushRejected",
    "Replayed",
    "Shipment",
    "Summary",
    "branch_for",
    "default_branch",
    "has_pull_requests",
    "latest",
    "merged",
    "plain",
    "preflight",
    "remote_of",
    "replay",
    "sync",
]
