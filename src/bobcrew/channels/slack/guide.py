"""How to make the Slack app."""

import json

from bobcrew.channels.catalog import Ask, Guide

PATH = "/slack/events"
NEEDED_SCOPES = ("chat:write", "files:read", "files:write", "im:history", "im:read")
OPTIONAL_SCOPES = (
    *("app_mentions:read", "channels:history", "channels:read", "groups:history", "groups:read"),
    *("mpim:history", "mpim:read", "users:read"),
)
"""For channels, group messages and people's names."""
MANIFEST = {
    "display_information": {"name": "Bob"},
    "features": {
        "bot_user": {"display_name": "bob"},
        "app_home": {"messages_tab_enabled": True, "messages_tab_read_only_enabled": False},
    },
    "oauth_config": {"scopes": {"bot": [*NEEDED_SCOPES, *OPTIONAL_SCOPES]}},
    "settings": {
        "socket_mode_enabled": True,
        "interactivity": {"is_enabled": True},
        "event_subscriptions": {"bot_events": ["app_mention", "message.im", "message.mpim"]},
    },
}

GUIDE = Guide(
    before=(
        "1. At https://api.slack.com/apps choose Create New App, then From a manifest, and paste this:\n\n"
        f"{json.dumps(MANIFEST, indent=2)}\n\n"
        "2. Under Install App, install it in your workspace, and copy the Bot User OAuth Token.\n"
        "3. Under Basic Information, generate an App-Level Token with the scope connections:write. That is for Socket "
        "Mode, which needs no public address. To use signed events instead, copy the Signing Secret from that page."
    ),
    asks=(
        Ask(setting="token", question="The Bot User OAuth Token (xoxb-...)"),
        Ask(setting="app_token", question="The App-Level Token (xapp-...), for Socket Mode", required=False),
        Ask(setting="signing_secret", question="The Signing Secret, only for signed events", required=False),
    ),
    after=(
        "Find Bob under Apps in Slack, or invite it to a channel and mention it. Only for signed events: start `bob "
        "serve`, aim an HTTPS tunnel at the port that it names, switch Socket Mode off, and give the tunnel's address "
        f"with {PATH} as the Request URL, under both Event Subscriptions and Interactivity."
    ),
)
