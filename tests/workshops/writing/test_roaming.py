"""Which writing jobs another machine's worker may take, and what it needs for them."""

from dataclasses import replace

import pytest

from bobcrew.bots import crew_folder, folders
from bobcrew.workshops.writing import roaming
from bobcrew.workshops.writing.plan import Commission, Delivered, Task
from support import writing
from support.bob import eventually

WORK = Commission(request="A poem", room="shed", origin="shed", team=("creative",))


@pytest.mark.slow
def test_a_worker_with_the_model_writes_it_and_keeps_no_copy(postgres, bob, model, machine, monkeypatch):
    # The submitter would start a worker of its own if the others were slow to answer.
    monkeypatch.setattr("bobcrew.runtime.processes.start_detached", lambda command, log: None)
    model.script(writing.notes(), *writing.email())
    workers = [machine("without", BOB_BASE_URL="", BOB_API_KEY=""), machine("able")]
    for each in workers:
        each.worker()

    job = bob("doc", "Write to my landlord", "--yes", "--detach")["id"]

    shown = eventually(lambda: (shown := bob("jobs", "show", job))["status"] in ("done", "failed") and shown)
    assert shown.file(".md").is_relative_to(bob.home)
    assert "The kitchen tap drips" in shown.file(".md").read_text()
    assert [path for each in (bob, *workers) for path in each.home.glob("rooms/**/*.md")] == []


@pytest.mark.parametrize(
    "local",
    [
        {"out": "/books"},
        {"earlier": (Delivered(name="a", title="A", author="creative", files=()),)},
        {"sends": True},
        {"reminds": True},
        {"tasks": (Task(bot="researcher", text="Look it up", mcp=True),)},
    ],
)
def test_a_job_that_uses_this_machine_stays_here(home, local):
    assert (roaming.roams(home, WORK), roaming.roams(home, WORK.but(**local))) == (True, False)


def test_a_file_in_the_rooms_folder_or_an_edited_bot_keeps_a_job_here_and_others_jobs_away(model, home):
    (bot := home.path / "bots/creative" / crew_folder.FILE).parent.mkdir(parents=True)
    bot.write_bytes(crew_folder.shipped("creative"))
    assert (roaming.roams(home, WORK), roaming.lacks(home, WORK)) == (True, "")
    bot.write_bytes(crew_folder.shipped("creative") + b"\nWrite in rhyme.\n")
    assert (roaming.roams(home, WORK), "'creative'" in roaming.lacks(home, WORK)) == (False, True)
    bot.unlink()
    folders.of(home, "shed").mkdir(parents=True)
    (folders.of(home, "shed") / "prices.txt").write_text("Tea, 2 pounds")
    assert (roaming.roams(home, WORK), "'shed'" in roaming.lacks(home, WORK)) == (False, True)


@pytest.mark.slow
def test_a_worker_needs_the_providers_key(home, monkeypatch):
    approved = replace(home, settings=home.settings.restored({"model": "openai:gpt-5", "base_url": None}))
    assert roaming.lacks(approved, WORK) == "It has no key for the model openai:gpt-5."
    monkeypatch.setenv("OPENAI_API_KEY", "dummy")
    assert roaming.lacks(approved, WORK) == ""
