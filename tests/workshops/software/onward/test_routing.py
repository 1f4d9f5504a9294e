import pytest

from bobcrew.runtime.jobs.records import Status
from bobcrew.workshops.software.onward.routing import Situation, route
from bobcrew.workshops.software.state import Stage


def step(state, **facts):
    return route(Situation(state=state, **facts)).step


@pytest.mark.parametrize(
    ("state", "facts", "expected"),
    [
        ("no_config", {}, "init"),
        ("no_config", {"damaged": True, "free_tasks": 1}, "repair_config"),
        ("greenfield", {}, "plan"),
        ("greenfield", {"free_tasks": 1}, "sprint"),
        ("existing_no_docs", {"free_tasks": 1, "wished": True}, "discover"),
        ("existing_with_docs", {}, "sprint"),
        ("existing_with_docs", {"wished": True, "free_tasks": 1}, "plan"),
        ("existing_with_docs", {"undirected": True}, "choose"),
        # What is done is not done again because the checkout lags, or the user threw it away.
        ("greenfield", {"built": True}, "sprint"),
        ("existing_no_docs", {"discovered": True}, "sprint"),
        # A question holds up only what depends on it.
        ("existing_with_docs", {"undirected": True, "free_tasks": 1}, "sprint"),
        ("existing_with_docs", {"held": ("t1",), "free_tasks": 1}, "sprint"),
        ("existing_with_docs", {"held": ("t1",)}, "approve"),
        ("existing_with_docs", {"held": ("t1",), "free_tasks": 1, "unmerged": ("b",)}, "approve"),
    ],
)
def test_each_state_has_its_step(state, facts, expected):
    assert step(state, **facts) == expected


@pytest.mark.parametrize("state", Stage)
def test_unfinished_and_unmerged_work_come_first_in_every_state(state):
    busy = {"free_tasks": 2, "wished": True, "damaged": True, "unmerged": ("bob/sprint-1",)}
    unfinished = (Status.INTERRUPTED, Status.PAUSED, Status.WAITING, Status.RUNNING, Status.QUEUED, None)
    steps = [step(state, sprint=sprint, **busy) for sprint in unfinished]
    assert steps == ["resume", "resume", "answer", "wait", "wait", "merge"]


def test_an_unknown_state_raises_before_anything_else_and_names_the_valid_ones():
    with pytest.raises(ValueError, match=r"'brownfield'.*no_config, greenfield, existing_no_docs, existing_with_docs"):
        step("brownfield", sprint=Status.INTERRUPTED)


def test_the_reason_to_merge_names_one_branch_or_several():
    one, two = (route(Situation(state="greenfield", unmerged=branches)).reason for branches in (("a",), ("a", "b")))
    assert one == "a is finished, and later work would start without it."
    assert two == "a, b are finished, and later work would start without them."
