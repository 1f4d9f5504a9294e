"""Tasks side by side: retries, conflicts, collaboration, the lead, and what the user can do meanwhile."""

import json
import os

import pytest

from support import agents, tools
from support.bob import Repository, eventually
from support.crew import answer_of, has_ended, statuses
from support.model_server import Call, Refusal

pytestmark = pytest.mark.slow


def test_as_many_tasks_run_at_once_as_parallel_says_and_a_dependant_sees_the_work_it_needs(bob, repo, crew):
    for title in "abc":
        crew.task(title, 'touch "$BOB_TASK"; hold')
    crew.task("d", "ls a b c > d", "--after", "t1", "--after", "t2", "--after", "t3")
    running = bob.start("sprint", "run", "--parallel", "2", "--json")
    crew.held("a"), crew.held("b")
    assert [task["status"] for task in bob("resume", "review")["tasks"]] == ["started", "started", "todo", "todo"]
    crew.let_go("b")
    crew.held("c")
    crew.let_go()
    ran = answer_of(running)
    assert repo.git("show", f"{ran['branch']}:d").split() == ["a", "b", "c"]
    assert repo.git("log", "--format=%s", "--reverse", f"main..{ran['branch']}").split()[::3] == ["b", "d"]
    assert repo.git("for-each-ref", "refs/bob") == ""


def test_agents_side_by_side_share_no_stash_and_no_port(bob, repo, crew):
    crew.task(
        "a", "echo mine >> README.md; git stash; touch $here/stashed; await popped; git stash pop; echo $BOB_PORT > a"
    )
    crew.task("b", "await stashed; git stash pop; touch $here/popped; grep -c mine README.md > b; echo $BOB_PORT >> b")
    branch = bob("sprint", "run")["branch"]
    found, port = repo.git("show", f"{branch}:b").split()
    assert found == "0"
    assert int(port) != int(repo.git("show", f"{branch}:a"))


def test_a_conflict_goes_back_to_the_agent_with_its_diff_and_costs_no_retry(bob, repo, crew):
    crew.configure(retries=0, collaborators=0)
    crew.task("a", "await b.1; echo from-a >> README.md")
    crew.task("b", "test $call = 1 && { touch extra; hold; }; echo from-b >> README.md")
    running = bob.start("sprint", "run", "--json")
    eventually(lambda: crew.has_landed(1))
    crew.let_go()
    branch = answer_of(running)["branch"]
    assert repo.git("show", f"{branch}:README.md").splitlines() == ["A project.", "from-a", "from-b"]
    assert "extra" in repo.files(branch)
    assert "in README.md" in crew.prompt("b", 2)
    assert "+from-b" in crew.prompt("b", 2)


def test_a_conflict_that_the_agent_leaves_alone_lands_no_half_and_loses_nothing(bob, repo, crew):
    crew.configure(retries=0, collaborators=0)
    crew.task("a", "await b.1; echo from-a >> README.md")
    crew.task("b", "if test $call = 1; then touch extra; echo from-b >> README.md; hold; fi")
    running = bob.start("sprint", "run", "--json")
    eventually(lambda: crew.has_landed(1))
    crew.let_go()
    ran = answer_of(running, 1)
    assert statuses(ran) == ["done", "failed"]
    assert "extra" not in repo.files(ran["branch"])
    assert "from-b" in repo.git("show", f"{ran['tasks'][1]['saved']}:README.md") + repo.git(
        "log", "-p", ran["tasks"][1]["saved"]
    )


@pytest.mark.long
def test_many_tasks_on_one_line_of_one_file_all_land_with_few_runs(bob, repo, crew):
    for title in "abcdef":
        crew.task(title, 'echo "$BOB_TASK" >> README.md')
    branch = bob("sprint", "run", "--parallel", "6")["branch"]
    assert sorted(repo.git("show", f"{branch}:README.md").splitlines()[1:]) == list("abcdef")
    assert len(crew.calls) <= 2 * 6


def test_tasks_that_pass_apart_and_fail_together_go_back_to_an_agent(bob, repo, crew):
    crew.configure(checks=["test ! -f a -o ! -f b -o -f glue || { echo they clash; false; }"])
    crew.task("a", "await b.1; touch a")
    crew.task("b", "if test $call = 1; then touch b; hold; else test -f a && touch glue; fi")
    running = bob.start("sprint", "run", "--json")
    eventually(lambda: crew.has_landed(1))
    crew.let_go()
    assert {"a", "b", "glue"} <= repo.files(answer_of(running)["branch"])
    assert "<output>\nthey clash" in crew.prompt("b", 2)


def test_collaborators_know_what_was_tried_and_the_checks_pick(bob, repo, crew):
    crew.configure(checks=["if test -f bad; then cat bad; false; fi"], retries=1, collaborators=3)
    crew.task(
        "one",
        'case "${PWD##*/}" in t1) echo "dead end $call" > bad;; t1-a) echo no > bad;; '
        "t1-b) cat $prompt > good;; t1-c) echo small > good;; esac",
    )
    ran = bob("sprint", "run")
    assert repo.git("show", f"{ran['branch']}:good") == "small"
    assert "bad" not in repo.files(ran["branch"])
    assert len(crew.calls) == 2 + 3
    assert all(f"dead end {tried}" in crew.prompt("one", call) for tried in (1, 2) for call in (3, 4, 5))


def test_collaborators_can_be_other_agents(bob, repo, crew):
    crew.configure(retries=0, collaborators=["command:exit 1", "command:touch theirs"])
    crew.task("one", "true")
    assert "theirs" in repo.files(bob("sprint", "run", "--parallel", "1")["branch"])


def test_an_agent_gets_every_layer_in_order(bob, repo, crew):
    repo.commit({"AGENTS.md": "KNOWLEDGE", ".ai/skills/a.md": "A-SKILL", "docs/decisions/1.md": "A-DECISION"})
    bob("intent", "new", "shop", "--problem", "THE-PROBLEM")
    crew.task("earlier-task", "touch a", "--project", "shop")
    bob("sprint", "run")
    crew.task("later", "touch b", "--project", "shop", "--details", "THE-DETAILS")
    assert bob("sprint", "run", "--project", "shop")["project"] == "shop"
    layers = ["How to work", "KNOWLEDGE", "A-SKILL", "A-DECISION", "THE-PROBLEM", "earlier-task", "THE-DETAILS"]
    places = [crew.prompt("later", 1).index(layer) for layer in layers]
    assert places == sorted(places)


def test_a_paused_project_gets_no_sprint(bob, crew):
    bob("intent", "new", "shop")
    crew.task("one", "touch a", "--project", "shop")
    bob("intent", "pause", "shop")
    assert "paused" in bob("sprint", "run", "--project", "shop", code=None)["error"]
    assert crew.calls == []


def test_without_a_model_the_journal_holds_the_facts(bob, crew):
    crew.configure(retries=1, collaborators=0)
    crew.task("good", "test $call = 1 || { touch good; echo mind the cache; }")
    crew.task("bad", "exit 9")
    ran = bob("sprint", "run", code=1)
    journal = ran.file(".md").read_text()
    assert journal == bob("sprint", "journal")["journal"]
    tried, failed = journal.split("## Failed")
    assert "Run 1 of the agent (command) was not accepted. The agent changed nothing." in tried
    assert "unchecked: mind the cache" in tried
    assert "- t2: The agent exited with code 9." in failed
    assert "No model drew lessons" in failed
    assert "unknown (4 calls" in failed


def test_the_lead_keeps_one_context_advises_writes_the_journal_and_refines_the_backlog(bob, repo, crew, model):
    crew.configure(checks=["test ! -f draft || { echo $((6 * 7)) faults; false; }"])
    crew.task("one", "if grep -q 'Rename it' $prompt; then mv draft final; else touch draft; fi", "--milestone", "m1")
    crew.task("two", "touch two", "--milestone", "m2")
    review = {
        "learned": ["Drafts fail."],
        "notes": [{"task": "t2", "note": "Leave no draft."}, {"task": "t99", "note": "Nobody's."}],
        "new_tasks": [{"title": "Document final"}, {"title": "TWO"}],
    }
    model.script(Call({"advice": "Rename it."}), Call(review))
    ran = bob("sprint", "run")
    assert "42 faults" in model.prompt(0)
    assert all(earlier in model.prompt(1) for earlier in ("42 faults", "The lead advised: Rename it.", "t2 (m2): two"))
    assert "- Drafts fail." in ran.file(".md").read_text()
    tasks = bob("backlog")["tasks"]
    assert [task["title"] for task in tasks] == ["one", "two", "Document final"]
    assert "Leave no draft." in tasks[1]["details"]


@pytest.mark.long
def test_model_written_advice_reaches_the_agent_and_its_lessons_the_next_sprint(bob, crew, model):
    """The fixtures are model-written answers to the lead's requests, not recordings of a live server."""
    folder = tools.ROOT / "tests/fixtures/model_written"
    advice, review = (json.loads((folder / f"discount-{part}.json").read_text()) for part in ("advice", "review"))
    crew.task("discount", "test $call = 1 || touch cart", "--milestone", "Discounts")
    crew.task("receipt", "touch receipt", "--milestone", "Receipts")
    model.script(Call(advice), Call(review), Call({}))
    bob("sprint", "run")
    bob("sprint", "run")
    assert advice["advice"] in crew.prompt("discount", 2)
    assert all(words in crew.prompt("receipt", 1) for words in (review["learned"][0], review["notes"][0]["note"]))


def test_a_lead_that_fails_costs_the_sprint_nothing(bob, crew, model):
    crew.task("one")
    model.script(Refusal(401))
    assert "The lead gave no journal" in bob("sprint", "run").err


def test_a_message_reaches_a_working_agent_before_it_is_judged_and_later_ones_at_their_start(bob, repo, crew):
    crew.configure(retries=0, parallel=1)
    crew.task("a", "echo working on a; hold; if grep -q 'Use teal' $prompt; then echo teal; else echo red; fi > a")
    crew.task("b")
    running = bob.start("sprint", "run", "--json")
    crew.held("a")
    eventually(lambda: "t1| working on a" in bob.text("sprint", "logs").out)
    following = bob.start("sprint", "logs", "t1", "--follow")
    bob("sprint", "steer", "Use teal")
    bob("sprint", "steer", "Only for a", "--task", "t1")
    assert "no task 't7'" in bob("sprint", "steer", "x", "--task", "t7", code=2)["error"]
    crew.let_go()
    assert repo.git("show", f"{answer_of(running)['branch']}:a") == "teal"
    assert crew.calls == ["a", "a", "b"]
    assert "Use teal" in crew.prompt("b", 1)
    assert "Only for a" not in crew.prompt("b", 1)
    assert following.communicate()[0].count("working on a") == 2


def test_a_change_said_in_the_room_steers_its_sprint(bob, crew):
    crew.script("add a banner", "touch banner; hold")
    running = bob.start("--yes", "add a banner")
    crew.held("add a banner")
    assert "passed that on" in bob.say("make it teal instead").said
    crew.let_go()
    assert running.wait() == 0
    assert "make it teal instead" in crew.prompt("add a banner", 2)


def test_a_pause_lets_the_attempt_finish_and_starts_no_other(bob, repo, crew):
    crew.task("a", "touch a; hold")
    crew.task("b")
    running = bob.start("sprint", "run", "--parallel", "1", "--json")
    crew.held("a")
    bob("sprint", "pause")
    crew.let_go()
    paused = answer_of(running, 3)
    assert repo.files(paused["branch"]) == {"README.md", "a"}
    assert (bob.jobs(), crew.calls, bob("status")["interrupted"]) == (["paused"], ["a"], None)
    resumed = bob("resume", "continue")
    assert (resumed["branch"], repo.files(resumed["branch"])) == (paused["branch"], {"README.md", "a", "b"})


def test_a_branch_that_the_user_checks_out_during_a_pause_is_left_alone(bob, repo, crew):
    crew.task("a", "touch a; hold")
    crew.task("b")
    running = bob.start("sprint", "run", "--parallel", "1", "--json")
    crew.held("a")
    bob("sprint", "pause")
    crew.let_go()
    repo.git("switch", answer_of(running, 3)["branch"])
    before = repo.checkout_state()
    assert repo.files(bob("resume", "continue")["branch"]) == {"README.md", "a", "b"}
    assert repo.checkout_state() == before


def test_stop_ends_every_agent_and_saves_each_ones_work(bob, repo, crew):
    for title in "ab":
        crew.task(title, 'touch "$BOB_TASK"; hold')
    bob.start("sprint", "run")
    agents = [crew.held(title) for title in "ab"]
    stopped = bob("sprint", "stop")
    assert all(map(has_ended, agents))
    assert [repo.files(task["saved"]) - {"README.md"} for task in stopped["tasks"]] == [{"a"}, {"b"}]


def test_a_second_sprint_is_refused_or_queued_and_another_repository_is_free(bob, repo, crew, tmp_path):
    crew.task("a", "touch a; hold", "--milestone", "first")
    crew.task("b", "ls a > b", "--milestone", "second", "--after", "t1")
    first = bob.start("sprint", "run", "--json")
    crew.held("a")
    holder = bob("status")["sprint"]["id"]
    assert bob("sprint", "run", code=3)["holder"] == holder
    second = bob.start("sprint", "run", "--queue", "--json")
    assert holder in second.stderr.readline() + second.stderr.readline()
    assert bob.jobs() == ["queued", "running"]
    bob.folder = Repository.create(tmp_path / "other", {"x": ""}).root
    bob("sprint", "run", "a goal", "--agent", "command:touch y")
    bob.folder = repo.root
    crew.let_go()
    branch = answer_of(first)["branch"]
    assert f"Merge {branch}" in next(line for line in second.stderr if "waits for t1" in line)
    repo.git("merge", branch)
    assert repo.files(answer_of(second)["branch"]) == {"README.md", "a", "b"}


def test_a_queued_sprint_can_be_cancelled_before_its_turn(bob, crew):
    crew.task("a", "touch a; hold")
    bob.start("sprint", "run")
    crew.held("a")
    second = bob.start("sprint", "run", "--queue")
    queued = eventually(lambda: bob("status")["queued"])[0]
    assert bob("jobs", "cancel", queued)["status"] == "cancelled"
    assert second.wait() == 1
    assert bob.jobs() == ["running", "cancelled"]


def test_the_desktop_is_told_of_a_question_and_of_the_end(bob, crew, tmp_path, monkeypatch):
    (tmp_path / "bin").mkdir()
    for program in ("notify-send", "osascript"):
        (tmp_path / "bin" / program).write_text(f'#!/bin/sh\necho "$@" >> {tmp_path}/told\n')
        (tmp_path / "bin" / program).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    crew.configure(checks=["test -f one"])
    crew.task("one")
    bob("sprint", "run", code=3)
    assert "The checks fail" in (tmp_path / "told").read_text()
    bob("resume", "continue")
    assert "1 of 1 task done" in (tmp_path / "told").read_text()


@pytest.mark.parametrize("flag", [("--parallel", "0"), ("--parallel", "33"), ("--budget", "0"), ("--budget", "nan")])
def test_a_flag_out_of_range_is_named(bob, repo, flag):
    assert flag[0] in bob("sprint", "run", *flag, code=2)["error"]


@pytest.mark.long
def test_a_message_during_the_checks_reaches_the_agent_before_the_task_lands(bob, repo, crew):
    wait = f"test ! -f one || {{ touch {crew.folder}/checking; until test -f {crew.folder}/go; do sleep 0.05; done; }}"
    crew.configure(checks=[wait])
    crew.task("one", "touch one; if grep -q 'Call it two' $prompt; then mv one two; fi")
    running = bob.start("sprint", "run", "--json")
    eventually((crew.folder / "checking").exists)
    bob("sprint", "steer", "Call it two")
    crew.let_go()
    assert repo.git("diff", "--name-only", "main", answer_of(running)["branch"]) == "two"


def test_a_fault_of_bobs_own_in_one_task_leaves_the_landed_work_on_its_branch(bob, repo, crew, monkeypatch):
    from bobcrew.workshops.software.sprint import judging

    stage = judging.stage
    monkeypatch.setattr(judging, "stage", lambda tree, start: stage(tree, start) if tree.name == "t1" else 1 / 0)
    monkeypatch.setattr("bobcrew.runtime.crashes.report", lambda error, home: repr(error))
    crew.task("a")
    crew.task("b", "touch b", "--after", "t1")
    ran = bob("sprint", "run", code=1)
    assert "ZeroDivisionError" in ran["tasks"][1]["reason"]
    assert ("a" in repo.files(ran["branch"]), "b" in repo.files(ran["tasks"][1]["saved"])) == (True, True)


def test_a_collaborator_that_is_not_logged_in_is_only_left_out(bob, repo, crew, server, monkeypatch):
    agents.aim("claude", server, monkeypatch)
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    crew.configure(retries=0, collaborators=["claude", "command:touch theirs"])
    crew.task("one", "true")
    ran = bob("sprint", "run")
    assert "theirs" in repo.files(ran["branch"])
    assert "Not logged in" in ran.file(".md").read_text()
