"""Questions, reasons and explanations, through `bob answer`, `bob why` and `bob say`."""

import logging

import pytest

from bobcrew.runtime import decisions, questions, reasons, teaching
from bobcrew.runtime.asking import Option
from bobcrew.runtime.inbox import Message
from support import tools
from support.bob import Repository
from support.crew import statuses
from support.inbox import left_waiting
from support.model_server import Call

ADR = "docs/decisions/0001-old.md"


@pytest.fixture(autouse=True)
def _no_model(monkeypatch):
    monkeypatch.setenv("BOB_MODEL", "none")
    monkeypatch.setenv("BOB_ENCODER", "none")


@pytest.fixture
def ask(home, repo):
    """Puts the question that follows discovery. "debt" adds one task to the backlog."""

    def put(*names, place=repo.root, key=""):
        with home.store.write() as session:
            return questions.put(
                session,
                workshop="software",
                topic="direction",
                place=place,
                key=key,
                text="Pay debt, or add a feature?",
                why="There are 2 valid options.",
                options=[
                    Option(name=name, trade_off=f"for and against {name}") for name in names or ("debt", "feature")
                ],
                about={"job": "x", "project": "default", "tasks": [{"title": "Split it"}], "found": 1},
            ).name

    return put


def waiting(bob):
    return [wait["id"] for wait in bob("answer")["waiting"]]


def log(bob, *arguments):
    return [(row["kind"], row["what"], row["reason"]) for row in bob("why", *arguments)["decisions"]]


@pytest.mark.slow
def test_this_repositorys_question_comes_first_and_takes_a_bare_answer(bob, ask, tmp_path):
    elsewhere, here = ask(place=tmp_path), ask()
    assert waiting(bob) == [here, elsewhere]
    assert "  debt: for and against debt" in bob.text("answer").out
    assert bob("answer", "perhaps", code=3)["options"] == ["debt", "feature"]
    assert "Split it" in bob("answer", "pay", "debt")["outcome"]
    assert "is closed" in bob("answer", here, "debt", code=2)["error"]
    assert "No question waits here" in bob("answer", "debt", code=2)["error"]
    assert log(bob, here) == [
        ("asked", f"{here}: Pay debt, or add a feature?", "There are 2 valid options."),
        ("answered", f"{here}: debt", questions.IN_THE_TERMINAL),
    ]
    assert [len(log(bob, *wider, "--kind", "asked")) for wider in ((), ("--all",))] == [1, 2]
    assert (len(log(bob, "--limit", 1)), bob("why", "--limit", 0, code=2).code) == (1, 2)
    assert f"{here}: debt" in bob.say("/why").said


def test_an_answer_that_a_kill_cut_short_is_finished_once_and_stands(bob, home, ask):
    first, second = ask(), ask(key="another")
    with home.store.write() as session:
        for name in (first, second):
            questions.settle(session, questions.find(session, name), "debt")
    assert "that stands" in bob("answer", second, "feature")["outcome"]
    assert [len(bob("answer")["finished"]) for _ in range(2)] == [1, 0]
    assert len(bob("backlog", "list")["tasks"]) == 1


def test_an_answer_that_fails_waits_again_and_is_not_retried_by_itself(bob, ask, tmp_path):
    name = ask(place=tmp_path / "gone")
    bob("answer", name, "debt", code=2)
    listed = bob("answer")
    assert (listed["finished"], "was not carried out" in listed["waiting"][0]["text"]) == ([], True)


def test_why_and_answer_still_start_messages(bob, home, ask):
    ask()
    for words in ("why is the sky blue", "answer my email"):
        bob(*words.split(), "--room", words[:3], code=None)
    with home.store.read() as session:
        assert [message.text for message in session.query(Message)] == ["why is the sky blue", "answer my email"]


def test_a_refusal_is_logged_once_and_without_secrets(bob, repo, home, monkeypatch):
    bob("backlog", "add", "one")
    bob("intent", "pause", "default")
    refused = bob("sprint", "run", "--agent", "command:true", code=3)
    assert log(bob, "--kind", "vetoed") == [("vetoed", "Refused `bob sprint run`.", refused["error"])]
    monkeypatch.setenv("MY_TOKEN", "hunter2hunter2")
    reasons.log(home, reasons.Kind.VETOED, "hunter2hunter2", "https://me:word@host/x", place=repo.root)
    assert log(bob)[-1] == ("vetoed", "***", "https://***@host/x")


def test_a_refusal_is_given_even_if_it_is_the_store_that_refuses(bob, home):
    with home.store.write() as session:
        session.connection().exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    assert "newer release" in bob("why", code=3)["error"]


@pytest.mark.slow
def test_a_room_answers_what_is_in_its_repository_or_what_it_was_shown(bob, ask, tmp_path):
    here, other = ask(), Repository.create(tmp_path / "other", {"a": ""})
    far = ask(place=other.root)
    assert "Split it" in bob.say("pay the debt").said
    bob("say", "debt", "--room", "unshown")
    assert waiting(bob) == [far]
    assert f'Say "{far} debt" or' in bob.say("what's waiting?").said
    assert "not one of the answers" in bob.say(f"answer {far}: both").said
    assert "A feature comes first" in bob.say("feature").said
    assert log(bob, here)[-1] == ("answered", f"{here}: debt", "You answered in the room general.")


def test_a_bare_yes_settles_only_what_the_room_was_just_shown(bob, ask):
    name = ask("yes", "no")
    bob("say", "yes", "--room", "unshown")
    bob.say("what's waiting?", "stop explaining", "yes")
    assert waiting(bob) == [name]
    bob.say("cancel", "what's waiting?", "yes")
    assert waiting(bob) == []


@pytest.mark.slow
def test_an_open_flow_keeps_its_answers_and_its_yes(bob, ask):
    name, other = ask("yes", "no"), ask(key="another")
    bob.say("build a Minecraft house", "debt", "just build it", "what's waiting?")
    assert "A feature comes first" in bob.say(f"{other} feature").said
    assert bob.say("yes")["phase"] == "review"
    assert waiting(bob) == [name]
    briefs = [(kind, why) for kind, what, why in log(bob) if "the brief" in what.lower()]
    assert (briefs[0][0], briefs[-1][0], "in the room project-" in briefs[-1][1]) == ("asked", "answered", True)


def test_a_player_in_the_game_answers_nothing_and_switches_nothing(bob, home, ask):
    name = ask()
    for text in (f"answer {name}: debt", "turn on educational mode"):
        left_waiting(home, "game", text, sender="Alex")
    bob("say", "hi", "--room", "game")
    assert (waiting(bob), (home.path / "config.toml").exists()) == ([name], False)


@pytest.mark.slow
def test_a_refused_address_is_logged_without_its_query(bob, model):
    address = f"{model.url}/private"
    model.script(Call({"url": f"{address}?q=my-words"}, "read_page"), "I cannot read it.")
    bob.say(f"@researcher read {address}?q=my-words")
    [(_, what, why)] = log(bob, "--kind", "vetoed")
    assert (what.endswith(address), "That address is private" in why) == (True, True)


@pytest.mark.slow
def test_an_answer_to_a_job_that_a_kill_cut_short_can_be_repeated(bob, home, crew):
    crew.configure(checks=["false"])
    crew.task("one")
    job = bob("sprint", "run", code=3)["id"]
    with home.store.write() as session:
        decisions.open_for(session, job).settle("stop")
    bob("answer", job, "ignore", code=2)
    assert statuses(bob("answer", job, "stop", code=1)) == ["blocked"]
    assert len(log(bob, job, "--kind", "answered")) == 1


@pytest.mark.parametrize(("options", "kind"), [("2", "asked"), ("3", "acted")])
def test_an_unclear_message_is_asked_about_by_the_rule(bob, monkeypatch, home, options, kind):
    monkeypatch.setenv("BOB_ASK__OPTIONS", options)
    monkeypatch.setenv("BOB_ENCODER", str(tools.TOOLS / "encoder"))
    assert ("Which is it?" in bob.say("qwrt zxcv plmk").said) is (kind == "asked")
    assert log(bob)[0][0] == kind


@pytest.mark.slow
def test_a_sprints_question_is_answered_in_a_room_and_its_steps_are_explained(bob, repo, crew, monkeypatch):
    monkeypatch.setenv("BOB_ASK__OPTIONS", "99")
    crew.configure(checks=["test -f wanted"])
    crew.task("one", "test $call = 1 || touch wanted; touch one")
    asked = bob("sprint", "run", code=3)
    assert (set(asked["trade_offs"]), "Why:" in asked.err) == ({"continue", "stop", "ignore"}, False)
    assert waiting(bob) == [asked["id"]]
    assert "is on" in bob.say("explain each step").said
    ran = bob.say("continue")
    assert (bob.jobs(), len(ran["files"])) == (["done"], 1), ran.said
    for step in ("worktree", "agent", "gates", "retry", "landing", "whole", "journal"):
        assert ran.err.count(teaching.lesson(f"sprint.{step}")) == 1
    kinds = [kind for kind, _, _ in log(bob, asked["id"])]
    assert kinds == ["acted", "asked", "answered", "vetoed", "acted", "acted"]


@pytest.mark.slow
def test_a_held_change_holds_up_only_what_needs_it(bob, repo, crew, ask):
    crew.configure(retries=0)
    repo.commit({ADR: "old\n"})
    held = crew.task("adr", f"echo new > {ADR}", "--milestone", "First")
    crew.task("needs", "touch needs", "--after", held, "--milestone", "First")
    crew.task("free", "touch free", "--milestone", "Second")
    name = ask()
    assert statuses(bob("sprint", "run", code=1)) == ["blocked", "blocked"]
    assert statuses(bob("sprint", "run")) == ["done"]
    assert bob("sprint", "run", code=3)["approvals"] == [held]
    assert (crew.calls, waiting(bob)) == (["adr", "free"], [name, held])
    assert "bob approve" in bob("answer", held, "yes", code=2)["error"]
    bob("approve", "--reject")
    assert [kind for kind, what, _ in log(bob, held) if what.startswith(held)] == ["vetoed", "asked", "answered"]


def test_plain_words_hold_for_commands_until_they_are_taken_back(bob, repo, home, caplog, monkeypatch):
    caplog.set_level(logging.INFO, "bobcrew")
    bob.say("teach me as you go")
    bob("next", "--yes", code=None)
    assert f"Why: {teaching.lesson('next.init')}" in caplog.messages
    assert bob.say("stop explaining")["replies"][0]["bot"] == "system"
    assert (home.path / "config.toml").read_text() == "educational = false\n"
    monkeypatch.setenv("BOB_EDUCATIONAL", "1")
    assert "BOB_EDUCATIONAL outranks" in bob.say("stop explaining").said
