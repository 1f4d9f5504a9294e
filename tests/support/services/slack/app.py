"""The app that every stand-in has installed."""

import socket

BOT = "U0BOB"
TOKEN = "xoxb-made-up-for-tests"
APP_TOKEN = "xapp-made-up-for-tests"
SIGNING_SECRET = "a-signing-secret-for-tests"


def scopes():
    """Those of the guide's manifest, and no more."""
    from bobcrew.channels.slack.guide import MANIFEST

    return list(MANIFEST["oauth_config"]["scopes"]["bot"])


def is_open(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
