"""A website's job: the owner's edits are kept, an ordinary sprint runs, and its result becomes a zip and pictures."""

import io
import zipfile
from collections.abc import Mapping
from functools import reduce
from urllib.parse import unquote

from bobcrew.bots import enclosures
from bobcrew.runtime import spend
from bobcrew.runtime.artifacts import Artifact
from bobcrew.runtime.jobs.context import Context
from bobcrew.runtime.jobs.records import Result
from bobcrew.runtime.unicode import encodable
from bobcrew.workshops.software import checkouts
from bobcrew.workshops.software.plan import Sprint
from bobcrew.workshops.software.sprint import opening, schedule
from bobcrew.workshops.software.sprint.standing import STANDING, Standing
from bobcrew.workshops.software.website import check, facts, folders, screenshots, wording

_ENDED = "sprint ended"


def advance(sprint: Sprint, context: Context) -> Result | None:
    if (ended := context.recall(_ENDED, Result)) is None:
        if sprint.later and context.recall(opening.SETTLED, Sprint) is None:
            context.check()
            folders.keep_edits(sprint.site)
        if (ended := schedule.advance(sprint, context)) is None:
            return None
        with context.write() as session:
            context.note(session, _ENDED, ended)
    standing = context.recall(STANDING, Standing)
    assert standing is not None
    cost = spend.describe(spend.totals(context.home.store, job=context.job.id))
    if ended.ok:
        return _hand_over(sprint, context, standing, ended, cost)
    report = wording.failed(sprint.site.root, _why(standing), cost)
    return Result(ok=False, report=report, facts=ended.facts | {"website": True}, held=ended.held)


def zipped(files: Mapping[str, bytes]) -> bytes:
    written = io.BytesIO()
    with zipfile.ZipFile(written, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(encodable(name))
            # A web server must be able to read what is unpacked.
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return written.getvalue()


def _hand_over(sprint: Sprint, context: Context, standing: Standing, ended: Result, cost: str) -> Result:
    root, copies = sprint.site.root, context.home.backups / context.job.id
    files, earlier = (_files(sprint, context, commit) for commit in (standing.head, standing.base))
    archive = context.keep(f"{root.name}.zip", zipped(files))
    context.check()
    shown = folders.show(sprint.site, standing.head, copies)
    pictures, told = _pictures(context, root.name, files)
    text, said = _text(files), (message.text for message in context.steering())
    # What the site said before is the owner's own, or has been told to them as unfounded.
    owners = reduce(lambda rest, fact: rest.replace(fact, ""), sprint.unfounded, _text(earlier))
    known = "\n".join([sprint.request, enclosures.evidence(context.home.store, sprint.files), *said, owners])
    done = wording.Handover(
        root=root,
        pages=len(check.pages_of(files)),
        shown=shown,
        copies=copies if copies.exists() else None,
        blanks=facts.blanks(text),
        unfounded=facts.unfounded(text, known),
        unshown=[name for name, place in sprint.pictures.items() if not _is_shown(place, files)],
        pictures=told,
        cost=cost,
    )
    found = {"website": True, "site_files": list(map(encodable, files)), "blanks": done.blanks}
    return Result(
        ok=True,
        report=wording.handed_over(done),
        files=(archive, *pictures),
        facts=ended.facts | found | {"unfounded": done.unfounded},
    )


def _files(sprint: Sprint, context: Context, commit: str) -> dict[str, bytes]:
    with checkouts.throwaway(sprint.site.root, commit, context.home.path / "scratch") as folder:
        return {name: path.read_bytes() for name, path in check.site_files(folder).items()}


def _text(files: Mapping[str, bytes]) -> str:
    pages = check.pages_of(files).values()
    contacts = (unquote(link) for page in pages for link in page.links if link.startswith(("tel:", "mailto:")))
    return "\n".join([*(page.text for page in pages), *contacts])


def _is_shown(place: str, files: Mapping[str, bytes]) -> bool:
    sources = (data for name, data in files.items() if name.lower().endswith((".html", ".htm", ".css", ".js")))
    return any(place.rpartition("/")[2].encode() in data for data in sources)


def _pictures(context: Context, name: str, files: Mapping[str, bytes]) -> tuple[list[Artifact], str]:
    program = screenshots.browser()
    if program is None:
        return [], "There are no screenshots, as I found no browser to take them with (Chrome, Chromium or Edge)."
    context.progress("Taking screenshots.")
    try:
        taken = screenshots.take(program, files, context.watch)
    except (screenshots.NoPicture, OSError) as error:
        return [], f"There are no screenshots, because the browser {program} failed: {error}."
    kept = [context.keep(f"{name}-{view}.png", data) for view, data in taken.items()]
    return kept, "The screenshots show the top of the home page on a computer and on a phone."


def _why(standing: Standing) -> list[str]:
    lines = [standing.halted]
    for outcome in standing.outcomes.values():
        if folders.check_command() in (outcome.reason or ""):
            lines += ["The pages did not pass my check:", *outcome.output.splitlines()]
        else:
            lines.append(outcome.reason)
    return list(dict.fromkeys(filter(None, lines)))
