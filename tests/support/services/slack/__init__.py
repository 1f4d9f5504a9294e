"""Stand-ins for Slack: a strict one of our own in each of its two modes, and an independent emulator."""

from support.services.slack.emulated import SlackEmulator
from support.services.slack.strict import SlackEvents, SlackSocket

PEERS = [SlackSocket, SlackEvents, SlackEmulator]
