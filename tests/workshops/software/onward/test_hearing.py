import pytest

from bobcrew.cli import resume
from bobcrew.runtime.errors import BadInput
from bobcrew.workshops.software.onward import hearing
from bobcrew.workshops.software.onward.routing import Situation


def step(said, state="existing_with_docs", **facts):
    return hearing.route_for(Situation(state=state, **facts), said).step


@pytest.mark.parametrize(
    ("said", "facts", "expected"),
    [
        ("merge two lists", {"free_tasks": 1}, "plan"),
        ("Sprint.", {"free_tasks": 1}, "sprint"),
        ("pair", {"free_tasks": 1}, "sprint"),
        ("repair", {"state": "no_config", "damaged": True}, "repair_config"),
        ("yes", {"wished": True}, "plan"),
        ("pay the debt", {"undirected": True, "unmerged": ("b",)}, "choose"),
        ("a search box", {"undirected": True, "free_tasks": 1}, "choose"),
        ("a search box", {"undirected": True, "unmerged": ("b",)}, "merge"),
        ("sprint", {"undirected": True, "free_tasks": 1}, "sprint"),
    ],
)
def test_words_go_to_the_step_that_they_are_for(said, facts, expected):
    assert step(said, **facts) == expected


@pytest.mark.parametrize(
    "facts",
    [
        {"free_tasks": 1},
        {"undirected": True},
        {"state": "existing_no_docs"},
        {"state": "no_config"},
        {"state": "no_config", "damaged": True},
    ],
)
def test_an_answer_to_no_question_starts_nothing(facts):
    for said in ("merge", "no", *resume.CHOICES):
        with pytest.raises(BadInput, match="asks nothing"):
            step(said, **facts)
