"""`bob serve`."""

import sys
from contextlib import suppress

from cyclopts import App

from bobcrew.channels.web import presence, tokens
from bobcrew.cli import output, worker
from bobcrew.runtime.errors import Refused
from bobcrew.runtime.home import open_home

NO_CHANNEL = (
    "No chat is set up. `bob channel add` adds a chat service, and `bob mc server add NAME --player HOST:PORT --owner "
    "YOUR_NAME` a Minecraft server's chat. Then start this again."
)

app = App(name="serve", help="Run the web page, the channels and a worker, until stopped.")


@app.default
def serve(*, port: int | None = None) -> None:
    """Run the web page and its API, every chat that is set up, and a worker, until stopped.

    Ctrl-C stops it at once, and SIGTERM after the steps that are under way.
    Its unfinished jobs go on when it is started again.

    Parameters
    ----------
    port
        Of the web page, on 127.0.0.1. 0 picks a free one. Default: the setting `port`, or else 8262.
    """
    from bobcrew.channels import serving
    from bobcrew.channels.messaging import channel as messaging
    from bobcrew.channels.minecraft import channel as minecraft
    from bobcrew.channels.protocol import Channel
    from bobcrew.channels.switchboard import Switchboard
    from bobcrew.channels.warming import Warming
    from bobcrew.channels.web import channel as web
    from bobcrew.cli.chat import slash
    from bobcrew.runtime import privacy

    home = open_home()
    for finding in privacy.mend(home):
        output.note(finding.detail)
    chats: list[Channel] = [*minecraft.configured(home), *messaging.configured(home)]
    switchboard = Switchboard(home)
    with suppress(KeyboardInterrupt), web.opened(home, port, switchboard, slash.for_the_web) as page:
        # Anything but a terminal may be a log.
        if sys.stderr.isatty():
            output.note(f"The web page is at {page.presence.link(tokens.current(home))}")
        else:
            output.note(f"The web page is at {page.presence.url}. `bob serve link` prints the link that signs you in.")
        if not chats:
            output.note(NO_CHANNEL)
        # The worker stops first, as its jobs use the channels' logins to put their work away.
        with serving.running(home, [switchboard, page, *chats, Warming(home)]):
            worker.work(home)
    worker.stopped("Bob has stopped serving.")


@app.command
def link() -> None:
    """Print the link that signs you in to the web page. It holds the token, so keep it to yourself."""
    home = open_home()
    if (found := presence.find(home.path)) is None:
        raise Refused("`bob serve` is not running. Start it, then try again.").as_logged()
    token = tokens.current(home)
    output.result(found.link(token), link=found.link(token), url=found.url, token=token)
