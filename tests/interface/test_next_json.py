"""The JSON of each step of `bob next`. The model's answers are model-written."""

import pytest

from support.model_server import Call
from support.snapshot import hold

pytestmark = pytest.mark.slow


def test_the_json_of_a_new_project(model, seen, monkeypatch):
    monkeypatch.setenv("BOB_AGENT", "command:touch notes.sh")
    tasks = [{"title": "Lay it out"}]
    plan = {"title": "Notes", "outcomes": ["A note is kept"], "milestones": [{"name": "Keep", "tasks": tasks}]}
    model.script(Call(plan | {"checks": ["sh notes.sh"]}), Call({}))
    seen("next")
    seen("next 'a notebook'", code=3)
    seen("next --yes")
    seen("next", code=3)
    seen("next merge")
    hold("a new project's json", seen)


def test_the_json_of_a_repair_and_a_discovery(repo, seen):
    repo.commit({"cart.py": "def total(prices):\n    return sum(prices)  # FIXME: round it\n"})
    repo.commit({".bob/config.toml": 'checks = ["true"]\nparallel = "many"\n'})
    seen("next --yes")
    repo.commit({})
    seen("next", code=3)
    seen("next merge", "next debt")
    hold("a discovery's json", seen)
