"""`bob say`. With `bob serve` running it hands the message over, and loads almost nothing."""

import base64
import uuid
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

from bobcrew.channels.web import client, presence
from bobcrew.cli import output
from bobcrew.runtime.errors import BobError
from bobcrew.runtime.home_folder import home_path

if TYPE_CHECKING:
    from bobcrew.channels.web.following import Following

_GOES_ON = "Your message is stored, and its work goes on"
_NOT_OF_A_TURN = ("BOB_HOME", "BOB_TOKEN", "BOB_PORT")


def say(
    message: str = "",
    /,
    *,
    room: str | None = None,
    yes: Annotated[bool, Parameter(alias="-y")] = False,
    file: Annotated[tuple[Path, ...], Parameter(negative=())] = (),
    here: bool = False,
) -> int:
    """Take one turn of the conversation, waiting for any work that it starts.

    If `bob serve` is running, that takes the turn and does the work, with its own settings.

    Parameters
    ----------
    message
        What to say, or a slash command such as /help.
    room
        The conversation to say it in. Each room has its own request. Default: where you last were.
    yes
        Take the defaults for Bob's questions, and approve the brief.
    file
        A file to send with it, such as a schematic, a logo or a price list. Repeat it for more.
    here
        Take the turn in this process, even if `bob serve` is running.
    """
    sent = _read(file) if file else []
    # A slash command may name a file here, and a room with no name fits in no address.
    stays = here or message.lstrip().startswith("/") or room == ""
    if not stays and (serving := presence.find(home_path())):
        said = {"text": message, "yes": yes, "folder": str(Path.cwd()), "follow": room is None}
        said["files"] = [{"name": name, "data": base64.b64encode(data).decode()} for name, data in sent]
        if (code := _Handover(serving, room or "general").take_turn(said)) is not None:
            return code
    from bobcrew.cli import conversation

    return conversation.say(message, room=room, yes=yes, sent=sent)


def _read(paths: tuple[Path, ...]) -> list[tuple[str, bytes]]:
    from bobcrew.cli import sending

    return sending.read(paths)


class _Handover:
    def __init__(self, serving: presence.Presence, room: str) -> None:
        self._serving, self._room, self._key = serving, room, uuid.uuid4().hex
        self._shown: list[tuple[str, str]] = []

    def take_turn(self, said: dict[str, Any]) -> int | None:
        """The exit code. None if `bob serve` went without having stored the message."""
        theirs = self._serving.variables
        differing = [name for name, digest in presence.digests().items() if theirs.get(name) != digest]
        if differing := sorted(set(differing) - set(_NOT_OF_A_TURN)):
            output.note(f"`bob serve` takes this turn, without your {', '.join(differing)}. --here takes it with them.")
        try:
            answer = client.say(self._serving, self._room, said | {"key": self._key}, self._show_news)
        except client.Gone:
            if self._following.message() is None:
                return None
            raise BobError(f"`bob serve` has stopped. {_GOES_ON} when that is started again.") from None
        except KeyboardInterrupt:
            output.note(f'{_GOES_ON} in `bob serve`. To end it, say "cancel".')
            raise
        code: int = answer.pop("exit_code")
        if "error" in answer:
            failure = BobError(answer.pop("error"), **answer)
            failure.exit_code = code
            raise failure
        names = answer.pop("names")
        for line in answer["replies"]:
            if (line["bot"], line["text"]) in self._shown:
                self._shown.remove((line["bot"], line["text"]))
            else:
                _print(names[line["bot"]], line["text"], line["files"])
        output.result("", **answer)
        return code

    @cached_property
    def _following(self) -> "Following":
        from bobcrew.channels.web.following import Following
        from bobcrew.runtime.home import open_home

        return Following(open_home(), self._room, self._key)

    def _show_news(self) -> None:
        lines, progress = self._following.news()
        for name, line in lines:
            self._shown.append((line.bot, line.text))
            _print(name, line.text, line.files)
        for event in progress:
            output.note(event)


def _print(speaker: str, text: str, files: list[str]) -> None:
    if not output.as_json.get():
        output.result(output.spoken(speaker, text, files))
