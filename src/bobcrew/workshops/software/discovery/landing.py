"""Discovery's one task: measure, consult, and commit the documents. Each slow or paid step is a note of the job."""

import codecs
import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path

from bobcrew.runtime import files, reasons
from bobcrew.runtime.errors import Refused
from bobcrew.workshops.software import committed
from bobcrew.workshops.software.backlog import DONE
from bobcrew.workshops.software.discovery import consulting, documents, prose, surveying
from bobcrew.workshops.software.discovery.findings import Account, Facts
from bobcrew.workshops.software.discovery.reading import Tree
from bobcrew.workshops.software.gates import Baseline
from bobcrew.workshops.software.git import git
from bobcrew.workshops.software.plan import PlannedTask
from bobcrew.workshops.software.sprint import judging, saving, snags
from bobcrew.workshops.software.sprint.attempts import Line
from bobcrew.workshops.software.sprint.budget import Parked
from bobcrew.workshops.software.sprint.standing import Outcome
from bobcrew.workshops.software.sprint.team import Team

FACTS, ACCOUNT = "discovery facts", "discovery account"
_PLAIN_INDEX = ("-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false", "-c", "core.fsmonitor=")


def carry(team: Team, task: PlannedTask) -> None:
    context = team.context
    facts = context.once(FACTS, Facts, partial(_measure, team))
    account = context.recall(ACCOUNT, Account) or _consult(team, facts)
    with suppress(Parked):
        _land(team, task, facts, account)


def existing(root: Path, commit: str) -> dict[str, bytes]:
    """What `commit` already has of the documents. Raises if something else stands in the place of one."""
    folders = [path.partition("/")[0] for path in documents.PATHS]
    for paths, mode in ((folders, "040"), (documents.PATHS, "100")):
        for entry in git(root, "ls-tree", "--full-tree", commit, "--", *paths).splitlines():
            if not entry.startswith(mode):
                path, kind = entry.partition("\t")[2], "folder" if mode == "040" else "file"
                raise Refused(
                    f"Discovery writes to {path}, which is not a plain {kind} here. Move it, and commit that."
                )
    found = committed.entries(root, commit, documents.PATHS)
    contents = committed.contents(root, found.values())
    return {path: contents[entry] for path, entry in found.items()}


def _measure(team: Team) -> Facts:
    context, site, base = team.context, team.site, team.standing.base
    if site.config.checks:
        context.progress(f"Running the checks on {site.base_name}, to see how they stand.")
    baseline = _ignoring_failures(team, "discovery baseline")
    if site.config.setup in baseline.opaque:
        # A set-up command that fails hides how the checks stand.
        _ignoring_failures(team, "discovery baseline without set-up")
    context.progress("Measuring the code.")
    return surveying.survey(Tree.at(site.root, base), site.config, baseline)


def _ignoring_failures(team: Team, note: str) -> Baseline:
    baseline = team.context.once(note, Baseline, partial(team.gates.baseline, team.standing.base))
    if failing := [command for command in baseline.opaque if command not in team.standing.ignored]:
        what = f"Discovery ignores {prose.some(failing)}"
        why = "That fails before any change, and discovery adds only documents."
        team.change(
            lambda now: now.but(ignored=(*now.ignored, *failing)),
            lambda session: reasons.record(
                session, reasons.Kind.ACTED, what, why, place=team.site.root, job=team.context.job.id
            ),
        )
    return baseline


def _consult(team: Team, facts: Facts) -> Account:
    context, root = team.context, team.site.root
    account = consulting.consult(context, Tree.at(root, facts.commit), facts, team.site.agent)
    with context.write() as session:
        context.note(session, ACCOUNT, account)
        record = partial(reasons.record, session, place=root, job=context.job.id)
        for what, why in account.vetoes:
            record(reasons.Kind.VETOED, f"Discovery dropped {what}", why)
        if account.absence:
            record(reasons.Kind.ACTED, "Discovery writes only what code measured", account.absence)
    return account


def _land(team: Team, task: PlannedTask, facts: Facts, account: Account) -> None:
    standing, root = team.standing, team.site.root
    # After a snag the user has mended something, and the notes of the earlier try must not be replayed.
    line = Line(team=team, task=task, name=f"{standing.name_of(task)}-try{standing.snags + 1}", agent=team.site.agent)
    tree = _with_documents(root, standing.head, facts, account)
    line.begin()
    # With no agent to offer another subject, the one that hooks most often ask for is tried.
    for subject in (task.title, f"docs: {task.title[0].lower()}{task.title[1:]}"):
        judged = line.move(git(root, "commit-tree", "-p", standing.head, tree, stdin=subject, committing=True))
        if judged.verdict.failure != judging.REFUSED:
            break
    strays = [path for path in judged.files if path not in documents.PATHS]
    if judged.commit and not strays:
        git(root, "update-ref", team.places.holding_ref, judged.commit)
        branch = team.places.branch.replace("sprint-", "context-")
        team.change(lambda now: now.but(branch=now.branch or branch))
        team.end(task, Outcome(status=DONE, commit=judged.commit))
        return saving.clear(team, task)
    # The draft is under a saved ref, and a worktree that held it would veto `bob resume discard`.
    saving.clear(team, task)
    fault = f"A git hook also changed {', '.join(strays)}." if strays else judged.reason
    question = f"The documents are not committed. {fault}\n{judged.verdict.output[-600:]}".strip()
    return snags.hit(team, f"{question}\nI can continue once that is put right", snags.CONTINUE)


def _with_documents(root: Path, commit: str, facts: Facts, account: Account) -> str:
    """The tree of `commit` with the documents in it. They go in even where .gitignore covers their folder."""
    before = existing(root, commit)
    texts = documents.written(facts, account, {path: files.decode(data) for path, data in before.items()})
    with tempfile.TemporaryDirectory() as scratch:
        index = partial(git, root, *_PLAIN_INDEX, environment={"GIT_INDEX_FILE": str(Path(scratch, "index"))})
        index("read-tree", commit)
        for path, text in texts.items():
            draft = Path(scratch, "draft")
            draft.write_bytes(_saved_like(before.get(path, b""), text))
            blob = git(root, "hash-object", "-w", "--no-filters", str(draft))
            index("update-index", "--add", "--cacheinfo", "100644", blob, path)
        return index("write-tree")


def _saved_like(earlier: bytes, text: str) -> bytes:
    """With the byte-order mark and the line endings that the file had, so that its lines show no change."""
    marks = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be", b"": "utf-8"}
    mark = next(mark for mark in marks if earlier.startswith(mark))
    return mark + text.replace("\n", "\r\n" if b"\r" in earlier else "\n").encode(marks[mark], errors="replace")
