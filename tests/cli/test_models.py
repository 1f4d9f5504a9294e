"""Models, at the wire."""

import json
import subprocess
import urllib.request

import pytest

from bobcrew.runtime.models import client
from support import tools
from support.bob import eventually
from support.loopback import free_port
from support.model_server import Call, Refusal, Slow

pytestmark = pytest.mark.slow

PLAN = Call({"goal": "Add a note", "tasks": [{"title": "Write the note"}]})


@pytest.fixture
def no_waiting(monkeypatch):
    monkeypatch.setattr(client, "FIRST_WAIT_SECONDS", 0.01)


@pytest.mark.parametrize(
    ("name", "address", "path", "key", "priced"),
    [
        ("anthropic:claude-sonnet-5-5", "ANTHROPIC_BASE_URL", "", "ANTHROPIC_API_KEY", True),
        ("openai:gpt-6.2-sol", "OPENAI_BASE_URL", "/v1", "OPENAI_API_KEY", True),
        ("google:gemini-3.8-flash", "GOOGLE_GEMINI_BASE_URL", "", "GEMINI_API_KEY", True),
        ("ollama:my-own", "OLLAMA_BASE_URL", "/v1", "OLLAMA_API_KEY", False),
        ("my-own", "BOB_BASE_URL", "/v1", "BOB_API_KEY", False),
    ],
)
def test_each_provider_answers_and_is_entered_in_the_ledger(bob, server, monkeypatch, name, address, path, key, priced):
    for variable, value in {"BOB_MODEL": name, address: server.url + path, key: server.key}.items():
        monkeypatch.setenv(variable, value)
    server.script("Hello there.")
    assert bob.say("hello")["replies"] == [{"bot": "leader", "text": "Hello there.", "files": []}]
    cost = bob("cost")
    assert [(s["source"], s["input_tokens"], s["output_tokens"]) for s in cost["sources"]] == [(name, 1000, 100)]
    assert (cost["cost_usd"] > 0, cost["unpriced_calls"]) == (priced, int(not priced))


def test_a_key_that_was_not_chosen_is_offered_and_never_spent(bob, server, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", server.key)
    monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
    assert bob.say("hello", code=3)["options"] == ["anthropic:claude-sonnet-5-5", "none"]
    bob("--yes", "build a hut")
    bob("doctor")
    assert server.requests == []


def test_another_providers_key_is_not_sent_to_a_compatible_server(bob, model, monkeypatch):
    monkeypatch.delenv("BOB_API_KEY")
    monkeypatch.setenv("OPENAI_API_KEY", model.key)
    assert "rejected the key" in bob.say("hello", code=1)["error"]


def test_chat_remembers_the_room_and_cannot_move_the_cursor(bob, model):
    model.script("Hi \x1b[2JAda.", "Ada.")
    assert bob.text("say", "I am Ada, it costs $price").out == "Bob: Hi Ada.\n\n"
    bob.say("Who am I?")
    assert "I am Ada, it costs $price" in model.prompt(1)


@pytest.mark.parametrize("fault", ["key", "down"])
def test_a_wrong_key_or_a_dead_server_gets_one_error_and_the_request_survives(
    bob, repo, model, monkeypatch, no_waiting, fault
):
    monkeypatch.setenv("BOB_AGENT", "command:touch note")
    with monkeypatch.context() as broken:
        wrong = (
            ("BOB_API_KEY", "wrong-secret") if fault == "key" else ("BOB_BASE_URL", f"http://127.0.0.1:{free_port()}")
        )
        broken.setenv(*wrong)
        error = bob.say("add a note about licences", code=1)["error"]
    assert ("Check BOB_API_KEY" if fault == "key" else "cannot be reached") in error
    assert "wrong-secret" not in error
    model.script(Call({"questions": []}), PLAN)
    assert bob.say("try again")["phase"] == "approval"
    assert "add a note about licences" in model.prompt(1)


def test_retry_after_is_honoured(bob, model):
    model.script(Refusal(429, {"Retry-After": 2}), "At last.")
    assert bob.say("hello").said == "At last."
    assert model.times[1] - model.times[0] >= 2


def test_a_wait_that_is_too_long_is_reported_at_once(bob, model):
    model.script(Refusal(429, {"Retry-After": 121}))
    assert "Try again in 121 s" in bob.say("hello", code=1)["error"]


def test_the_longest_wait_is_still_waited_for():
    limited = client.failure.ModelRateLimitError("model", "slow down", retry_after=120)
    assert client.wait_before_retry(limited, retried=0) == 120


def test_server_errors_are_retried_three_times(bob, model, no_waiting):
    model.script(*[Refusal(503)] * 3, "At last.", *[Refusal(500)] * 4)
    assert bob.say("hello").said == "At last."
    assert "HTTP 500" in bob.say("hello", code=1)["error"]


def test_a_bad_request_is_not_retried_and_does_not_show_the_key(bob, model):
    model.script(Refusal(400, message=f"no good, {model.key}"))
    assert "no good, ***" in bob.say("hello", code=1)["error"]


def test_the_timeout_is_on_silence_and_not_on_length(bob, home, model, monkeypatch):
    assert home.settings.model_timeout == 60
    monkeypatch.setenv("BOB_MODEL_TIMEOUT", "2")
    model.script(Slow("a\n" * 25, pause=0.1), Slow("late", pause=6))
    assert bob.say("hello").said.count("a") == 25
    assert "timed out after 2 s" in bob.say("hello", code=1)["error"]


@pytest.mark.parametrize(
    "nonsense",
    [
        "purple monkey dishwasher",
        "",
        Call({"goal": "g", "tasks": []}),
        Call({"goal": "g", "tasks": [{"title": "a", "after": [1]}]}),
        Call({"goal": "g", "tasks": [{"title": "a"}, {"title": "A"}]}),
        Call({"goal": "g", "tasks": [{"title": f"t{n}"} for n in range(13)]}),
    ],
)
def test_nonsense_gets_one_correction_and_then_a_clear_message(bob, repo, model, nonsense):
    model.script(nonsense, nonsense)
    assert "no usable answer" in bob("sprint", "run", "a goal", "--agent", "command:true", code=1)["error"]
    assert bob("cost")["sources"][0]["calls"] == 2
    assert bob.jobs() == []


def test_a_model_that_rambles_is_cut_off(bob, repo, model):
    at_the_limit = "la\n" * 1333 + "!"
    model.script(at_the_limit, PLAN, Call({}), at_the_limit + "!")
    bob("sprint", "run", "a goal", "--agent", "command:touch a")
    assert "no usable answer" in bob("sprint", "run", "a goal", "--agent", "command:touch a", code=1)["error"]


@pytest.mark.long
@pytest.mark.timeout(900)
@pytest.mark.skipif(not tools.TINY_MODEL_MAKER.exists(), reason="the script that makes the tiny model is not here")
def test_a_real_llama_server_answers_and_its_nonsense_is_a_clear_message(bob, repo, monkeypatch, tmp_path):
    port, programs, weights = free_port(), tools.need("llama") / "env/bin", tmp_path / "tiny.gguf"
    # This build of llama.cpp is five times as slow with 16-bit weights.
    quantize = [programs / "llama-quantize", tools.need("tiny_model") / "tiny.gguf", weights, "Q8_0", "1"]
    subprocess.run(quantize, check=True, capture_output=True)
    command = [programs / "llama-server", "-m", weights, "--jinja", "-c", "512", "-n", "64", "-t", "1", "--seed", "1"]
    with (tmp_path / "llama.log").open("w") as log:
        bob.started.append(
            subprocess.Popen([*command, "--host", "127.0.0.1", "--port", str(port)], stdout=log, stderr=log)
        )

    def ready():
        try:
            return urllib.request.urlopen(f"http://127.0.0.1:{port}/health").status == 200
        except OSError:
            return False

    eventually(ready)
    for name, value in {"MODEL": "tiny", "BASE_URL": f"http://127.0.0.1:{port}/v1", "AGENT": "command:true"}.items():
        monkeypatch.setenv(f"BOB_{name}", value)
    answered = bob.say("@bob hello")
    assert (answered["replies"][0]["bot"], bool(answered.said)) == ("leader", True)
    assert bob("cost")["sources"][0]["output_tokens"] > 0

    failed = bob("say", "add a function that reverses a string", "--yes", code=1)
    assert failed["error"].startswith("The model tiny ")
    assert "Your request is kept" in failed["error"]
    assert bob("cost")["sources"][0]["calls"] <= 5
    assert bob.jobs() == []
    overflowing = bob("say", "Say this again: " + "7 x " * 4000, "--room", "other", code=1)
    assert "too small a context" in overflowing["error"]


@pytest.mark.parametrize(
    ("example", "message"),
    [
        ("package", "Add a command-line tool so I can pluralize or camelize words from the shell"),
        ("website", "build a website for my bakery in a new folder called bakery"),
    ],
)
def test_model_written_answers_become_a_brief(bob, repo, model, monkeypatch, example, message):
    """The fixtures are model-written answers to Bob's own requests, not recordings of a live server."""
    monkeypatch.setenv("BOB_AGENT", "command:true")
    folder = tools.ROOT / "tests/fixtures/model_written"
    questions, plan = (json.loads((folder / f"{example}-{part}.json").read_text()) for part in ("questions", "plan"))
    model.script(Call(questions), Call(plan))
    brief = bob.say(message, *["you choose"] * len(questions["questions"]))
    assert brief["phase"] == "approval"
    assert all(words in brief.said for words in (plan["goal"], plan["tasks"][0]["title"], *plan.get("checks", ())))
