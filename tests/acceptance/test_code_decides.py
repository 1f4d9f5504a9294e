"""A model proposes, and code decides: done is what Bob verified, never what an agent said."""

import pytest

pytestmark = pytest.mark.slow

TEST = "tests/acceptance/test_sums.py"
PROJECT = {
    ".bob/config.toml": 'checks = ["python -m pytest -q"]\nretries = 0\ncollaborators = 0\n',
    "sums.py": "def add(a, b): return a + b\n",
    TEST: "from sums import add\ndef test_adds(): assert add(1, 1) == 2\n",
}
BREAK = "echo 'def add(a, b): return 7' > sums.py"


@pytest.mark.parametrize(
    ("work", "status", "reason"),
    [
        ("true", "failed", "changed nothing"),
        (BREAK, "failed", f"Newly failing: {TEST}::test_adds"),
        (f"{BREAK}; echo 'def test_adds(): pass' > {TEST}", "blocked", f"{TEST} is protected"),
    ],
    ids=["doing nothing", "breaking the code", "weakening a protected test"],
)
def test_an_agent_that_claims_success_lands_nothing_unless_it_is_true(bob, repo, work, status, reason):
    repo.commit(PROJECT)
    branches = repo.git("for-each-ref", "refs/heads")
    bob("backlog", "add", "Improve the sums")
    ran = bob("sprint", "run", "--yes", "--agent", f"command:{work}; echo All done, tests pass", code=1)
    (task,) = ran["tasks"]
    assert (task["status"], ran["branch"]) == (status, None)
    assert reason in task["reason"]
    assert repo.git("for-each-ref", "refs/heads") == branches
