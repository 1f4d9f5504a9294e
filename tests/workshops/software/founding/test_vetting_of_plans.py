from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bobcrew.workshops.software import intents, markdown
from bobcrew.workshops.software.founding import commands, draft, vetting
from bobcrew.workshops.software.founding.proposal import Proposal

INSTALLED = {"python3", "npm", "sh", "true", "test", "yes"}.__contains__


def vetted(*milestones, checks=(), setup=None, **rules):
    listed = [
        {"name": "Part", "tasks": [{"title": task} if isinstance(task, str) else task for task in tasks]}
        for tasks in milestones
    ]
    judge = vetting.Vetting(vetting.Rules(**{"size": 5, "agents": ["claude"], "installed": INSTALLED} | rules))
    return judge.draft(Proposal(title="Notes", milestones=listed, checks=checks, setup=setup)), judge.vetoes


def shape(made):
    return [(task.title, task.milestone, task.after) for task in made.tasks]


def test_all_come_after_the_first_task_and_a_milestone_after_the_one_before():
    made, vetoes = vetted(["a", "b", "c"], ["d", {"title": "e", "after": [1]}], from_scratch=True)

    assert not vetoes
    assert shape(made) == [
        *(("a", "Part", ()), ("b", "Part", (1,)), ("c", "Part", (1,))),
        *(("d", "Part (2)", (2, 3)), ("e", "Part (2)", (4,))),
    ]


def test_a_task_may_need_a_later_one_but_no_cycle_and_nothing_unknown():
    tasks = [{"title": "a", "after": [2]}, {"title": "b", "after": [0, 2]}, {"title": "c", "after": [4]}]
    made, vetoes = vetted([*tasks, {"title": "d", "after": [3]}])

    assert shape(made) == [("b", "Part", ()), ("a", "Part", (1,)), ("c", "Part", ()), ("d", "Part", (3,))]
    assert sorted(why for _, why in vetoes) == ["its milestone has no such task", *["that would make a cycle"] * 2]


def test_a_milestone_is_split_only_above_the_advised_size():
    assert {task.milestone for task in vetted("abc", size=3)[0].tasks} == {"Part"}
    assert shape(vetted("abc", size=2)[0]) == [("a", "Part", ()), ("b", "Part", ()), ("c", "Part (2)", (1, 2))]


@pytest.mark.parametrize("over", [0, 1])
def test_the_limits_of_a_plan(over):
    long, long_vetoes = vetted(*([str(number)] for number in range(vetting.MAX_MILESTONES + over)))
    wide, wide_vetoes = vetted(map(str, range(vetting.MAX_TASKS + over)), size=100)
    checks = [f"sh {number}.sh" for number in range(vetting.MAX_CHECKS + over)]
    checked, check_vetoes = vetted("a", checks=checks, wants_checks=True)

    assert (len(long.tasks), len(wide.tasks)) == (vetting.MAX_MILESTONES, vetting.MAX_TASKS)
    assert len(checked.checks) == vetting.MAX_CHECKS
    assert len(long_vetoes) == len(wide_vetoes) == len(check_vetoes) == over
    assert bool(commands.fault("sh " + "x" * (commands.MAX_CHARACTERS - 3 + over), INSTALLED)) == bool(over)


def test_what_the_project_has_is_not_planned_again():
    made, vetoes = vetted(["Add  IT", "New", "new", " "], titles=["add it"], milestones=["Part"])

    assert (shape(made), len(vetoes)) == ([("New", "Part (2)", ())], 2)


def test_a_model_chooses_only_among_the_agents_on_offer():
    tasks = [{"title": str(n), "agent": agent} for n, agent in enumerate(["Codex", "command:sh x", "acp:x", None])]
    made, vetoes = vetted(tasks, agents=["claude", "codex"])

    assert [task.agent for task in made.tasks] == ["codex", "claude", "claude", "claude"]
    assert len(vetoes) == 2


def test_commands_count_only_where_the_repository_needs_checks():
    proposed = {"checks": ["npm test"], "setup": "npm install"}

    assert vetted("a", **proposed)[0].checks == ()
    assert vetted("a", **proposed, wants_checks=True)[0].setup == "npm install"
    assert vetted("a", checks=["true"], setup="npm install", wants_checks=True)[0].setup is None


def test_a_check_must_be_able_to_run_and_to_fail():
    good = ["python3 -m unittest", "cd web && CI=1 npm test", "./check.sh", ".venv/bin/pytest", "sh -c 'a && b'"]
    good += ["cd web && npm test -- -t 'a b'", ". .venv/bin/activate && pytest"]
    bad = ["true", "yes", "test", "echo ok", "npm test || true", "cargo test", "/no/such", "sh 'x", "sh a\nsh b", "A=1"]

    assert [command for command in good + bad if commands.fault(command, INSTALLED)] == bad


WORDS = st.sampled_from(["", "a", "b", "c", "d\0", "# e", "```", "<!-- f", "g\n===", "\ud800h", "~~~\r\n## Outcomes"])
TASKS = st.fixed_dictionaries({"title": WORDS.map(vetting.text), "after": st.lists(st.integers(-1, 5), max_size=3)})


@given(st.lists(st.lists(TASKS, max_size=5), max_size=3), st.integers(1, 4))
def test_any_proposal_gives_a_plan_that_can_run(milestones, size):
    tasks = vetted(*milestones, size=size, from_scratch=True)[0].tasks

    assert all(0 < earlier < number for number, task in enumerate(tasks, 1) for earlier in task.after)
    assert all(task.after for task in tasks[1:])
    assert all(count <= size for count in Counter(task.milestone for task in tasks).values())


@given(WORDS.map(vetting.text), WORDS.map(vetting.text))
def test_no_text_swallows_a_section_of_the_intent(text, words):
    made = draft.Draft(title="Notes", problem=text, approach=text, outcomes=("It works",), tasks=())
    written = draft.document(made, words)

    headings = [line.heading for line in markdown.lines(written) if line.heading]
    assert headings == ["Notes", "Problem", "Approach", "Outcomes"]
    assert intents.filled(written).endswith("- It works")
