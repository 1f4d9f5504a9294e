"""The `bob` command: finds the subcommand, and turns whatever goes wrong into one message and an exit code."""

import difflib
import gc
import inspect
import io
import logging
import signal
import sys
import time
from typing import Annotated

from cyclopts import App, CycloptsError, Parameter, UnknownOptionError, UnusedCliTokensError

from bobcrew import __version__
from bobcrew.cli import output
from bobcrew.runtime import stopping, teaching
from bobcrew.runtime.errors import BadInput, BobError, Refused

INTERRUPTED = 130
YOUNG_OBJECTS = 20_000
"""Python looks for garbage after so many. At its own 700, a quarter of a command's start would go on looking."""
_LIKE_ORDINARY_WORDS = (
    "adr",
    "answer",
    "channel",
    "completion",
    "service",
    "doc",
    "feedback",
    "hints",
    "next",
    "pair",
    "retro",
    "skills",
    "store",
    "why",
)
"""A word that is like one of these commands, as "do", "text", "repair" and "kill" are, may well start a message."""

app = App(
    name="bob",
    version=__version__,
    default_parameter=Parameter(negative=()),
    # Markdown would make the help take half as long again.
    help_format="plaintext",
    help_epilogue="Add --json after any command's other arguments to get one JSON object.",
    result_action="return_int_as_exit_code_else_zero",
    suppress_keyboard_interrupt=False,
)

# Named by import path, so that a command loads only what it uses.
for _name, _target, _summary in (
    ("say", "say:say", "Take one turn of the conversation."),
    ("project", "project:app", "Show or reset a room's request."),
    ("room", "room:app", "List, create, show and export rooms, and invite bots."),
    ("peek", "room:peek", "Read a room, such as one in which two bots talk."),
    ("bots", "bots:app", "The crew: its bots, their files and its theme."),
    ("memory", "memory:app", "List, add and forget what the crew remembers."),
    ("reminders", "reminders:app", "List, add and cancel reminders and schedules."),
    ("route", "route:route", "Classify messages, and change nothing."),
    ("next", "next:take_step", "Do what comes next in this folder."),
    ("init", "init:init", "Set Bob up in this git repository."),
    ("intent", "intent:app", "This repository's projects."),
    ("adr", "adr:app", "Add and list this repository's architecture decisions."),
    ("backlog", "backlog:app", "This repository's tasks."),
    ("sprint", "sprint:app", "Have coding agents work through a milestone."),
    ("pair", "pair:pair", "Work on one task with your agent, in the terminal."),
    ("status", "status:status", "How this repository stands, and what to do next."),
    ("resume", "resume:app", "Continue, review, restart or discard a stopped sprint."),
    ("approve", "approve:approve", "Allow a change that the gates hold back."),
    ("feedback", "feedback:feedback", "Say what works and what does not, in the project or in Bob."),
    ("skills", "skills:app", "This repository's skills, and Bob's bank of them."),
    ("hints", "hints:app", "Say how sprints should run, and see what Bob has learned."),
    ("retro", "retro:app", "Propose improvements from the journals of every project."),
    ("answer", "answer:answer", "List what waits for you, or answer it."),
    ("why", "why:why", "What Bob decided, asked or refused, and why."),
    ("mc", "minecraft:app", "Design Minecraft structures."),
    ("doc", "doc:doc", "Have the crew write a document."),
    ("jobs", "jobs:app", "List, follow, resume, answer and cancel jobs."),
    ("serve", "serve:app", "Run the web page, the channels and a worker, until stopped."),
    ("service", "service:app", "Have the system keep `bob serve` running."),
    ("channel", "channel:app", "Set up chat services, and let people in."),
    ("worker", "worker:worker", "Run detached jobs until stopped."),
    ("store", "store:app", "Back Bob's home up, restore it, or copy it into PostgreSQL."),
    ("model", "setup:model", "Show or choose the language model."),
    ("cost", "setup:cost", "What models and agents have cost."),
    ("doctor", "setup:doctor", "Check the set-up, and say what to mend."),
    ("completion", "completion:completion", "Print a script that completes commands in your shell."),
):
    app.command(f"bobcrew.cli.{_target}", name=_name, help=_summary)


@app.default
def converse(*message: str, room: str | None = None, yes: Annotated[bool, Parameter(alias="-y")] = False) -> int:
    """Say what you want built. Bob asks what it needs, shows a brief, and builds it on your yes.

    Parameters
    ----------
    message
        What you want, such as "build a Minecraft castle with four towers".
    room
        The conversation to have it in. Default: where you last were.
    yes
        Take the defaults for Bob's questions, and approve the brief.
    """
    from bobcrew.cli import conversation

    _refuse_a_mistyped_command(message)
    return conversation.converse(" ".join(message) if message else None, room=room, yes=yes)


def _refuse_a_mistyped_command(words: tuple[str, ...]) -> None:
    """Taken as a message, `bob jbos list` would change the room's request."""
    first = words[0].lower() if words else ""
    # For those, only the same letters in another order are a slip, or a missing plural.
    alike = [
        name
        for name in _LIKE_ORDINARY_WORDS
        if first != name and (sorted(first) == sorted(name) or f"{first}s" == name)
    ]
    commands = [name for name in app if name not in _LIKE_ORDINARY_WORDS or (name in alike and len(name) > 3)]
    near = difflib.get_close_matches(first, [*commands, "--help", "--version"], n=1, cutoff=0.75)
    if near and " " not in first and not first.startswith("/"):
        advice = f"Did you mean `bob {near[0]}`? To send it as a message, use `bob say`."
        raise BadInput(f"There is no command '{first}'. {advice}")


def main() -> None:
    gc.set_threshold(YOUNG_OBJECTS)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    logger = logging.getLogger("bobcrew")
    logger.addHandler(logging.StreamHandler())
    logger.setLevel(logging.INFO)
    for number in stopping.signals():
        signal.signal(number, stopping.interrupt)
    code = run(sys.argv[1:])
    # Otherwise Python spends a third of a second collecting what the exit frees anyway.
    gc.freeze()
    sys.exit(code)


def run(arguments: list[str]) -> int:
    words, began = _without_json(arguments), time.time()
    teaching.start_over()
    try:
        if set(words) & set(app.help_flags):
            _explain_in_full(words)
        return int(app(words, print_error=False, exit_on_error=False))
    except CycloptsError as error:
        command = " ".join(["bob", *(error.command_chain or ())])
        extra = isinstance(error, UnusedCliTokensError)
        cause = (
            f"Did not expect: {' '.join(error.unused_tokens or ())}. Text with spaces needs quotes." if extra else error
        )
        dash = " Text that starts with a dash needs `--` before it." * isinstance(error, UnknownOptionError)
        return _fail(BadInput(f"{str(cause).strip()}{dash} See `{command} --help`."))
    except Refused as refusal:
        from bobcrew.cli import refusals

        refusals.log(refusal, " ".join(["bob", *app.parse_commands(words)[0]]), began)
        return _fail(refusal)
    except BobError as error:
        return _fail(error)
    except KeyboardInterrupt:
        _fail(BobError("Interrupted. Nothing is lost: `bob jobs` shows any work that can be resumed."))
        return INTERRUPTED
    except Exception as error:
        from bobcrew.runtime import crashes, settings

        return _fail(BobError(crashes.report(error, settings.home_path())))


def _explain_in_full(words: list[str]) -> None:
    """The summary that lists a command would otherwise be all of its own help."""
    chain, apps, _ = app.parse_commands([word for word in words if word not in app.help_flags])
    if len(chain) == 1 and (command := apps[-1]).default_command:
        _, *further = (inspect.getdoc(command.default_command) or "").split("\n\nParameters\n")[0].split("\n\n")
        command.help = "\n\n".join([command.help.splitlines()[0], *further])


def _without_json(arguments: list[str]) -> list[str]:
    """Take `--json` out, wherever it is a flag: ahead of any `--`, or last."""
    end = arguments.index("--") if "--" in arguments else len(arguments)
    kept = [word for place, word in enumerate(arguments) if word != "--json" or end < place < len(arguments) - 1]
    output.as_json.set(len(kept) < len(arguments))
    # Bytes that are not text in the terminal's encoding cannot be stored.
    return [word.encode(errors="replace").decode() for word in kept]


def _fail(error: BobError) -> int:
    if output.as_json.get():
        output.result("", error=str(error), **error.fields)
    else:
        output.note(f"bob: {error}")
    return error.exit_code
