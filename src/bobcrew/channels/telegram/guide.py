"""What `bob channel add telegram` says and asks."""

from bobcrew.channels.catalog import Ask, Guide

GUIDE = Guide(
    before=(
        "In Telegram, write /newbot to @BotFather, and choose a name for your bot. It answers with a token. "
        "Give Bob a bot of its own, as only one program can read a bot's messages."
    ),
    asks=[Ask(setting="token", question="The bot's token")],
    after=(
        "In a group, reply to Bob or begin with /bob@ and the bot's name. For Bob to hear a plain @mention too, "
        "turn off /setprivacy at @BotFather before you add it to the group."
    ),
)
