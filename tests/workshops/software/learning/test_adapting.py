"""Real sprints, whose tasks really conflict."""

import pytest
from sqlalchemy import delete

from bobcrew.runtime import reasons, spend
from bobcrew.workshops import answering
from bobcrew.workshops.software import planning
from bobcrew.workshops.software.feedback import records, system
from bobcrew.workshops.software.learning import adapting, outcomes
from bobcrew.workshops.software.plan import as_plan
from support.bob import Repository
from support.model_server import Call

# Each agent notes how many are at work. It gives the others a while to start, unless all that could have.
MEETING = """\
mkdir -p "$here/at work"; touch "$here/at work/$BOB_TASK"
for wait in $(sed -n 1,{patience}p "$here/waits"); do
  test "$call" = 1 -a ! -e "$here/all {size} {round}" || break
  test $(ls "$here/at work" | wc -l) -ge {size} && touch "$here/all {size} {round}"; sleep 0.05
done
ls "$here/at work" | wc -l >> "$here/seen {round}"
sleep 0.1; {work}; rm "$here/at work/$BOB_TASK"
"""


def run(crew, round, size, *flags, patience=600, work='echo "$BOB_TASK" >> list.txt'):
    """The sprint, and the most agents that were at work at once."""
    (crew.folder / "waits").write_text("wait\n" * 600)
    for number in range(size):
        crew.task(f"{round}{number}", MEETING.format(round=round, size=size, patience=patience, work=work))
    ran = crew.bob("sprint", "run", *flags)
    return ran, max(map(int, (crew.folder / f"seen {round}").read_text().split()))


def logged(home, kind):
    with home.store.read() as session:
        return [f"{row.what}: {row.why}" for row in session.query(reasons.Reason).filter_by(kind=kind)]


@pytest.mark.slow
def test_a_run_of_conflicting_sprints_lowers_parallelism_and_brings_a_proposal(bob, repo, crew, home, monkeypatch):
    monkeypatch.setenv("BOB_RETRO_EVERY", "2")
    repo.commit({"list.txt": "start\n"})
    first, at_once = run(crew, "a", 3)
    assert (at_once, first["parallel"], first["conflicts"], first["retries"], first["retro"]) == (3, 3, 2, 0, None)
    assert "at a time" not in first.err
    assert "Up to 3 at a time. 2 tasks of 3 conflicted, with 0 retries." in first.file(".md").read_text()

    second, at_once = run(crew, "b", 2)
    assert (at_once, second["parallel"], second["conflicts"], second["retro"]) == (2, 2, 1, "r1")
    reason = f"2 at a time: 2 of the last 3 tasks conflicted, in sprint {first['id']}"
    assert reason in second.err
    assert sum(line.startswith(reason) for line in logged(home, "acted")) == 1

    third, at_once = run(crew, "c", 2, patience=15)
    assert (at_once, third["parallel"], third["conflicts"], third["retro"]) == (1, 1, 0, None)

    # A sprint of an earlier release has only its notes.
    recorded = outcomes.ended(home.store)
    with home.store.write() as session:
        session.execute(delete(outcomes.OutcomeRow))
    assert outcomes.ended(home.store) == recorded

    bob.folder = bob.home
    retro = bob("retro")
    (proposal,) = retro["proposals"]
    assert (proposal["new"], proposal["status"], "With a model" in retro["notes"][0]) == (False, "open", True)
    for cited, ran in zip(proposal["citations"], (second, first), strict=True):
        assert (cited["sprint"], cited["repository"], cited["project"]) == (ran["id"], str(repo.root), "default")
        assert cited["quote"] in ran.file(".md").read_text()
    assert "Added t8" in answering.answer(home, proposal["id"], "approve")
    assert bob("retro")["proposals"] == []
    assert f"{proposal['id']} (approved): Tasks conflicted in list.txt in 2" in bob.text("retro", "show", "r1").out
    assert [row["proposals"] for row in bob("retro", "list")["retros"]] == [0, 0, 1]

    bob.folder = Repository.create(repo.root.parent / "other", {"a.txt": ""}).root
    assert bob("hints")["adaptation"]["parallel"]["reason"].startswith("2 at a time: in other projects 3 of the last 7")


@pytest.mark.slow
def test_a_model_adds_proposals_and_code_drops_the_unfounded(bob, repo, crew, server, home, monkeypatch):
    crew.configure(checks=["test ! -e bad"], retries=1, collaborators=0)
    crew.task("Break it", "touch bad")
    first = bob("sprint", "run", code=1)
    crew.task("Later")
    bob("backlog", "edit", "t2", "--milestone", "Next")
    second = bob("sprint", "run", "--parallel", "5", code=1)
    assert (first["retries"], second["parallel"]) == (1, 5)
    assert bob("hints")["adaptation"]["mode"]["value"] == "pair"

    for name, value in {"BOB_MODEL": "scripted", "BOB_BASE_URL": f"{server.url}/v1", "BOB_API_KEY": server.key}.items():
        monkeypatch.setenv(name, value)
    cited = {"text": "Why.", "citations": [{"sprint": first["id"], "quote": "t1 failed: Break it"}]}
    suggested = [
        cited | {"action": "hint", "change": "at most 2 agents"},
        cited | {"action": "bob", "change": "Say which file made a check fail"},
        cited | {"action": "task", "change": "Invent", "citations": [{"sprint": first["id"], "quote": "x" * 20}]},
    ]
    server.script(Call({"proposals": suggested}), Call({"proposals": suggested}))
    check, postpone, hint, for_bob = (proposal["id"] for proposal in bob("retro")["proposals"])
    assert all(words in server.prompt(0) for words in (first["id"], second["id"], "Move t1 to a last milestone"))
    assert [line for line in logged(home, "vetoed") if "retrospective" in line] == [
        f"The model's proposal in a retrospective: Invent: Its quotation is not in the journal of sprint {first['id']}."
    ]
    assert (bob("hints")["hints"], [task["id"] for task in bob("backlog", "list")["tasks"]]) == ([], ["t1", "t2"])

    answering.answer(home, check, "reject")
    for name in (postpone, hint, for_bob):
        answering.answer(home, name, "approve")
    assert [task["id"] for task in bob("backlog", "list")["tasks"]] == ["t2", "t1"]
    assert bob("hints")["adaptation"]["parallel"]["value"] == 2
    with home.store.read() as session:
        assert [item.title for item in system.items(session)] == ["Say which file made a check fail"]
    assert bob("retro")["proposals"] == []

    spend.record(home.store, spend.Usage(source="scripted", cost_usd=99), purpose="chat")
    assert "cap is reached" in bob("retro")["notes"][0]


def test_only_a_projects_own_recent_complaints_shrink_its_milestones(repo, home):
    def size_after(count=1, **fields):
        with home.store.write() as session:
            session.add_all(
                records.Feedback(**{"repository": 1, "answers": [], "sentiment": -1} | fields) for _ in range(count)
            )
        return adapting.advise(home, repo.root, "default").milestone_size.value

    assert [size_after(0), size_after(), size_after(about="bob"), size_after(project="other")] == [6] * 4
    assert size_after(project="default") == 4
    assert [size_after(adapting.FEEDBACK_READ - 2, sentiment=0), size_after(sentiment=0)] == [4, 6]


def test_with_no_journal_there_is_nothing_to_propose(bob, home):
    assert "no journals" in bob.text("retro").out
    assert bob("retro")["proposals"] == []
    assert "no retrospective yet" in bob("retro", "show", code=2)["error"]


@pytest.mark.slow
def test_a_flag_outranks_hints_and_a_nearer_hint_a_wider(bob, repo, crew, home):
    def planned(**overrides):
        return planning.from_backlog(home, planning.site_of(home, repo.root, agent=crew.agent, overrides=overrides))

    def advised(*arguments):
        return bob("hints", *arguments)["adaptation"]["parallel"]["value"]

    crew.configure(parallel=8)
    repo.commit({"docs/intents/shop.md": "# Shop\r\n\r\nRun 6 tasks at a time. <!-- One at a time. -->\r\n"})
    for title in "abc":
        crew.task(title)
    assert (advised(), advised("--global"), advised("set", "--global", "one", "at", "a", "time")) == (8, 3, 1)
    assert advised("set", "12 agents and 2 tasks per milestone") == 12
    assert advised("--project", "shop") == 6
    assert advised("set", "fewer agents", "--project", "shop") == 4
    assert [row["in_force"] for row in bob("hints", "--project", "shop")["hints"]] == [False, False, True, False, True]
    assert (planned().site.config.parallel, len(planned().tasks)) == (12, 3)
    assert (
        '12 at a time: your hint "12 agents at a time" for this repository'
        in as_plan(planned(), None).brief.constraints
    )
    assert (planned(parallel=2).site.config.parallel, planned(parallel=2).advice) == (2, ())
    assert (advised("clear", "parallel"), advised("clear", "--global"), advised()) == (1, 3, 8)
    assert "no hint" in bob("hints", "set", "not one at a time", code=2)["error"]


@pytest.mark.slow
def test_the_size_guides_the_planner_and_a_longer_plan_is_accepted(bob, repo, crew, model, home):
    bob("hints", "set", "2 tasks per milestone")
    model.script(Call({"goal": "All", "tasks": [{"title": title} for title in "abc"]}))
    sprint = planning.from_goal(home, planning.site_of(home, repo.root, agent=crew.agent), "Do it all")
    assert "does best with at most 2 " in model.prompt(0)
    assert (len(sprint.tasks), sprint.advice[0].startswith("Milestones of up to 2 tasks: your hint")) == (3, True)
