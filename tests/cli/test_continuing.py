"""A sprint after another: what it waits for, and what it goes on from."""

import pytest

from support.crew import statuses

pytestmark = pytest.mark.slow


@pytest.mark.long
def test_work_that_was_thrown_away_is_not_taken_for_merged_because_its_file_has_changed(bob, repo, crew):
    crew.task("one", "echo mine >> README.md")
    repo.git("branch", "-D", bob("sprint", "run")["branch"])
    repo.commit({"README.md": "A project.\nunrelated\n"})
    crew.task("two", "touch two", "--after", "t1")
    assert "t1 --reopen" in bob("sprint", "run", code=3)["error"]
    bob("backlog", "edit", "t1", "--done")
    assert statuses(bob("sprint", "run")) == ["done"]


@pytest.mark.long
def test_a_squash_counts_although_its_branch_is_gone_and_its_lines_have_changed_twice(bob, repo, crew):
    crew.task("one", "echo first > README.md")
    crew.task("two", "echo second > README.md", "--after", "t1")
    branch = bob("sprint", "run")["branch"]
    repo.git("merge", "--squash", branch)
    repo.commit({})
    repo.git("branch", "-D", branch)
    repo.commit({"README.md": "third\n"})
    crew.task("three", "touch three", "--after", "t1")
    assert statuses(bob("sprint", "run")) == ["done"]


def test_a_failed_task_goes_on_from_its_sprints_branch_and_status_tells_of_it(bob, repo, crew):
    crew.configure(retries=0, collaborators=0)
    crew.task("one")
    crew.task("two", "test $call = 2 && cp one two", "--after", "t1")
    bob("sprint", "run", code=1)
    assert "t2 failed: two. The agent exited" in bob.text("status").out
    again = bob("sprint", "run")
    assert {"one", "two"} <= repo.files(again["branch"])
    assert bob("status")["unmerged"] == [again["branch"]]


def test_a_stopped_sprints_finished_tasks_land_again_unpaid_and_are_delivered(bob, repo, crew, tmp_path):
    repo.git("clone", "--bare", ".", str(tmp_path / "remote.git"))
    repo.git("remote", "add", "origin", str(tmp_path / "remote.git"))
    crew.task("one")
    crew.task("two", "test $call = 2 || hold; cp one two", "--after", "t1")
    bob.start("sprint", "run")
    crew.held("two")
    assert bob("sprint", "stop")["pushed"] is False
    again = bob("sprint", "run")
    assert (again["pushed"], statuses(again), crew.calls) == (True, ["done", "done"], ["one", "two", "two"])
    assert repo.files(again["branch"]) == {"README.md", "one", "two"}
