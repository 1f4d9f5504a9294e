"""`bob backlog import`."""

import sys
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from bobcrew.cli import listing, output
from bobcrew.cli.open_backlog import Into, opened
from bobcrew.runtime import files
from bobcrew.runtime.errors import BadInput
from bobcrew.workshops.software import backlog, checklist, importing, markdown, projects

_SKIPPED_SHOWN = 10


def import_tasks(
    file: Annotated[str, Parameter(allow_leading_hyphen=True)], /, *, project: Into = projects.DEFAULT
) -> None:
    """Add the tasks of a Markdown checklist: all of them or, if anything is wrong, none.

    Parameters
    ----------
    file
        The checklist, or - for standard input. Its headings are the milestones.
    """
    text = files.decode(_read(file))
    with opened() as it:
        into = it.project(project)
        try:
            parsed = checklist.parse(text)
            imported = importing.add_all(it.session, it.number, parsed.items, into.name)
        except BadInput as error:
            source = "standard input" if file == "-" else file
            raise BadInput(f"Nothing was imported from {source}. {error}", **error.fields) from error
    lines = [f"Added {task.id}: {task.title}{' (done)' * (task.status == backlog.DONE)}" for task in imported.added]
    if imported.present:
        lines.append(f"Already in the backlog, and left unchanged: {len(imported.present)} of {len(parsed.items)}.")
    if parsed.skipped:
        shown = ", ".join(map(str, parsed.skipped[:_SKIPPED_SHOWN])) + ", ..." * (len(parsed.skipped) > _SKIPPED_SHOWN)
        lines.append(f"Not taken as tasks, being quoted or without a box: line {shown}.")
    output.result(
        "\n".join(lines) + listing.idle(into),
        tasks=[listing.fields(task) for task in imported.added],
        present=[task.id for task in imported.present],
        skipped_lines=parsed.skipped,
    )


def _read(file: str) -> bytes:
    limit = checklist.MAX_CHECKLIST_BYTES
    if file != "-":
        return markdown.read(Path(file), limit, "a checklist")
    if sys.stdin is None or sys.stdin.isatty():
        raise BadInput("Nothing is piped to standard input. Name the checklist's file instead.")
    if len(data := sys.stdin.buffer.read(limit + 1)) > limit:
        raise BadInput(f"Standard input is over {limit:,} bytes, too large for a checklist. Shorten or split it.")
    return data
