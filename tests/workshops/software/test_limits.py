"""Counts that bound a sprint and what is learned from it. The model's answers are model-written."""

from types import SimpleNamespace
from unittest import mock

import pytest
from pydantic import ValidationError

from bobcrew.cli.flags import Flags
from bobcrew.runtime import artifacts, processes
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.jobs import records
from bobcrew.workshops.software import config, plan, proposing, repository
from bobcrew.workshops.software.discovery import reading as discovering
from bobcrew.workshops.software.feedback import consulting
from bobcrew.workshops.software.feedback.points import Board, Card
from bobcrew.workshops.software.feedback.records import Feedback
from bobcrew.workshops.software.learning import adapting, reading, retros, vetting
from bobcrew.workshops.software.learning.outcome import Outcome
from bobcrew.workshops.software.pairing import preview, sitting
from bobcrew.workshops.software.roaming import logs
from bobcrew.workshops.software.sprint import budget, closing, history, lead
from support.model_server import Call


@pytest.fixture
def sprints(home, repo):
    """Stores so many more ended sprints, each with its number as its journal, and returns their outcomes."""
    with home.store.write() as session:
        number = repository.register(session, repository.Repository(repo.root))
    outcomes = []

    def ended(count):
        for _ in range(count):
            name, facts = str(len(outcomes)), {"repository": number, "project": "default"}
            journal = artifacts.keep(home.store, history.JOURNAL, f"The journal of sprint {name}".encode())
            with home.store.write() as session:
                session.add(job := records.Job(id=name, workshop="software", title="", plan={}, settings={}))
                session.flush()
                session.add(history.SprintRow(job=name, **facts))
                records.finish(session, job, records.Result(ok=True, report="", files=(journal,)))
            outcomes.append(Outcome(sprint=name, tasks=1, parallel=1, budget=20, journal=journal, **facts))
        return outcomes

    return ended


@pytest.mark.parametrize(
    ("shape", "field", "item", "most"),
    [
        (proposing.Proposal, "tasks", lambda n: {"title": f"Task {n}"}, plan.MAX_TASKS),
        (
            proposing.Questions,
            "questions",
            lambda n: {"question": "Why?", "default": "No"},
            proposing.MAX_QUESTIONS,
        ),
        (lead.Review, "notes", lambda n: {"task": "t1", "note": "Mind the tax."}, lead.MAX_REFINEMENTS),
        (lead.Review, "new_tasks", lambda n: {"title": f"Task {n}"}, lead.MAX_REFINEMENTS),
    ],
)
def test_a_model_may_propose_only_so_many(shape, field, item, most):
    shape.model_validate({"goal": "All", field: list(map(item, range(most)))})
    with pytest.raises(ValidationError, match=f"at most {most}"):
        shape.model_validate({"goal": "All", field: list(map(item, range(most + 1)))})


def test_the_most_agents_at_once():
    Flags(parallel=config.MAX_PARALLEL).check()
    with pytest.raises(BadInput, match="--parallel"):
        Flags(parallel=config.MAX_PARALLEL + 1).check()


@pytest.mark.slow
def test_a_task_is_retried_as_often_as_the_default_says(bob, crew):
    crew.configure(collaborators=0)
    crew.task("a", "false")
    bob("sprint", "run", code=1)
    assert len(crew.calls) == 1 + config.Config().retries


@pytest.mark.slow
def test_what_a_pre_push_hook_keeps_refusing_is_mended_only_so_often(bob, repo, crew, tmp_path):
    repo.git("clone", "--bare", ".", str(tmp_path / "remote.git"))
    repo.git("remote", "add", "origin", str(tmp_path / "remote.git"))
    (hook := repo.root / ".git/hooks/pre-push").write_text("#!/bin/sh\nexit 1\n")
    hook.chmod(0o755)
    bob("backlog", "add", "a")
    ran = bob("sprint", "run", "--agent", "command:echo more >> work", code=1)
    assert [task["status"] for task in ran["tasks"]] == ["done"] * (1 + closing.MAX_REPAIRS)
    assert "Nothing was pushed" in ran["error"]


def test_a_project_may_use_several_sprints_worth_of_what_has_no_price(home, sprints):
    context = SimpleNamespace(home=home, job=SimpleNamespace(id=sprints(1)[0].sprint))
    sprint, project = budget.Budget.caps(SimpleNamespace(_config=config.Config(), _context=context))
    assert project.step[1:] == tuple(budget.SPRINTS_PER_PROJECT * cap for cap in sprint.step[1:])


def test_the_lead_gets_the_end_of_a_long_record():
    record = {"1": lead.Entry(task="t1", text="Ω" * 2 * lead.RECORD_CHARACTERS)}
    context = SimpleNamespace(recall=lambda *_: record, steering=list)
    sprint = SimpleNamespace(goal="All", request="", intent="", constraints=())
    prompt = lead.Lead(sprint, context, None)._prompt(SimpleNamespace(tasks=()), "Well?")
    assert lead.RECORD_CHARACTERS - 10 < prompt.count("Ω") <= lead.RECORD_CHARACTERS


def test_only_the_latest_journals_are_read(home, sprints, monkeypatch):
    ended = sprints(history.JOURNALS_READ + 1)
    assert history.journals(home.store, 1, "default")[-1].endswith("sprint 1")
    monkeypatch.setattr(reading, "JOURNALS_READ", 2)
    assert [journal.outcome for journal in reading.journals(home.store, ended)] == [ended[-1], ended[-2]]


def test_a_complaint_counts_for_only_so_many_sprints(home, repo, sprints):
    with home.store.write() as session:
        session.add_all(Feedback(repository=1, answers=[], sentiment=-1) for _ in range(2))
    sizes = []
    for count in (adapting.FEEDBACK_SPRINTS - 1, 1):
        sprints(count)
        sizes.append(adapting.advise(home, repo.root, "default").milestone_size.value)
    assert sizes == [4, 6]


@pytest.mark.slow
def test_a_retrospective_takes_only_so_many_of_a_models_proposals(model, home, sprints):
    cited = {"text": "Why.", "action": "bob", "citations": [{"sprint": "0", "quote": "The journal of sprint"}]}
    model.script(Call({"proposals": [cited | {"change": f"Idea {n}"} for n in range(vetting.MAX_SUGGESTIONS + 1)]}))
    assert len(retros._suggested(home, reading.journals(home.store, sprints(1)), [])[0]) == vetting.MAX_SUGGESTIONS


@pytest.mark.slow
def test_a_model_is_shown_so_many_tasks_and_makes_so_many_points_of_feedback(model, home, repo):
    point = {"quotes": ["It is slow."], "about": "project", "sentiment": "complaint", "change": "add"}
    model.script(Call({"points": [point] * (consulting.MAX_POINTS + 1)}))
    board = Board(cards={f"t{n}": Card(id=f"t{n}", title="A chore") for n in range(consulting.LISTED_TASKS + 1)})
    row = Feedback(id=1, answers=[{"text": "It is slow."}], given={})
    assert len(consulting.points(home, row, board, repo.root, None)[1]) == consulting.MAX_POINTS
    assert model.prompt(0).count("A chore") == consulting.LISTED_TASKS


def test_only_recent_commits_count_as_churn(repo, monkeypatch):
    monkeypatch.setattr(discovering, "RECENT_COMMITS", 2)
    for text in "abc":
        repo.commit({"a.py": text})
    assert discovering.churn(discovering.Tree.at(repo.root, "HEAD"))["a.py"] == 2


def test_a_pairing_agent_is_told_only_the_last_failures(home, monkeypatch):
    failed = mock.MagicMock(status="failed", reason="It broke.", output="", saved=None)
    tries = [mock.MagicMock(job=f"s{number}", outcome=failed) for number in range(sitting.FAILURES_TOLD + 1)]
    monkeypatch.setattr(sitting.past, "tries_at", lambda *_: tries)
    told = sitting.Sitting._failures(mock.Mock(**{"team.context.home": home}))
    assert ("In sprint s0:" in told, "In sprint s1:" in told) == (False, True)


def test_other_machines_get_the_end_of_a_long_log(tmp_path):
    (path := tmp_path / "t1.log").write_text("a" + "b" * logs.SHARED_BYTES)
    logs.share(context := mock.MagicMock(), path)
    assert context.note.call_args.args[-1] == "b" * logs.SHARED_BYTES


@pytest.mark.parametrize(("most", "read"), [(12, 3), (11, 2)])
def test_only_so_many_bytes_of_code_are_read(repo, monkeypatch, most, read):
    monkeypatch.setattr(discovering, "READ_BYTES", most)
    monkeypatch.setattr(discovering, "LARGEST_READ", 0)
    repo.commit(dict.fromkeys(("a.py", "b.py", "c.py"), "a=1\n"))
    assert len(discovering.code_of(discovering.Tree.at(repo.root, "HEAD")).texts) == read


@pytest.mark.slow
def test_a_preview_that_never_listens_is_waited_for_only_so_long(repo, tmp_path, monkeypatch):
    monkeypatch.setattr(preview, "START_SECONDS", 0.1)
    monkeypatch.setattr(preview.Preview, "_files", lambda _: set())
    context, worktree = mock.MagicMock(watch=processes.Watch()), mock.Mock(folder=repo.root)
    shown = preview.Preview(command="sleep 60", worktree=worktree, log=tmp_path / "log", context=context)
    with shown.running({"BOB_PORT": "9"}):
        assert "The preview runs with BOB_PORT=9" in context.progress.call_args.args[0]
