"""What `bob channel add discord` says and asks."""

from bobcrew.channels.catalog import Ask, Guide

INVITE = "https://discord.com/oauth2/authorize?client_id=APPLICATION_ID&scope=bot&permissions=274878008320"
PERMISSIONS = "View Channels, Send Messages, Send Messages in Threads, Attach Files and Read Message History"

GUIDE = Guide(
    before=(
        "At https://discord.com/developers/applications, choose New Application and name it. On its Bot page, choose "
        "Reset Token and copy the token. Leave the privileged intents off: Bob needs none."
    ),
    asks=[Ask(setting="token", question="The bot's token")],
    after=(
        "Invite Bob to a server of yours, even if you want only direct messages. Open this address, with the "
        f"application id in place of APPLICATION_ID:\n{INVITE}\nIt asks for {PERMISSIONS}."
    ),
)
