"""Logs the calls that a tool refuses, for `bob why`."""

from contextlib import suppress
from dataclasses import replace
from functools import wraps

from bobcrew.bots.tools.kit import Kit
from bobcrew.runtime import reasons
from bobcrew.runtime.errors import BobError, Refused
from bobcrew.runtime.inbox import Message
from bobcrew.runtime.models.tools import Tool, ToolRefused

ADDRESS_CHARACTERS = 200


def logged(kit: Kit, tool: Tool) -> Tool:
    @wraps(tool.run)
    def run(**arguments: object) -> str:
        try:
            return tool.run(**arguments)
        except ToolRefused as refusal:
            # One that comes of another fault, such as a page that is down, is no decision of Bob's.
            if refusal.__cause__ is None or isinstance(refusal.__cause__, Refused):
                with suppress(BobError):
                    _log(kit, tool.name, str(arguments.get("url", "")), str(refusal))
            raise

    return replace(tool, run=run)


def _log(kit: Kit, tool: str, address: str, why: str) -> None:
    scene = kit.scene
    # The query is where private words would be carried out.
    address = address.partition("?")[0].partition("#")[0][:ADDRESS_CHARACTERS]
    what = f"Refused {kit.bot.name}'s call of {tool} {address}".strip()
    with scene.home.store.write() as session:
        message = session.get(Message, scene.message) if scene.message else None
        place, job = reasons.place_of(message.folder if message else None), scene.job.job.id if scene.job else None
        reasons.record(session, reasons.Kind.VETOED, what, why, place=place, job=job, room=scene.room)
