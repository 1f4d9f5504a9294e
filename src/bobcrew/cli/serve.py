"""`bob serve`."""

from contextlib import suppress

from bobcrew.channels import serving
from bobcrew.channels.messaging import channel as messaging
from bobcrew.channels.minecraft import channel as minecraft
from bobcrew.channels.protocol import Channel
from bobcrew.channels.switchboard import Switchboard
from bobcrew.cli import output
from bobcrew.crew import turns
from bobcrew.runtime.home import open_home
from bobcrew.runtime.jobs import engine
from bobcrew.workshops import registry

NO_CHANNEL = (
    "No channel is set up, so this only runs jobs. To have Bob listen in a Minecraft server's chat, save the server "
    "with `bob mc server add NAME --player HOST:PORT --owner YOUR_NAME`, and start this again."
)


def serve() -> None:
    """Listen in the chat of each saved Minecraft server that has a player address, and run jobs, until stopped.

    Ctrl-C or SIGTERM stops it. Its unfinished jobs go on when it is started again.
    """
    home = open_home()
    channels: list[Channel] = [*minecraft.configured(home), *messaging.configured(home)]
    if not channels:
        output.note(NO_CHANNEL)
    # The worker stops first, as its jobs use the channels' logins to put their work away.
    with suppress(KeyboardInterrupt), serving.running(home, [Switchboard(home), *channels]):
        engine.work(home, registry.advance, lambda: registry.tend(home), tick=lambda: turns.attend(home))
    output.result("Bob has stopped serving.", stopped=True)
