"""Runs one bot for one turn."""

import importlib
import threading
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import partial
from typing import Generic, TypeVar, cast

from bobcrew.bots import briefing, enclosures, standing_in
from bobcrew.bots.briefing import Background
from bobcrew.bots.identity import TOOLS
from bobcrew.bots.scene import Rights, Scene, Stopped
from bobcrew.bots.tools import vetoes
from bobcrew.bots.tools.kit import Kit, Source
from bobcrew.runtime import spend, worklog
from bobcrew.runtime.artifacts import Artifact
from bobcrew.runtime.ask import MAX_ANSWER_TOKENS, ask
from bobcrew.runtime.errors import BobError, Refused, UnusableAnswer
from bobcrew.runtime.models.question import Call
from bobcrew.runtime.models.tools import Tool
from bobcrew.runtime.secrets import redact
from bobcrew.runtime.unicode import storable
from bobcrew.runtime.worklog import Kind

T = TypeVar("T")

_LOGGED_CHARACTERS = 200
_IMPORTING = threading.Lock()


@dataclass(frozen=True, kw_only=True)
class Spoken(Generic[T]):
    output: T
    sources: tuple[Source, ...] = ()
    """The pages that its tools found or read."""
    files: tuple[Artifact, ...] = ()
    """The files that its tools wrote."""
    tainted: bool = False
    """Whether it has read text from outside."""


def take(
    scene: Scene,
    bot: str,
    prompt: str,
    output_type: type[T],
    *,
    purpose: str,
    situation: str = "",
    tools: Collection[str] = (),
    about: str | None = None,
    history: bool = False,
    max_tokens: int = MAX_ANSWER_TOKENS,
    watch: Callable[[str], None] | None = None,
    tainted: bool = False,
) -> Spoken[T]:
    """Have `bot` answer `prompt`, in its own voice and with its own model.

    `situation` joins its instructions. Of the groups in `tools`, it is sent those that its identity allows.
    It is reminded of what memory holds on `about`, and with `history` it is shown the room's conversation.
    `watch` is given its text so far, each time that it grows.
    Its tools take `about` for the person's own words, and `tainted` for whether `prompt` holds text from outside.
    """
    kit = Kit(scene=scene, bot=scene.roster.named(bot), request=about or "", tainted=tainted)
    known = briefing.gather(scene, about=about, past=history)
    return speak(
        kit,
        known,
        prompt,
        output_type,
        purpose=purpose,
        situation=situation,
        tools=tools,
        max_tokens=max_tokens,
        watch=watch,
    )


def speak(
    kit: Kit,
    known: Background,
    prompt: str,
    output_type: type[T],
    *,
    purpose: str,
    situation: str,
    tools: Collection[str],
    max_tokens: int = MAX_ANSWER_TOKENS,
    watch: Callable[[str], None] | None = None,
) -> Spoken[T]:
    """`take`, for a caller that has the kit and the background already."""
    bot, settings, over = kit.bot, kit.scene.home.settings, threading.Event()
    # A tool that was given up on may still be running. With this it learns that the turn is over.
    scene = kit.scene = replace(kit.scene, stops=(*kit.scene.stops, over))
    prompt = enclosures.after(scene.home.store, scene.files, prompt)
    kit.tainted = kit.tainted or any(file.text for file in scene.files)
    try:
        with spend.charged_to(scene.room, bot.id):
            offered = _tools(kit, tools) if settings.has_model else []
            instructions = briefing.instructions(scene, bot, known, situation, tools=bool(offered))
            past = briefing.conversation(bot, known, instructions + prompt)
            if output_type is str and standing_in.possible(scene):
                output = cast(T, standing_in.answer(scene, instructions, past, prompt, purpose=purpose))
            else:
                output = ask(
                    scene.home,
                    prompt,
                    output_type,
                    purpose=purpose,
                    job=scene.job.job.id if scene.job else None,
                    max_tokens=max_tokens,
                    watch=_growing(watch) if watch else None,
                    instructions=instructions,
                    history=past,
                    tools=offered,
                    model=bot.model,
                    check=scene.check,
                    called=partial(_log_call, kit),
                )
        if isinstance(output, str) and not output.strip():
            source = f"model {bot.model or settings.model}" if settings.has_model else "agent"
            raise UnusableAnswer(f"The {source} gave an empty answer. Try again, or a larger model.")
    except Stopped:
        _log(kit, Kind.FAILED, f"{purpose}: It was stopped.")
        raise
    except BobError as error:
        if bot.model and settings.has_model and not isinstance(error, Refused):
            error.args = (f"{error} {bot.name} has a model of its own, named in its IDENTITY.md.",)
        _log(kit, Kind.FAILED, f"{purpose}: {error}")
        raise
    finally:
        over.set()
        _close(kit)
    names = ", ".join(tool.name for tool in offered)
    _log(kit, Kind.ANSWERED, f"{purpose}, with {f'the tools {names}' if names else 'no tools'} on offer")
    return Spoken(output=output, sources=tuple(kit.sources), files=tuple(kit.files), tainted=kit.tainted)


def _tools(kit: Kit, wanted: Collection[str]) -> list[Tool]:
    allowed = {group.partition(":")[0] for group in kit.bot.tools}
    if kit.scene.rights is not Rights.OWNER:
        allowed.discard("mcp")
    tools: list[Tool] = []
    for group in (group for group in TOOLS if group in wanted and group in allowed):
        kit.scene.check()
        try:
            with _IMPORTING:
                module = importlib.import_module(f"bobcrew.bots.tools.{group}")
            tools += [vetoes.logged(kit, tool) for tool in module.tools(kit)]
        except Exception as error:
            _log(kit, Kind.FAILED, f"The {group} tools could not be set up: {error}")
    return tools


def _close(kit: Kit) -> None:
    try:
        kit.closing.close()
    except Exception as error:
        _log(kit, Kind.FAILED, f"A tool could not be closed: {error}")


def _growing(watch: Callable[[str], None]) -> Callable[[str], None]:
    shown = ""

    def show(text: str) -> None:
        nonlocal shown
        if text and text != shown:
            watch(shown := text)

    return show


def _log_call(kit: Kit, call: Call) -> None:
    tool, given, outcome = (
        " ".join(redact(text).split())[:_LOGGED_CHARACTERS] for text in (call.tool, call.arguments, call.outcome)
    )
    _log(kit, Kind.TOOL, f"{tool} {given} {'gave' if call.ok else 'failed'}: {outcome}")


def _log(kit: Kit, kind: Kind, text: str) -> None:
    worklog.record(kit.scene.home.store, kit.scene.room, kit.bot.id, kind, storable(redact(text)))
